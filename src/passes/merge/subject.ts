import { posix } from 'node:path';
import { field } from '../../memory/header.ts';
import type { Entry } from '../../memory/index/entries.ts';
import { type Note, stem, withoutExtension } from '../../memory/note.ts';
import { oneLine } from '../../text/wording.ts';

/** A note with its index entries, whose titles name it too. */
export interface Listed {
  note: Note;
  entries: Entry[];
}

/** What file managers add to the name of a copy. A word that is missing here only keeps both notes. */
const COPY = 'copy|duplicate|dup|copie|kopie|copia|cópia|kopia|копия|копія|نسخة|복사본|사본';
const COPY_MARK = new RegExp(
  `^(?:copy of|copie de|kopie von|copia de) |(?: \\(?(?:${COPY})| ?\\(?(?:副本|の?コピー))(?: ?\\d{1,2})?\\)?$`,
);
const COPY_NUMBER = / ?\(\d{1,2}\)$/;
const BARE_NUMBER = / \d$/;

/**
 * Whether the names of two notes show one subject. A body such as "Severe peanut allergy" is about whatever its note
 * is called, so the directory, the file name and every other name of `copy` must add nothing to those of `keeper`.
 */
export function haveOneSubject(keeper: Listed, copy: Listed): boolean {
  if (posix.dirname(keeper.note.path) !== posix.dirname(copy.note.path)) return false;
  const [kept, given] = [keeper, copy].map((each) => givenNames(each).map(spelling)) as [string[], string[]];
  const [a, b] = [fileName(keeper.note), fileName(copy.note)];
  // `server-2` may be a second server. The number counts a copy only if both notes call themselves by the plain name.
  const [plain = '', numbered = ''] = [a, b].sort();
  const isRenumbered =
    plain === numbered.replace(BARE_NUMBER, '') && given.some((name) => kept.includes(name) && name.endsWith(plain));
  const known = [a, ...kept];
  const isKnown = (name: string): boolean =>
    name === spelling(stem(copy.note.path)) || known.some((other) => areOneName(name, other));
  return (areOneName(a, b) || isRenumbered) && given.every(isKnown);
}

export function isNamedAsCopy(note: Note): boolean {
  return [COPY_MARK, COPY_NUMBER].some((mark) => mark.test(fileName(note)));
}

/** Each different name of a note, for the heading under which its text moves into `keeper`. */
export function headingFor(listed: Listed, keeper: Note): string {
  const { path } = listed.note;
  const file = posix.dirname(path) === posix.dirname(keeper.path) ? stem(path) : withoutExtension(path);
  const names = [...givenNames(listed), file];
  const different = names.filter((name, i) => names.findIndex((other) => spelling(other) === spelling(name)) === i);
  return oneLine(different.join(' / '));
}

function givenNames({ note, entries }: Listed): string[] {
  const heading = /^\s*# +(.+)/.exec(note.body)?.[1];
  const labels = entries.map(({ link }) => link.label);
  return [note.title, heading, field(note.header, 'name'), ...note.aliases, ...labels].flatMap((name) => name || []);
}

/** Agents often open a file's name with the note's type, as in `user_address.md`. */
function fileName(note: Note): string {
  const name = spelling(stem(note.path));
  return note.type && name.startsWith(`${note.type} `) ? name.slice(note.type.length + 1) : name;
}

/** Symbols stay, since they tell `c++` from `c#`, and so does a final hyphen, as in the blood type `A-`. */
function spelling(name: string): string {
  return withoutExtension(name.trim())
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_—–-]+(?=.)/g, ' ');
}

function areOneName(a: string, b: string): boolean {
  const original = (name: string): string => name.replace(COPY_NUMBER, '').replace(COPY_MARK, '');
  // `server (1)` and `server (2)` may be two servers.
  const areSiblings = a !== b && [a, b].every((name) => COPY_NUMBER.test(name));
  return !areSiblings && original(a) === original(b);
}
