import { posix } from 'node:path';
import { field } from './header.ts';
import type { Link } from './links.ts';
import { type Note, stem } from './note.ts';

// How other note-taking tools name the target of a wiki link.

/** A Zettelkasten or Denote time stamp, or a UUID. */
const ID = /^(?:\d{8}[T-]?\d{4,9}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?![\p{L}\p{N}])/iu;
/** Logseq's `alias:: a, b` and Org's `:ID: a`, near the top of a note. */
const PROPERTY = /^[ \t]*(?:- )?(?:(?:alias|title|id)::|:ID:)[ \t]+(.+)/gim;
const PROPERTY_CHARS = 1000;
const JOURNAL_DAY = /^([A-Z][a-z]{2})[a-z]* (\d\d?)(?:st|nd|rd|th), (\d{4})$/;
const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const FOREIGN_TARGETS = [
  ID,
  JOURNAL_DAY,
  /^\d{8,}$/,
  // An attachment, or a level of a Dendron hierarchy.
  /\.(?!md$)\p{L}[\p{L}\p{N}_-]*$/iu,
  // A scheme or a namespace: `id:`, `file:`, `Category:`.
  /^[\p{L}\p{N}._-]*:\S/u,
  // A block, a search, a wildcard, a template's variable, or a page below this one.
  /[\^*{<]|::|^[+~]/,
];
/** A name that only a file would have. */
const SLUG = /^[\p{Ll}\p{N}]+(?:[-_/][\p{Ll}\p{N}]+)+$|\.md$/u;
const DOTTED = /^[\p{Ll}\p{N}_-]+(?:\.\p{Ll}[\p{Ll}\p{N}_-]*)+$/u;

/** Whether a wiki link that leads to no note may still be sound in the tool that it was written for. */
export function isForeign(link: Pick<Link, 'target' | 'isForeign' | 'reversed'>): boolean {
  const isDendron = mayBeReversed(link) && DOTTED.test(link.reversed?.target ?? '');
  return link.isForeign || isDendron || FOREIGN_TARGETS.some((pattern) => pattern.test(link.target));
}

/** In `[[old-name|New name]]` the first part is plainly the target, even if a note has the name of the second. */
export function mayBeReversed({ target, reversed }: Pick<Link, 'target' | 'reversed'>): boolean {
  return reversed !== undefined && (!SLUG.test(target) || DOTTED.test(reversed.target));
}

/** The names that another tool could mean by a wiki link's target, likeliest first. */
export function otherSpellings(target: string): string[] {
  const name = target.replace(/^(?:file:|id:|denote:|dendron:\/\/[^/]*\/|[:+])|::.*|\^.*/g, '');
  const [, month = '', day = '', year] = JOURNAL_DAY.exec(name) ?? [];
  const date = year && [year, MONTHS.indexOf(month) / 3 + 1, day].map((part) => `${part}`.padStart(2, '0')).join('-');
  const spellings = [name, name.replaceAll(':', '/'), `${name}/index`, `${name}/README`, ID.exec(name)?.[0], date];
  return [...new Set(spellings)].flatMap((each) => (each && each !== target ? posix.normalize(each) : []));
}

/** The names that other tools know a note by: its Logseq page name and properties, and its ids. */
export function otherNames(note: Note): (string | undefined)[] {
  const name = stem(note.path);
  const properties = [...note.body.slice(0, PROPERTY_CHARS).matchAll(PROPERTY)];
  return [
    name.replaceAll('___', '/').replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
    ID.exec(name)?.[0] ?? /^\d[\w.]*(?= )|^\d{8,}/.exec(name)?.[0],
    ...['id', 'uid', 'zettel', 'permalink', 'slug'].map((key) => field(note.header, key)),
    ...properties.flatMap(([, value = '']) => value.split(',').map((each) => each.replace(/[[\]]/g, '').trim())),
  ];
}

/** In a Logseq graph a slash separates the levels of a page's name, and a page needs no file. */
export function isLogseqFile(path: string): boolean {
  return /___|%2F|(?:^|\/)logseq\/config\.edn$/.test(path);
}
