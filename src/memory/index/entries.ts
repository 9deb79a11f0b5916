import { linesAround, type Span, textOf } from '../../text/spans.ts';
import { clip, oneLine } from '../../text/wording.ts';
import type { Folder } from '../folder.ts';
import { linkedPath } from '../link-graph.ts';
import type { Link } from '../links.ts';
import type { Note } from '../note.ts';
import { asProse, balanced } from './hooks.ts';

/** An index line that starts with a link, as in `- [Title](file.md) — hook`. Its span includes the line end. */
export interface Entry extends Span {
  file: Note;
  link: Link;
  hook: string;
  /** True if the line has no other link. */
  plain: boolean;
}

const BEFORE_LINK = /^\ufeff?[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?[*_]{0,2}$/;
const BEFORE_HOOK = /^[*_]{0,2}[ \t]*(?:[—–:-]+[ \t]*)?/;
const ANY_LINK = /\[\[|\]\(|\]\[|https?:\/\//;
const SHORT_HOOK = 100;

export function entriesOf(file: Note): Entry[] {
  return file.links.flatMap((link) => entryAt(file, link) ?? []);
}

/** Returns the entry that starts with this link, if there is one. */
export function entryAt(file: Note, link: Link): Entry | undefined {
  const line = linesAround(file.text, link);
  if (link.form === 'definition' || !BEFORE_LINK.test(file.text.slice(line.start, link.start))) return undefined;
  const hook = file.text.slice(link.end, line.end).replace(BEFORE_HOOK, '').trim();
  const start = Math.max(line.start, Number(file.text[0] === '\ufeff'));
  return { start, end: line.end, file, link, hook, plain: !ANY_LINK.test(hook) };
}

export function entriesByNote(folder: Folder): Map<string, Entry[]> {
  const entries = new Map<string, Entry[]>();
  for (const entry of folder.indexFiles.flatMap(entriesOf)) {
    const path = linkedPath(folder, { from: entry.file, link: entry.link });
    if (path !== undefined) entries.set(path, [...(entries.get(path) ?? []), entry]);
  }
  return entries;
}

export function entryLine(entry: Entry): string {
  return textOf(entry.file.text, entry).trimEnd();
}

export function asTitle(name: string): string {
  return clip(asProse(oneLine(name)), 100).replace(/[[\]\\`<]/g, '\\$&');
}

/** Shortens an entry's hook. The result always ends in "…", because the hook may continue on later lines. */
export function shortEntry(entry: Entry): string {
  const line = entryLine(entry);
  const short = (line.slice(0, line.length - entry.hook.length) + shortHook(asProse(entry.hook))).trimEnd();
  return short.endsWith('…') ? short : `${short} …`;
}

function shortHook(hook: string): string {
  if (hook.length <= SHORT_HOOK) return hook;
  const start = clip(hook, SHORT_HOOK).slice(0, -1);
  const clause = /^.{30,}(?=[.;:,] | [—–(]|[。、;])/u.exec(start) ?? /^.{30,}(?= )/u.exec(start);
  return `${balanced((clause?.[0] ?? start).replace(/ ?\([^)]*$/, '')).trimEnd()} …`;
}
