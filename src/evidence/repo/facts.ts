import type { Problem } from '../../problem.ts';

/** Where a namespace's repository is, and what may be done with it. */
export interface RepoSource {
  /** Any folder inside the work tree. */
  path: string;
  /** The user named the repository. Only then may its code go to a model, and only then is its absence an error. */
  isNamed: boolean;
}

export interface Commit {
  /** Empty for a change that is only staged. */
  hash: string;
  time: string;
  subject: string;
}

/** What the repository shows about a reference. One that was never in it has no whereabouts. */
export type Whereabouts =
  /** `files` are the first few tracked files that are, or hold, the reference. An untracked one has none. */
  | { status: 'live'; files: string[] }
  /**
   * `from` and `to` are whole paths from the root. `commit` made the last move. `onlyHere` means that the default
   * branch still has the old path, and that this branch or the staged changes moved it.
   */
  | { status: 'moved'; from: string; to: string; commit: Commit; onlyHere: boolean }
  /** `file` is where the reference last stood. */
  | { status: 'gone'; file: string; commit: Commit; onlyHere: boolean }
  | { status: 'merged'; commit: Commit };

/** All that a dream or a check knows of the repository. It is plain data, so that a snapshot can store it. */
export interface RepoFacts {
  root: string;
  /** The checked-out commit. Code is read from it, and it never appears in a request. */
  head: Commit;
  isNamed: boolean;
  /** The checked-out branch tracks the memory folder. */
  tracksMemory: boolean;
  /** By `keyOf`, for the references that the memory makes. */
  references: Record<string, Whereabouts>;
  /** For each file of a live reference: its blob id at `head`, and the times of the latest commits that changed it. */
  files: Record<string, { blob: string; changes: string[] }>;
  /** For a tracked memory: when each line was first committed, by the note's path and then the line's claim key. */
  written: Record<string, Record<string, string>>;
  /** For a tracked memory: the notes that some committed version of the index named. */
  onceListed?: string[] | undefined;
}

/** Without facts, the repository is missing or has no commits. The warnings say what could not be checked. */
export interface RepoReading {
  facts?: RepoFacts | undefined;
  warnings: Problem[];
}
