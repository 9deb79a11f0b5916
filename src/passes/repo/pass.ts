import type { Pass } from '../pass.ts';
import { deadReferences } from './dead.ts';
import { findingFor, REPO_GONE, REPO_MERGED, REPO_MOVED } from './findings.ts';
import { repairMoves } from './repairs.ts';

/** Reports what the notes cite and the repository has moved, removed or merged, and repairs the paths that only moved. */
export const repoPass: Pass = {
  kinds: [REPO_MOVED, REPO_GONE, REPO_MERGED],
  check: ({ folder, repo }) =>
    repo ? folder.files.flatMap((file) => deadReferences(file, repo).map((dead) => findingFor(file, dead))) : [],
  // A repair that has to wait is left to the end of the dream, when the note has its final text.
  *prepare({ plan, repo }) {
    for (const finding of repo ? repairMoves(plan.folder, repo) : []) {
      if (!plan.policy.hold(finding, plan.folder)) yield finding;
    }
  },
  repair: ({ plan, repo }) => (repo ? repairMoves(plan.folder, repo) : []),
};
