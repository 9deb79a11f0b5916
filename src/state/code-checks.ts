import type { Quote } from '../evidence/quotes.ts';
import type { Commit } from '../evidence/repo/facts.ts';
import { claimKeys } from '../memory/claims.ts';
import type { Note } from '../memory/note.ts';
import { keyOf, mentionsIn, type Reference } from '../memory/references.ts';
import { unpackDigests } from '../text/digest.ts';
import { linesAround, textOf } from '../text/spans.ts';
import type { State } from './state.ts';

/** What came of reading a note, or a section of the index, against the repository. */
export interface CodeCheck {
  /** The commit that was checked out. */
  commit: Pick<Commit, 'hash' | 'time'>;
  /** The packed claim keys of the lines that were read, and of those that memdream has written there since. */
  lines: string;
  /** The blob ids of the cited files, by path. */
  files: Record<string, string>;
  /** A digest of the excerpts. A change elsewhere in the same files leaves it as it is. */
  shown: string;
  /** The keys of the dead references that were judged, and of those among them that mislead nobody. */
  judged: string[];
  history: string[];
  /** Code that bears the text out, once none of the `wrong` lines stands. */
  verified?: Quote | undefined;
  /** The claim keys of the lines that were found wrong. */
  wrong: string[];
  doubt?: string | undefined;
  /** The number of dreams in a row in which the model gave no usable reply. */
  failures?: number | undefined;
}

/** A file's checks: under '' for a note, and under `#Heading` for each section of the index. */
export type CodeChecks = Record<string, CodeCheck>;

/** Whether the judge found that a dead reference is only history. The verdict lasts while its lines stay the same. */
export function isSettled({ ledger }: Pick<State, 'ledger'>, note: Note, reference: Reference): boolean {
  // A line of the index is judged with the note that it lists.
  const records = note.role === 'note' ? [ledger[note.path]] : Object.values(ledger);
  const checks = records
    .flatMap((record) => Object.values(record?.code ?? {}))
    .filter(({ history }) => history.includes(keyOf(reference)));
  if (checks.length === 0) return false;
  const mentions = mentionsIn(note).filter((mention) => keyOf(mention) === keyOf(reference));
  return mentions.every((mention) => hasRead(checks, textOf(note.text, linesAround(note.text, mention))));
}

export function hasRead(checks: CodeCheck[], text: string): boolean {
  const read = new Set(checks.flatMap(({ lines }) => unpackDigests(lines)));
  return claimKeys(text).every((key) => read.has(key));
}

/** The lines that memdream writes itself are no reason to read a note against the code again. */
export function addOwnLines(checks: CodeChecks, before: string, after: string): void {
  const old = new Set(claimKeys(before));
  const added = claimKeys(after).filter((key) => !old.has(key));
  for (const check of Object.values(checks))
    check.lines = [...new Set([...unpackDigests(check.lines), ...added])].join('');
}

/** The check of a note that has absorbed another. It is verified only if both were. */
export function mergedCheck(heir: CodeCheck, other: CodeCheck | undefined): CodeCheck {
  return {
    ...heir,
    files: { ...other?.files, ...heir.files },
    judged: [...new Set([...heir.judged, ...(other?.judged ?? [])])],
    history: [...new Set([...heir.history, ...(other?.history ?? [])])],
    wrong: [...heir.wrong, ...(other?.wrong ?? [])],
    verified: other?.verified && heir.verified,
    doubt: heir.doubt ?? other?.doubt,
  };
}
