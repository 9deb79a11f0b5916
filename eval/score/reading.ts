import { Note } from '../../src/memory/note.ts';
import type { Move } from '../../src/state/finding.ts';
import type { Files } from '../scenario.ts';

function isIndex([path, text]: [string, string]): boolean {
  return ['index', 'page'].includes(new Note(path, text).role);
}

/** Returns every file except the index and its pages. */
export function notesOf(files: Files): Files {
  return Object.fromEntries(Object.entries(files).filter((file) => !isIndex(file)));
}

/** The lines of the index and its pages that link to a note. */
export function entriesOf(files: Files, note: string): string[] {
  return Object.entries(files)
    .filter((file) => file[1].includes(`(${note})`) && isIndex(file))
    .flatMap(([, text]) => text.split('\n').filter((line) => line.includes(`(${note})`)));
}

export function pathAfterMoves(path: string, files: Files, moves: Move[]): string {
  return moves.reduce((at, { from, to }) => (from === at && !(at in files) ? to : at), path);
}

/** Removes line wrapping and block quote marks, since neither changes the wording. */
export function unwrapped(text: string): string {
  return text.replace(/^[ \t]*>+/gm, '').replace(/\s+/g, ' ');
}

export function says(files: Files, words: string): boolean {
  return Object.values(files).some((text) => unwrapped(text).includes(words));
}
