import { z } from 'zod';
import type { Quote } from '../evidence/quotes.ts';
import type { Cursors } from '../evidence/transcripts/cursor.ts';
import type { StoredEchoes } from '../evidence/transcripts/echoes.ts';
import type { Layout } from '../memory/layout.ts';
import type { CodeChecks } from './code-checks.ts';
import type { EntryCheck } from './entry-checks.ts';
import type { Fixable, Move } from './finding.ts';
import type { Gap, Lesson, Suspect } from './leads.ts';
import type { HeldChange, Read } from './runs.ts';
import type { LinkVerdict, RuleReview } from './verdicts.ts';
import type { Fold, Wiki } from './wiki.ts';
import type { WritePlaces } from './writes.ts';

/** What a namespace carries from one dream to the next. All of its text is redacted. */
export interface State {
  lastRun: number;
  /** The layout that the last dream used, unless it was the default. Commands that are given no layout use it. */
  layout?: Layout | undefined;
  /** The time of the last snapshot of the notes. The key's name is part of the stored format. */
  pinnedAt?: string;
  /** The times of the first and last turn ever seen. They are kept after the transcripts are deleted. */
  watched?: { from: string; to: string };
  cursors: Cursors;
  echoes?: StoredEchoes | undefined;
  gaps: Gap[];
  suspects: Suspect[];
  lessons: Lesson[];
  deleted: Deletion[];
  /** Turns up to this time yield no lessons: they were read before the user deleted a note, and could recreate it. */
  minedUntil?: string | undefined;
  held: Held[];
  /** The keys of the fixes that a person undid or rejected. The name `refused` is part of the stored format. */
  refused: string[];
  /** The keys of the fixes on which a person took back a decision. Only a review applies them. */
  reopened?: string[] | undefined;
  moves: Move[];
  linkVerdicts: LinkVerdict[];
  rules?: RuleReview | undefined;
  wiki?: Wiki;
  /** The notes for which Claude has been asked to pick one of the owner's hub pages. Each is asked about once. */
  askedToPlace?: string[] | undefined;
  /** A dream has said what naming the repository would add. */
  toldOfCode?: boolean | undefined;
  ledger: Ledger;
  missing?: Missing | undefined;
  /**
   * When each line of each note was written. An empty string means unknown. The key is a digest of the note's path
   * followed by the line's claim key. A bare claim key is a pooled date, which the first release stored for all notes.
   */
  claims: Record<string, string>;
  writes?: WritePlaces | undefined;
}

/** What belongs to notes that are absent or unreadable. It is set aside until they return, under any name. */
export interface Missing {
  ledger: Ledger;
  held: Held[];
  suspects: Suspect[];
}

/** A note that someone removed by hand, and when that was noticed. */
export interface Deletion {
  path: string;
  time: string;
}

/** The record of each note, by path. */
export type Ledger = Record<string, NoteRecord>;

export interface NoteRecord {
  /**
   * A digest of the text as memdream last saw or wrote it, or empty if it could never be read. A mismatch means that
   * someone else edited the note.
   */
  hash: string;
  /** The note has been checked for duplicates, and considered as a target for broken links. */
  compared: boolean;
  /** Set once the note's possible duplicates have been named, and until it is `compared`: those still to compare. */
  pairedWith?: string[] | undefined;
  /** A fold created the note, and later episodes may be added to it. */
  topic?: boolean;
  /** The note was considered for a fold, and is not an episode. */
  staysApart?: boolean;
  /** The latest first-hand evidence that the note is true. */
  verified?: Quote;
  /** A digest of the text that a person vouched for, until a dream has seen that text. */
  vouchedFor?: string | undefined;
  /** Digests of the doubts that a person has answered. */
  settled?: string[] | undefined;
  volatile?: boolean;
  /** The most recent reads, oldest first. `earlierReads` counts the ones that were dropped. */
  reads: Read[];
  earlierReads: number;
  contradictions: number;
  doubt?: Doubt;
  code?: CodeChecks | undefined;
  entries?: EntryCheck | undefined;
  /** When the note was first found to be gone. */
  missingSince?: string;
  /** Transcripts were screened while the note was absent or unreadable. */
  unscreened?: boolean;
}

export interface Doubt {
  reason: string;
  /** The packed claim keys of the doubted lines. The doubt is cleared when any of those lines changes. */
  lines: string;
  /** The time of the turn that raised the doubt. */
  time?: string;
  /** A rewind raised the doubt, and no run has reported it yet. */
  isNew?: true;
}

export interface Held {
  change: HeldChange;
  keys: string[];
  /** A change that code made has no proposal, because it can be recomputed from the folder. */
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
  missing: z
    .object({
      ledger: z.record(z.string(), z.object({ hash: z.string() })),
      held: z.array(z.object({ change: z.object({ id: z.string() }) })),
      suspects: z.array(z.object({ subject: z.string() })),
    })
    .optional(),
  claims: z.object({}),
});
