import type { Excerpt } from '../verify/excerpt.ts';

/** What Claude decided about a broken link, kept so that it is not asked again. */
export interface LinkVerdict {
  key: string;
  /** A note's path, or a heading. Null: leave the link. */
  to: string | null;
  /** What it could choose from. */
  options: string[];
}

/** A note that conflicts with a rule, or only repeats one. */
export interface Overlap {
  kind: 'conflicts' | 'repeats';
  note: Excerpt;
  rule: Excerpt;
}

/** What is known of the notes against the rules. */
export interface RuleReview {
  /** Of the rules that they were read against. */
  digest: string;
  /** Packed digests of the notes that were read. */
  notes: string;
  overlaps: Overlap[];
}
