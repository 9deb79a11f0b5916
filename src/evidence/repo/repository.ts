import type { Git } from './git.ts';
import type { Step } from './history.ts';
import type { DefaultTip, PathIndex, Tree } from './trees.ts';
import type { WorkTree } from './work-tree.ts';

/** What the lookups share. */
export interface Repository {
  git: Git;
  head: Tree;
  work: WorkTree;
  /** The paths of the index and of the work tree. */
  here: PathIndex;
  tips: DefaultTip[];
  /** Newest first. */
  steps: Step[];
  staged: Step;
}

/** How many files are given for a live reference. */
export const FILES_PER_REFERENCE = 5;
