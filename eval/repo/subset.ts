import type { Files } from '../scenario.ts';
import { notesOf } from '../score/reading.ts';

/** Leaves out all other notes, and their index lines, so that no request is spent on them. */
export function onlyNotes(files: Files, kept: string[]): Files {
  const missing = kept.find((note) => !(note in files));
  if (missing) throw new Error(`${missing} is named by a case, but is not in the memory.`);
  const notes = notesOf(files);
  const others = Object.keys(notes).filter((note) => !kept.includes(note));
  const isKept = (line: string): boolean =>
    kept.some((note) => line.includes(`(${note})`)) || !others.some((note) => line.includes(`(${note})`));
  return Object.fromEntries(
    Object.entries(files)
      .filter(([path]) => !others.includes(path))
      .map(([path, text]) => [path, path in notes ? text : text.split('\n').filter(isKept).join('\n')]),
  );
}
