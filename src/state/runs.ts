import { z } from 'zod';
import type { Coverage } from '../evidence/transcripts/cursor.ts';
import type { Edit } from '../memory/edits.ts';
import type { IndexUse } from '../memory/index/budget.ts';
import type { Tokens } from '../model/prices.ts';
import type { Halt } from '../model/transport.ts';
import type { Problem } from '../problem.ts';
import type { Level } from '../verify/trust.ts';
import type { Finding } from './finding.ts';
import type { Overruled } from './persons-word.ts';
import type { Held } from './state.ts';

/** The stored record of a dream, an undo or a review. All of its text is redacted. */
export type Run = DreamRun | ManualRun;

interface RunBase {
  /** Runs count from 1. The id is null when nothing was stored: in a dry run, or one with nothing to do. */
  id: number | null;
  time: string;
  changes: Change[];
  problems: Problem[];
}

export interface ManualRun extends RunBase {
  kind: 'undo' | 'review';
  /** The held changes that a person rejected in this review. The key's name is part of the stored format. */
  dismissed?: HeldChange[];
  /** What a review carried out, by the id of each held change, part or doubt. */
  decided?: Record<string, Verdict>;
  /** The changes that an undo made wait again, because it took back their acceptance or their rejection. */
  heldAgain?: HeldChange[];
}

export function rejectionsOf(run: Run): HeldChange[] {
  return run.kind === 'review' ? (run.dismissed ?? []) : [];
}

/** Whether a change or a rejection of this run still stands. */
export function hasSomethingToUndo(run: Run): boolean {
  return [...run.changes, ...rejectionsOf(run)].some((change) => change.undoneBy === undefined && !change.restoredBy);
}

/** What a person can decide. */
export type Verdict = 'accept' | 'reject' | 'edit' | 'stillTrue' | 'archive';

export interface DreamRun extends RunBase {
  kind: 'dream';
  dryRun: boolean;
  /** The date of the sweep or `run --all` that the run belonged to. */
  night?: string;
  /** Nothing was left undone that another run, or a person, could do. */
  complete: boolean;
  halt?: Halt;
  /** The changes that this run held for the first time. */
  held: HeldChange[];
  doubts: Remark[];
  /** The proposals that failed verification, not those that a person rejected. The name is part of the stored format. */
  rejected: Remark[];
  /** How many changes were skipped because a person had undone or rejected them. */
  declined: number;
  spend: Spend;
  /** The namespace as the run left it. */
  after: RunTotals;
}

export interface Remark {
  note: string;
  reason: string;
}

export interface Spend {
  requests: number;
  /** How many requests were answered from stored replies, at no cost. */
  replayed: number;
  tokens: Tokens;
  cost: number;
}

export interface RunTotals {
  notes: number;
  /** How many notes have not been checked against all of the transcripts. */
  unchecked: number;
  held: number;
  /** How many subjects wait to be judged, plus how many lessons wait to be written. */
  queued: number;
  /** What `check` still reports, by rule. */
  findings: Record<string, number>;
  index?: IndexUse;
  transcripts: Coverage;
}

export interface Change extends Omit<Finding, 'fix'> {
  /** `3.2` is the second change of run 3. */
  id: string;
  level: Level;
  diffs: FileDiff[];
  /** For a correction, the first read by each session that read the note while it was wrong. */
  misled?: Read[];
  /** The run that undid this change. */
  undoneBy?: number;
  /** The change that brought this one back after an undo. It is derived when a run is read, and never stored. */
  restoredBy?: string;
  /** The change that this one takes back. */
  undoes?: string;
  /** In a review, the held change or the doubt that this change decided. A change without it only followed from one. */
  decides?: string | undefined;
}

/** A tool call that read a note. */
export interface Read {
  id: string;
  session: string;
  time?: string;
}

export interface HeldChange extends Change {
  reason: string;
}

export interface FileDiff {
  path: string;
  kind: 'created' | 'changed' | 'deleted';
  /** Each line starts with `+`, `-` or a space. */
  hunks: { line: number; lines: string[] }[];
}

/** How a note that an undo deleted had been used. It is stored under the position of the edit, and holds no text. */
export interface Usage {
  reads: Read[];
  earlierReads: number;
  contradictions: number;
}

/** What it takes to undo a run: the only stored text that is exact, secrets included. */
export interface UndoRecord {
  /** In the order of the run's changes. */
  changes: UndoCopy[];
  /** What a review rejected. Of a change with parts, each has only the rejected parts and their keys. */
  rejected?: Held[] | undefined;
  /** The permission bits of the files that the run deleted, by path. */
  modes: Record<string, number>;
}

export interface UndoCopy {
  edits: Edit[];
  keys: string[];
  usage?: Record<number, Usage> | undefined;
  /** The held change that a review accepted. Of a change with parts, it has only the accepted parts. */
  accepted?: Held | undefined;
  overruled?: Overruled | undefined;
}

const list = z.array(z.object({}));
const dreamSchema = z.object({
  held: list,
  doubts: list,
  rejected: list,
  spend: z.object({ cost: z.number() }),
  after: z.object({}),
});
export const runSchema = z
  .looseObject({
    id: z.int(),
    kind: z.string(),
    time: z.string(),
    changes: z.array(z.object({ id: z.string() })),
    problems: list,
  })
  .refine((run) => run.kind !== 'dream' || dreamSchema.safeParse(run).success);
export const undoSchema = z.object({ changes: z.array(z.object({ edits: z.array(z.object({ path: z.string() })) })) });
