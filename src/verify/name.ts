import type { Note } from '../memory/note.ts';
import { REDACTED } from '../text/redaction-mark.ts';
import { factsIn, knownFrom } from './facts.ts';

/** Whether a name that the model chose for some notes is one short, plain line that adds no new fact. */
export function isSupportedName(name: string, notes: Note[], longest = 80): boolean {
  if (!/[\p{L}\p{N}]/u.test(name) || name.length > longest || /[[\]<\p{Cc}]/u.test(name) || name.includes(REDACTED))
    return false;
  const facts = factsIn(name);
  return facts.length === 0 || facts.every(knownFrom(notes.flatMap((note) => [note.path, note.text])));
}
