import { posix } from 'node:path';
import { groupBy } from '../text/lists.ts';
import { lineEnd, withLineEnds } from '../text/spans.ts';
import { oneLine } from '../text/wording.ts';
import { normaliseName } from './catalog.ts';
import type { Folder } from './folder.ts';
import { encodeLike, field } from './header.ts';
import { type Note, stem } from './note.ts';

export interface NoteContent {
  title: string;
  description: string;
  type: string;
  body: string;
  /** The session that the note was learned from. */
  session?: string | undefined;
}

const RESERVED = /^(?:memory(?:$|[-_](?:more|details))|claude$|agents$)/;

/** Returns an unused path near `wanted`, in an existing directory and in the folder's naming style. */
export function freePath(folder: Folder, wanted: string): string {
  const directory = posix.dirname(posix.normalize(wanted));
  const separator = mostCommon(folder.notes.flatMap((note) => /[-_]/.exec(stem(note.path))?.[0] ?? [])) ?? '-';
  const words = stem(wanted)
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{N}\p{M}]+/gu) ?? ['note'];
  const name = words.join(separator).slice(0, 60).toWellFormed();
  const home = folder.layout.notesIn ?? '.';
  const names = [...(RESERVED.test(name) ? [] : [name]), `about${separator}${name}`];
  const base =
    [...(folder.catalog.hasDirectory(directory) ? [directory] : []), home]
      .flatMap((place) => names.map((each) => posix.join(place, each)))
      .find((each) => folder.admitsNote(`${each}.md`)) ?? posix.join(home, 'note');
  const taken = new Set([...folder.files.map((file) => file.path), ...folder.unread].map(normaliseName));
  let path = `${base}.md`;
  for (let n = 2; taken.has(normaliseName(path)); n++) path = `${base}${separator}${n}.md`;
  return path;
}

/** Formats a note with the header, title and line ends that most notes have, or else the layout's defaults. */
export function composeNote(
  folder: Folder,
  path: string,
  { title, description, type, body, session }: NoteContent,
): string {
  const most = (test: (note: Note) => unknown, otherwise: boolean): boolean =>
    mostCommon(folder.notes.map((note) => Boolean(test(note)))) ?? otherwise;
  const line = (key: string, value: string): string => `${key}: ${encodeLike('', oneLine(value))}`;
  const hasHeader = most((note) => note.header.fields.size > 0, folder.layout.frontmatter);
  const kind = [line('type', type)];
  if (session && most((note) => field(note.header, 'originsessionid'), false))
    kind.push(line('originSessionId', session));
  const header = [
    '---',
    line('name', most((note) => /\s/.test(field(note.header, 'name') ?? ''), false) ? title : stem(path)),
    line('description', description),
    ...(most((note) => /^metadata:/m.test(note.text.slice(0, note.header.end)), false)
      ? ['metadata:', ...kind.map((each) => `  ${each}`)]
      : kind),
    '---',
  ];
  const parts = [
    hasHeader && header.join('\n'),
    (!hasHeader || most((note) => /^\s*# /.test(note.body), false)) && `# ${oneLine(title)}`,
    body.trim(),
  ];
  const eol = mostCommon(folder.files.map((file) => lineEnd(file.text))) ?? '\n';
  return withLineEnds(`${parts.filter(Boolean).join('\n\n')}\n`, eol);
}

function mostCommon<T>(values: T[]): T | undefined {
  return [...groupBy(values, String).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}
