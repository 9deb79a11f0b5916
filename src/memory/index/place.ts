import { groupBy } from '../../text/lists.ts';
import { lineEnd, type Splice } from '../../text/spans.ts';
import { type Block, blocksOf, titleOf } from '../blocks.ts';
import type { Folder } from '../folder.ts';
import { linkedPath } from '../link-graph.ts';
import type { Note } from '../note.ts';
import { appendLines, insertLines } from './append.ts';
import { entriesOf } from './entries.ts';
import { entryWriter } from './new-entry.ts';

const HEADING = 'Other notes';

/** Returns a function that adds entries for some notes, and then any other lines, each where it belongs. */
export function entryPlacer(folder: Folder, index: Note): (notes: Note[], otherLines?: string) => Splice[] {
  const write = entryWriter(folder);
  const written = new Map<Note, string>();
  const lineOf = (note: Note): string => written.get(note) ?? (written.set(note, write(note)).get(note) as string);
  const homes = sectionEnds(folder, index);
  const eol = lineEnd(index.text);
  return (notes, otherLines = '') => {
    const groups = groupBy(notes, (note) => String(homes.get(groupOf(note)) ?? ''));
    const rest = (groups.get('') ?? []).map((note) => `${lineOf(note)}\n`).join('') + otherLines;
    groups.delete('');
    const splices = Array.from(groups, ([offset, group]) => {
      const at = Number(offset);
      const lines = group.map(lineOf).join(eol);
      return { start: at, end: at, text: index.text[at - 1] === '\n' ? lines + eol : eol + lines };
    });
    if (rest === '') return splices;
    const last = placeFor(index, rest);
    const shared = splices.find(({ start }) => start === last.start);
    if (!shared) return [...splices, last];
    return [...splices.filter((each) => each !== shared), { ...last, text: shared.text + last.text }];
  };
}

/** In an index with sections, new lines get their own section so that they do not seem part of the last one. */
export function placeFor(index: Note, lines: string): Splice {
  const { headings } = index.outline;
  const own = headings.findIndex((heading) => heading.text === HEADING);
  const next = own === -1 ? undefined : headings[own + 1];
  if (next)
    return insertLines(index, index.text.indexOf('\n', index.text.slice(0, next.start).trimEnd().length) + 1, lines);
  const hasSections = headings.length > 1 || headings.some((heading) => heading.depth > 1);
  return appendLines(index, hasSections && own === -1 ? `## ${HEADING}\n${lines}` : lines);
}

/** A note's directory or, at the top of the folder, its type. */
function groupOf({ path, type }: Note): string {
  return (path.includes('/') ? path.slice(0, path.lastIndexOf('/')).toLowerCase() : type) ?? '';
}

/** Where the list ends in each section that is named after a group of notes, and that mostly lists that group. */
function sectionEnds(folder: Folder, index: Note): Map<string, number> {
  const blocks = blocksOf(index);
  const title = titleOf(blocks);
  const entries = new Map(entriesOf(index).map((entry) => [entry.start, entry]));
  const listed = blocks.filter(({ start, parents }) => entries.has(start) && parents.at(-1)?.kind === 'heading');
  const ends = new Map<string, number>();
  for (const items of groupBy(listed, ({ parents }) => String(parents.at(-1)?.start)).values()) {
    const heading = items[0]?.parents.at(-1) as Block;
    const name = index.outline.headings.find(({ start }) => start >= heading.start)?.text ?? '';
    const group = name.toLowerCase().replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '');
    const groups = items.flatMap(({ start }) => {
      const link = entries.get(start)?.link;
      const note = link && folder.get(linkedPath(folder, { from: index, link }) ?? '');
      return note && [group, group.replace(/s$/, '')].includes(groupOf(note)) ? groupOf(note) : [];
    });
    const last = items.at(-1) as Block;
    const { end } = blocks.findLast(({ kind, parents }) => kind !== 'blank' && parents.includes(last)) ?? last;
    const isOpen = index.outline.literals.some((literal) => literal.end >= end - 2 && end === index.text.length);
    if (heading !== title && !isOpen && groups[0] && groups.length * 2 > items.length) ends.set(groups[0], end);
  }
  return ends;
}
