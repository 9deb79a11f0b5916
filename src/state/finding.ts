import type { Quote } from '../evidence/quotes.ts';
import type { Edit } from '../memory/edits.ts';
import type { Level } from '../verify/trust.ts';

/** The name of a kind of finding. Only `defineKind` makes one, so a finding cannot be made without a kind. */
export type RuleId = string & { readonly brand: unique symbol };

/** Something wrong at a place in the memory. */
export interface Finding {
  rule: RuleId;
  /** Relative to the memory folder. */
  note: string;
  line: number;
  message: string;
  evidence: Quote[];
  /** Of a contradiction: since when a reader was misled. Empty: for as long as the note has been there. */
  wrongSince?: string | undefined;
  /** Of a fold: the statements that it drops. */
  leftOut?: { note: string; text: string }[];
  /** Without one, the finding is only reported. */
  fix?: Fix;
}

export interface Fix {
  /** They apply together or not at all. */
  edits: Edit[];
  level: Level;
  /** Why it waits for a person at every level. */
  hold?: string | undefined;
  /** What it is known by. A fix that shares a key with one that a person undid or rejected is not applied. */
  keys: string[];
  /** Of a correction: the claim keys of the lines that it changes. */
  claims?: string[];
  moves?: Move[];
}

export type Fixable = Finding & { fix: Fix };

/** A name that a note no longer has, and the note that has its text now. */
export interface Move {
  from: string;
  to: string;
}

export function isFixable(finding: Finding): finding is Fixable {
  return finding.fix !== undefined;
}
