import { type Block, blocksOf } from '../../memory/blocks.ts';
import type { Folder } from '../../memory/folder.ts';
import { type Entry, entriesOf } from '../../memory/index/entries.ts';
import { linkedPath } from '../../memory/link-graph.ts';
import type { Note } from '../../memory/note.ts';
import { groupBy } from '../../text/lists.ts';
import { textOf } from '../../text/spans.ts';

/** A line that lists one note. */
export interface Listing {
  entry: Entry;
  /** The bullet and any emphasis before the link. */
  lead: string;
  /** The emphasis that closes after the link. */
  close: string;
  /** What stands between the link and the hook. Empty if there is no hook. */
  separator: string;
}

/** The part of a hub page under one heading, if it is a list of links. */
export interface Section {
  page: Note;
  /** The headings above the list, outermost first. */
  headings: string[];
  /** The lines that have the section's most common form. */
  listings: Listing[];
  last: Listing;
  /** Where the list ends, after anything that is nested in its last item. */
  end: number;
  /** The items have blank lines between them. */
  isSpaced: boolean;
}

const MIN_LISTINGS = 3;
/** A link that is followed by words with no separator starts a sentence, so it does not match. */
const AFTER_LINK = /^([*_]{0,2})(?:\s*$|([ \t]*(?:[—–:：]|-{1,2}(?=[ \t]))[ \t]*)\S)/;

/** The sections of a note that mostly lists other notes. Any other note has none. */
export function sectionsOf(folder: Folder, page: Note): Section[] {
  if (page.linkCandidates.length < MIN_LISTINGS) return [];
  const entries = entriesOf(page).filter(({ link }) => link.target !== '' && linkedPath(folder, { from: page, link }));
  if (entries.length < MIN_LISTINGS) return [];
  const listings = new Map(entries.map((entry) => [entry.start, listingOf(entry)]));
  const body = blocksOf(page).filter(({ kind }) => !['header', 'heading', 'blank', 'definition'].includes(kind));
  const outer = body.filter(({ parents }) => parents.every(({ kind }) => kind !== 'item'));
  const listed = outer.filter(({ start }) => listings.get(start));
  if (listed.length < MIN_LISTINGS || listed.length * 2 <= outer.length || isMostlyProse(listed, outer)) return [];

  const byHeading = groupBy(outer, ({ parents }) => String(parents.findLast(({ kind }) => kind === 'heading')?.start));
  return [...byHeading.values()].flatMap((blocks) => {
    const own = blocks.flatMap((block) => listings.get(block.start) ?? []);
    const [usual] = [...groupBy(own, formOf).values()].sort((a, b) => b.length - a.length);
    const items = blocks.filter(({ start }) => listings.get(start));
    const [last, previous] = [items.at(-1), items.at(-2)];
    const listing = own.at(-1);
    if (!usual || !last || !listing || items.length * 2 < blocks.length) return [];
    return {
      page,
      headings: last.parents.map((heading) => textOf(page.text, heading).replace(/^\s*#+\s*|\s*(?:\n[\s\S]*)?$/g, '')),
      listings: usual,
      last: listing,
      end: (body.findLast(({ parents }) => parents.includes(last)) ?? last).end,
      isSpaced: previous !== undefined && /\n\s*\n$/.test(page.text.slice(previous.start, last.start)),
    };
  });
}

function listingOf(entry: Entry): Listing | undefined {
  const { file, link, start, end } = entry;
  const after = AFTER_LINK.exec(file.text.slice(link.end, end));
  if (!after || file.text[link.start] === '!') return undefined;
  return { entry, lead: file.text.slice(start, link.start), close: after[1] ?? '', separator: after[2] ?? '' };
}

function formOf({ entry, lead, close, separator }: Listing): string {
  return [lead.replace(/\d+/, '1'), entry.link.form, close, separator].join('\n');
}

/** A line of links is much shorter than a paragraph, so a hub with an introduction may have more prose than links. */
function isMostlyProse(listed: Block[], all: Block[]): boolean {
  return lengthOf(listed) * 4 < lengthOf(all);
}

function lengthOf(blocks: Block[]): number {
  return blocks.reduce((sum, { start, end }) => sum + end - start, 0);
}
