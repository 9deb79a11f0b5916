import type { Excerpt } from '../verify/excerpt.ts';

/** What Claude decided about a broken link, kept so that it is not asked again. */
export interface LinkVerdict {
  key: string;
  /** The path or heading that the link should point to, or null to leave the link alone. */
  to: string | null;
  /** The candidates that Claude was offered. */
  options: string[];
}

/** A note that conflicts with a rule, or only repeats one. */
export interface Overlap {
  kind: 'conflicts' | 'repeats';
  note: Excerpt;
  rule: Excerpt;
}

/** The cached result of checking the notes against the rules. */
export interface RuleReview {
  /** A digest of the rules that the notes were checked against. */
  digest: string;
  /** Packed digests of the notes that were read. */
  notes: string;
  overlaps: Overlap[];
}
