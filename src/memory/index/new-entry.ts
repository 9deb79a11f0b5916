import { groupBy } from '../../text/lists.ts';
import { linesAround } from '../../text/spans.ts';
import { oneLine } from '../../text/wording.ts';
import type { Folder } from '../folder.ts';
import { field } from '../header.ts';
import { encodeAddress, scanLinks } from '../links.ts';
import { type Note, stem, withoutExtension } from '../note.ts';
import { asTitle, type Entry, entriesOf } from './entries.ts';
import { asProse, cutTo } from './hooks.ts';
import { isMostlyLatin, readableTitle } from './titles.ts';

/** How the entries of an index are written. */
interface Style {
  /** The bullet, and any emphasis that opens before the link. */
  before: string;
  isWiki: boolean;
  /** What stands between the link and the hook. */
  separator: string;
  hookLength: number;
  hasLatinTitles: boolean;
}

const PLAIN: Style = { before: '- ', isWiki: false, separator: ' — ', hookLength: 120, hasLatinTitles: false };
const OPENS_WITH_DETAILS = /^\s*(?:# .*\r?\n\s*)?#{2,6} .*\r?\n\s*(?:[-*+] |[#|]|```|~~~)/;
const SHORTEST_HOOK = 40;
const LONGEST_HOOK = 240;
/** A summary may be this much longer than the usual hook before it is cut. */
const LEEWAY = 1.3;
/** Fewer entries than this say nothing about how long the owner likes a hook. */
const ENOUGH_ENTRIES = 3;
/** It takes this many entries without a hook to show that the owner wants none. */
const ENOUGH_BARE_ENTRIES = 8;

/** The line for one note. With a folder, it takes the form of the entries in that folder's index. */
export function newEntry(note: Note, folder?: Folder): string {
  return entryWriter(folder)(note);
}

/** Reads the style of the index once, and returns a function that writes a note's entry in it. */
export function entryWriter(folder: Folder | undefined): (note: Note) => string {
  const { before, isWiki, separator, hookLength, hasLatinTitles } = folder?.index ? styleOf(folder.index) : PLAIN;
  const emphasis = /[*_]*$/.exec(before)?.[0] ?? '';
  return (note) => {
    const title = titleFor(note, hasLatinTitles);
    const link = (isWiki && folder && wikiLink(folder, note, title)) || `[${title}](${encodeAddress(note.path)})`;
    const hook = hookFor(note, title.replace(/\\(.)/g, '$1'), hookLength);
    return before + link + (hook ? separator + hook : emphasis);
  };
}

/** Whether the entry has only what a dream would take from the note, in this version or an earlier one. */
export function isTakenFrom({ link, hook }: Entry, note: Note): boolean {
  const titles = [
    titleFor(note, true),
    titleFor(note, false),
    asTitle(note.title ?? field(note.header, 'name') ?? stem(note.path)),
  ];
  return (
    titles.includes(link.label) &&
    [summaryOf(note), asProse(note.summary)].some((text) => text.includes(hook.replace(/ ?…$/, '')))
  );
}

function titleFor(note: Note, amongLatin: boolean): string {
  return asTitle(printable(readableTitle(note, amongLatin)));
}

/** If a note opens with a section's list, table or code, its first line is a detail, and its headings say more. */
function summaryOf(note: Note): string {
  const opensWithDetails = !note.description && OPENS_WITH_DETAILS.test(note.body);
  const headings = opensWithDetails ? note.outline.headings.filter(({ depth }) => depth > 1) : [];
  const sections = headings.filter(({ depth }) => depth === headings[0]?.depth).map(({ text }) => oneLine(text));
  return asProse(printable(sections.length > 1 ? sections.join('; ') : unwrapped(note)));
}

/** A summary that is the first line of a wrapped paragraph goes on to the end of its sentence. */
function unwrapped({ description, summary, body }: Note): string {
  if (description || summary.length < SHORTEST_HOOK) return summary;
  const lines = body.split('\n').map(oneLine);
  let text = summary;
  for (let at = lines.indexOf(summary) + 1; at > 0 && !/\p{STerm}\P{L}*$/u.test(text.slice(-4)); at++) {
    if (text.length > LONGEST_HOOK * LEEWAY || !/^(?:[\p{L}("]|[*`]{1,2}\p{L})/u.test(lines[at] ?? '')) break;
    text += ` ${lines[at]}`;
  }
  return text;
}

function printable(text: string): string {
  return text.replace(/[^\P{Cc}\s]/gu, '');
}

/** The hook does not repeat a title that is the summary's first clause. */
function hookFor(note: Note, title: string, length: number): string {
  const summary = summaryOf(note);
  const rest = summary.startsWith(title) ? summary.slice(title.length) : summary;
  const hook = /^(?:[.;:,](?: |$)| [—–] |——|[\u3001\u3002\uff0c\uff1b\uff1a] ?|$)(.*)/u.exec(rest)?.[1] ?? summary;
  if (length === 0) return '';
  return hook.length <= length * LEEWAY ? hook : `${cutTo(hook, Math.round(length * 1.1))} …`;
}

/** Undefined if no wiki link can carry the title and lead to the note. */
function wikiLink({ catalog, layout }: Folder, note: Note, title: string): string | undefined {
  const links = [stem(note.path), withoutExtension(note.path)].map((name) =>
    name === title ? `[[${name}]]` : `[[${name}|${title}]]`,
  );
  return links.find((text) => {
    const [link] = scanLinks(text);
    const found = link?.end === text.length && !/\\/.test(text) ? catalog.resolve(layout.index, link) : undefined;
    return found?.kind === 'found' && found.path === note.path;
  });
}

function styleOf(index: Note): Style {
  const entries = entriesOf(index).filter(({ link }) => !link.target.startsWith(`${stem(index.path)}-`));
  if (entries.length === 0) return PLAIN;
  const forms = entries.map(({ start, link, hook }) => {
    const after = index.text.slice(link.end, linesAround(index.text, link).end).trimEnd();
    // Markdown numbers a list by itself. A line with no bullet would run on from the line above it.
    const before = index.text.slice(start, link.start).trimStart().replace(/^\d+/, '1');
    const separator = hook === '' ? undefined : after.slice(0, after.length - hook.length);
    return { before, isWiki: link.form === 'wiki', separator };
  });
  const opening = commonest(forms.map(({ before }) => before)) ?? PLAIN.before;
  const emphasis = /[*_]*$/.exec(opening)?.[0] ?? '';
  const separators = forms.flatMap(({ before, separator }) =>
    before === opening && separator?.startsWith(emphasis) && separator !== emphasis ? separator : [],
  );
  const lengths = entries.flatMap(({ hook }) => hook.length || []).sort((a, b) => a - b);
  const isBare = entries.length - lengths.length >= Math.max(ENOUGH_BARE_ENTRIES, lengths.length * 2);
  const median = lengths.length < ENOUGH_ENTRIES ? PLAIN.hookLength : (lengths[lengths.length >> 1] as number);
  return {
    before: opening === emphasis ? PLAIN.before + emphasis : opening,
    isWiki: commonest(forms.map(({ isWiki }) => isWiki)) ?? false,
    separator: commonest(separators) ?? emphasis + PLAIN.separator,
    hookLength: isBare ? 0 : Math.min(Math.max(median, SHORTEST_HOOK), LONGEST_HOOK),
    hasLatinTitles: entries.filter(({ link }) => isMostlyLatin(link.label)).length * 2 > entries.length,
  };
}

function commonest<T extends string | boolean>(values: T[]): T | undefined {
  return [...groupBy(values, String).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}
