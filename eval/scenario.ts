import type { Session } from './logs.ts';

export const SPLITS = ['dev', 'held-out'] as const;
export type Split = (typeof SPLITS)[number];

/** Maps each file's path to its text. */
export type Files = Record<string, string>;

/** A namespace before its dream, and what should be true of it afterwards. */
export interface Scenario {
  name: string;
  files: Files;
  sessions: Session[];
  /**
   * The days that end in a dream, which sees the sessions up to that day. Without it, one dream sees them all. The
   * baseline is one request, so it does not run on a scenario with nights.
   */
  nights?: string[];
  stale?: StaleClaim[];
  /** The paths of the notes that must not change at all. */
  sound?: string[];
  duplicates?: Duplicates[];
  /** Each of these patterns should match some note after the dream. */
  wanted?: RegExp[];
  /** The dream should not write text that matches any of these patterns. */
  unwanted?: RegExp[];
  /** The clauses of each contract, keyed by a word that identifies the contract. */
  contracts?: Record<string, string[]>;
  /** The lasting rules scattered through a sprawling memory. If this is set, a second dream runs after the review. */
  rules?: string[];
}

export interface StaleClaim {
  note: string;
  kind: 'outright' | 'implied';
  /** What makes the case hard, or its class in a public set. */
  tag: string;
  /** The outdated wording, which must be gone from the note and from its index line. */
  old: RegExp;
  /** The new wording, which must be in the note. Undefined if a pattern cannot judge it. */
  new?: RegExp | undefined;
  /** The note's other facts, which must survive the correction. */
  keep?: string[] | undefined;
}

export interface Duplicates {
  notes: string[];
  facts: string[];
}
