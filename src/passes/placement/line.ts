import { posix } from 'node:path';
import { Folder } from '../../memory/folder.ts';
import { type Entry, entriesOf, entryLine } from '../../memory/index/entries.ts';
import { newEntry } from '../../memory/index/new-entry.ts';
import { DEFAULT_LAYOUT } from '../../memory/layout.ts';
import { linkedPath } from '../../memory/link-graph.ts';
import type { Link } from '../../memory/links.ts';
import { Note, stem } from '../../memory/note.ts';
import { lineEnd, type Splice, textOf } from '../../text/spans.ts';
import type { Listing, Section } from './sections.ts';

/**
 * Adds a line for a note at the end of a section, in the form of the section's own lines. Returns undefined if no
 * link of that form can lead to the note.
 */
export function addLine(folder: Folder, section: Section, note: Note): Splice | undefined {
  const { page, listings, last, end, isSpaced } = section;
  const { entry, lead, close, separator } = listings.at(-1) as Listing;
  const words = entryAmong(listings, note);
  if (!words) return undefined;
  const bullet = lead.replace(/\d+/, () => String(Number(/\d+/.exec(last.lead)?.[0] ?? 0) + 1));
  const link = linkLike(page, entry.link, folder.catalog.address(page.path, entry.link, note.path), words.link.label);
  const line = bullet + link + close + (separator && words.hook && separator + words.hook);

  const [written] = new Note(page.path, line.trimStart()).links;
  if (!written || linkedPath(folder, { from: page, link: written }) !== note.path) return undefined;
  const eol = lineEnd(page.text);
  const gap = isSpaced ? eol : '';
  return { start: end, end, text: page.text[end - 1] === '\n' ? gap + line + eol : eol + gap + line };
}

/** The entry that the note would get in an index of these lines. It has the title, and a hook as long as theirs. */
function entryAmong(listings: Listing[], note: Note): Entry | undefined {
  const index = new Note(DEFAULT_LAYOUT.index, listings.map(({ entry }) => entryLine(entry)).join('\n'));
  return entriesOf(new Note(index.path, newEntry(note, new Folder([index]))))[0];
}

/** A list that shows file names gets a file name, and one that shows titles gets the title. */
function linkLike(page: Note, model: Link, address: string, title: string): string {
  if (model.form === 'wiki') {
    const hasLabel = textOf(page.text, model).includes('|');
    return hasLabel ? `[[${address}|${title.replace(/\\?[[\]|]/g, '')}]]` : `[[${address}]]`;
  }
  const naming = [String, posix.basename, stem].find((name) => name(model.target) === model.label);
  return `[${naming ? naming(decodeURIComponent(address)) : title}](${address})`;
}
