import { z } from 'zod';
import type { Quote } from '../evidence/quotes.ts';
import type { Cursors } from '../evidence/transcripts/cursor.ts';
import type { Layout } from '../memory/layout.ts';
import type { Fixable, Move } from './finding.ts';
import type { Gap, Lesson, Suspect } from './leads.ts';
import type { HeldChange, Read } from './runs.ts';
import type { LinkVerdict, RuleReview } from './verdicts.ts';
import type { Fold, Wiki } from './wiki.ts';

/** What a namespace carries from one dream to the next. All of its text is redacted. */
export interface State {
  lastRun: number;
  /** That of the last dream, for commands that are given none. Absent: the default. */
  layout?: Layout | undefined;
  /** When the notes were last pinned. */
  pinnedAt?: string;
  /** The first and the last turn of all transcripts so far. It outlasts them. */
  watched?: { from: string; to: string };
  cursors: Cursors;
  gaps: Gap[];
  suspects: Suspect[];
  lessons: Lesson[];
  deleted: Deletion[];
  /** No lesson is taken from turns up to here: they had been read when a note was deleted by hand. */
  minedUntil?: string | undefined;
  held: Held[];
  /** The keys of fixes that a person undid or rejected. */
  refused: string[];
  moves: Move[];
  linkVerdicts: LinkVerdict[];
  rules?: RuleReview | undefined;
  wiki?: Wiki;
  ledger: Ledger;
  /** When each line of the memory was written, by claim key. Empty: unknown. */
  claims: Record<string, string>;
}

/** A note that someone removed by hand, and when that was noticed. */
export interface Deletion {
  path: string;
  time: string;
}

/** By path. */
export type Ledger = Record<string, NoteRecord>;

export interface NoteRecord {
  /** Of the text as memdream last saw or wrote it. Any other text is someone else's edit. */
  hash: string;
  /** It has been looked at for duplicates, and as the target of broken links. */
  compared: boolean;
  /** A fold made it, and later episodes may join it. */
  topic?: boolean;
  /** It was considered for a fold, and is no episode. */
  staysApart?: boolean;
  /** The latest independent evidence that it holds. */
  verified?: Quote;
  volatile?: boolean;
  /** The latest, oldest first. */
  reads: Read[];
  earlierReads: number;
  contradictions: number;
  doubt?: Doubt;
}

export interface Doubt {
  reason: string;
  /** Packed claim keys of the text in doubt. Once one is gone, someone has dealt with it. */
  lines: string;
  /** The time of the turn that raised it. */
  time?: string;
}

export interface Held {
  change: HeldChange;
  keys: string[];
  /** Absent when code made the change: it is then worked out again from the folder as it is. */
  proposal?: Proposal;
}

/** A change that rests on the model's reading of some notes. */
export interface Proposal {
  finding: Fixable;
  /** The notes that the model read. */
  notes: string[];
  /** What goes back in the queue if the change can no longer be applied. */
  suspects: Suspect[];
  lessons?: Lesson[] | undefined;
  fold?: Fold | undefined;
}

export function emptyState(): State {
  return {
    lastRun: 0,
    cursors: {},
    gaps: [],
    suspects: [],
    lessons: [],
    deleted: [],
    held: [],
    refused: [],
    moves: [],
    linkVerdicts: [],
    ledger: {},
    claims: {},
  };
}

export const stateSchema = z.object({
  lastRun: z.int(),
  cursors: z.record(z.string(), z.object({ offset: z.int(), seen: z.string() })),
  gaps: z.array(z.object({ file: z.string() })),
  suspects: z.array(z.object({ subject: z.string(), turns: z.array(z.object({})) })),
  held: z.array(z.object({ change: z.object({ id: z.string() }), keys: z.array(z.string()) })),
  lessons: z.array(z.object({ turns: z.array(z.object({})) })),
  deleted: z.array(z.object({ path: z.string() })),
  refused: z.array(z.string()),
  moves: z.array(z.object({ from: z.string(), to: z.string() })),
  linkVerdicts: z.array(z.object({ key: z.string() })),
  ledger: z.record(z.string(), z.object({ hash: z.string(), reads: z.array(z.object({})) })),
  claims: z.object({}),
});
