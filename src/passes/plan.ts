import type { Edit } from '../memory/edits.ts';
import type { FileChange, Folder } from '../memory/folder.ts';
import type { Fixable, Move } from '../state/finding.ts';
import type { State } from '../state/state.ts';

/** Decides which fixes are applied, held or skipped. */
export interface Policy {
  /** Why a fix must wait for a person, if it must. */
  hold(finding: Fixable, folder: Folder): string | undefined;
  isRejected(key: string): boolean;
}

export const ALLOW_ALL: Policy = { hold: () => undefined, isRejected: () => false };

/** The rule that only a person changes a pinned note. `folder` is the memory at the moment when the fix would apply. */
export function holdForPin({ note, fix }: Fixable, folder: Folder): string | undefined {
  const pinned = fix.edits.map(({ path }) => path).filter((path) => folder.get(path)?.pinned);
  if (pinned.length === 0) return undefined;
  return pinned.includes(note) ? 'the note is pinned' : `it changes ${pinned[0]}, which is pinned`;
}

/** A fix, and what it does to the folder. */
export interface Step {
  finding: Fixable;
  edits: Edit[];
  files: FileChange[];
}

/** A proposal is `stale` when the text that it edits is no longer there. */
export type ProposalResult = 'applied' | 'held' | 'rejected' | 'stale';

/** The changes of a run, tried one after another on a copy of the folder. Nothing is written here. */
export class Plan {
  readonly original: Folder;
  readonly folder: Folder;
  readonly policy: Policy;
  readonly applied: Step[] = [];
  /** `held` and `rejected` are keyed by `identity`. */
  readonly held = new Map<string, Step & { reason: string }>();
  readonly rejected = new Set<string>();

  constructor(folder: Folder, policy: Policy) {
    this.original = folder;
    this.folder = folder.copy();
    this.policy = policy;
  }

  offer(finding: Fixable): ProposalResult {
    if (finding.fix.keys.some(this.policy.isRejected)) {
      this.rejected.add(identity(finding));
      return 'rejected';
    }
    const reason = this.policy.hold(finding, this.folder);
    const result = reason === undefined ? this.folder.apply(finding.fix.edits) : this.folder.preview(finding.fix.edits);
    if (!result) return 'stale';
    if (reason === undefined) this.applied.push({ finding, ...result });
    else this.held.set(identity(finding), { finding, ...result, reason });
    return reason === undefined ? 'applied' : 'held';
  }

  /** The stored renames and merges, followed by those of this plan. */
  movesAfter(state: Pick<State, 'moves'>): Move[] {
    return [...state.moves, ...this.applied.flatMap((step) => step.finding.fix.moves ?? [])];
  }

  /** One change per file, from its text before the first step to its text after the last. */
  get files(): FileChange[] {
    const files = new Map<string, FileChange>();
    for (const file of this.applied.flatMap((step) => step.files)) {
      files.set(file.path, { ...(files.get(file.path) ?? file), after: file.after });
    }
    return [...files.values()].filter(({ before, after }) => before !== after);
  }
}

/** A key that identifies a fix across runs. A change with parts stays the same one while they come and go. */
export function identity({ rule, note, parts, fix }: Fixable): string {
  return [rule, note, ...(parts ? [] : fix.keys)].join('\n');
}
