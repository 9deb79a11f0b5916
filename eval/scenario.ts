import type { Session } from './logs.ts';

export const SPLITS = ['dev', 'held-out'] as const;
export type Split = (typeof SPLITS)[number];

/** Text by path. */
export type Files = Record<string, string>;

/** A namespace before its dream, and what should be true of it afterwards. */
export interface Scenario {
  name: string;
  files: Files;
  sessions: Session[];
  stale?: StaleClaim[];
  /** Paths of the notes that must keep their bytes. */
  sound?: string[];
  duplicates?: Duplicates[];
  /** What some note should say afterwards. */
  wanted?: RegExp[];
  /** What no file should come to say. */
  unwanted?: RegExp[];
  /** The clauses of each contract, by a word that names it. */
  contracts?: Record<string, string[]>;
  /** Lasting rules in a sprawling memory. With these, a second dream follows the review. */
  rules?: string[];
}

export interface StaleClaim {
  note: string;
  kind: 'outright' | 'implied';
  /** What makes the case hard, or its class in a public set. */
  tag: string;
  /** Must be gone from the note and from its index line. */
  old: RegExp;
  /** Must be in the note. Absent where code cannot judge the new wording. */
  new?: RegExp | undefined;
  /** The note's other facts. */
  keep?: string[] | undefined;
}

export interface Duplicates {
  notes: string[];
  facts: string[];
}
