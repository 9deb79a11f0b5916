import { mergeSpans, overlapsAny, type Span, type Splice, splice } from '../../text/spans.ts';
import { type Block, titleOf } from '../blocks.ts';
import { type Edit, replacements } from '../edits.ts';
import type { Folder } from '../folder.ts';
import { Note } from '../note.ts';
import { appendLines } from './append.ts';
import { indexBlocks, isLabel } from './groups.ts';
import { firstPage, moveToPages, type PageKind, pointerLine } from './pages.ts';

/**
 * Moves the entries or lines that `spans` touch from the index to a page, word for word, under their headings and with
 * the lines nested under them. The index gets one line that links to the page, unless it has one.
 *
 * The edits are for `folder` as it is now. To make several moves, in any order, ask for each after applying the last.
 * `takeBack` can then undo any one of them alone.
 */
export function moveOutOfIndex(folder: Folder, kind: PageKind, spans: Span[]): Edit[] {
  const { index } = folder;
  if (!index) return [];
  const blocks = indexBlocks(index);
  const touched = mergeSpans(spans);
  const chosen = new Set(blocks.filter((block) => block.kind !== 'blank' && overlapsAny(touched, block)));
  if (chosen.size === 0) return [];
  const nested = blocks.filter((block) => block.kind !== 'blank' && block.parents.some((each) => chosen.has(each)));
  const moved = withDependents(index, blocks, [...chosen, ...nested]);
  const removals = removalsOf(blocks, moved);
  const rest = new Note(index.path, splice(index.text, removals), index.layout);
  return [
    ...moveToPages(folder, index, kind, blocks, (block) => moved.has(block)),
    ...replacements(index.path, index.text, removals),
    ...replacements(index.path, rest.text, [pointTo(rest, kind, firstPage(folder, kind))]),
  ];
}

/** Returns `leaving`, with the headings, labels, table heads and definitions that only those blocks need. */
export function withDependents(index: Note, blocks: Block[], leaving: Block[]): Set<Block> {
  const moved = new Set(leaving);
  const stillUsed = new Set(blocks.flatMap((block) => (moved.has(block) ? [] : block.definitions)));
  for (const definition of leaving.flatMap((block) => block.definitions)) {
    if (!stillUsed.has(definition)) moved.add(definition);
  }
  const title = titleOf(blocks);
  const emptied = new Set([...moved].flatMap((block) => block.parents));
  for (const block of blocks.toReversed()) {
    if (emptied.has(block) && block !== title && (block.kind !== 'item' || isLabel(index, block))) moved.add(block);
    if (block.kind !== 'blank' && !moved.has(block)) for (const parent of block.parents) emptied.delete(parent);
  }
  return moved;
}

/** A blank line goes too if it would otherwise follow another one. */
function removalsOf(blocks: Block[], moved: Set<Block>): Splice[] {
  const gone: Block[] = [];
  let afterBlank = true;
  blocks.forEach((block, i) => {
    if (moved.has(block) || (block.kind === 'blank' && afterBlank && i > 0 && gone.at(-1) === blocks[i - 1]))
      gone.push(block);
    else afterBlank = block.kind === 'blank';
  });
  return mergeSpans(gone).map((span) => ({ ...span, text: '' }));
}

const LONGEST_POINTER = 400;

/** Adds the line that links to a page, or new topics to the end of that line. */
export function pointTo(index: Note, kind: PageKind, path: string, topics: string[] = []): Splice {
  const link = index.links.find(({ target }) => target === path);
  const line = link ? (/[^\r\n]*/.exec(index.text.slice(link.start))?.[0] ?? '') : pointerLine(kind, path);
  const extended = topics.reduce((text, topic) => {
    const longer = `${text}${text.endsWith(kind.hook) ? ':' : ';'} ${topic}`;
    return text.includes(topic) || Buffer.byteLength(longer) > LONGEST_POINTER ? text : longer;
  }, line);
  if (!link) return appendLines(index, `${extended}\n`);
  return { start: link.start + line.length, end: link.start + line.length, text: extended.slice(line.length) };
}
