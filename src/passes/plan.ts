import type { Edit } from '../memory/edits.ts';
import type { FileChange, Folder } from '../memory/folder.ts';
import type { Fixable, Move } from '../state/finding.ts';
import type { State } from '../state/state.ts';

/** Who decides what is applied. */
export interface Policy {
  /** Why a fix must wait for a person, if it must. */
  hold(finding: Fixable): string | undefined;
  refuses(key: string): boolean;
}

export const ALLOW_ALL: Policy = { hold: () => undefined, refuses: () => false };

/** A fix, and what it does to the folder. */
export interface Step {
  finding: Fixable;
  edits: Edit[];
  files: FileChange[];
}

/** `stale`: its spans are no longer there. */
export type ProposalResult = 'applied' | 'held' | 'refused' | 'stale';

/** The changes of a run, tried one after another on a copy of the folder. Nothing is written here. */
export class Plan {
  readonly original: Folder;
  readonly folder: Folder;
  readonly policy: Policy;
  readonly applied: Step[] = [];
  /** By `identity`, as are the refused. */
  readonly held = new Map<string, Step & { reason: string }>();
  readonly refused = new Set<string>();

  constructor(folder: Folder, policy: Policy) {
    this.original = folder;
    this.folder = folder.copy();
    this.policy = policy;
  }

  offer(finding: Fixable): ProposalResult {
    if (finding.fix.keys.some(this.policy.refuses)) {
      this.refused.add(identity(finding));
      return 'refused';
    }
    const reason = this.policy.hold(finding);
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

  /** Each file once, from before the first change to after the last. */
  get files(): FileChange[] {
    const files = new Map<string, FileChange>();
    for (const file of this.applied.flatMap((step) => step.files)) {
      files.set(file.path, { ...(files.get(file.path) ?? file), after: file.after });
    }
    return [...files.values()].filter(({ before, after }) => before !== after);
  }
}

/** The same for the same fix in every run. */
export function identity({ rule, note, fix }: Fixable): string {
  return [rule, note, ...fix.keys].join('\n');
}
