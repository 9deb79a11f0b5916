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
  /** The name or link that `check` found wrong, where the message also says things that may change, such as a commit. */
  about?: string | undefined;
  evidence: Quote[];
  /** For a correction, the time from which the note was wrong. An empty string means that it always was. */
  wrongSince?: string | undefined;
  /** For a fold, the statements that it drops. */
  leftOut?: { note: string; text: string }[];
  /** Findings that share a key have one cause, such as a folder's move. Text shows them as this message and a count. */
  group?: { key: string; message: string } | undefined;
  /** The pieces of a change that a person can accept or reject one by one. */
  parts?: Part[] | undefined;
  /** A finding without a fix is only reported. */
  fix?: Fix;
}

export interface Part {
  /** Set while the change is held: `3fa9c01.2` is a part of `3fa9c01`. */
  id?: string | undefined;
  note: string;
  text: string;
  why: string;
  /** Those of the fix's keys by which a rejection of this part alone is remembered. */
  keys: string[];
}

export interface Fix {
  /** The edits are applied together or not at all. */
  edits: Edit[];
  level: Level;
  /** Why the fix must wait for a person, whatever the `apply` level. */
  hold?: string | undefined;
  /** Keys that identify the fix. It is not applied if it shares one with a fix that a person undid or rejected. */
  keys: string[];
  /** For a correction, the claim keys of the lines that it changes. */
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
