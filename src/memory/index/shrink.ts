import { lineEnd, type Splice, textOf } from '../../text/spans.ts';
import { type Block, blocksOf } from '../blocks.ts';
import type { Folder } from '../folder.ts';
import { linkedPath } from '../link-graph.ts';
import type { Note } from '../note.ts';
import { type IndexSize, measure } from './budget.ts';
import { entriesOf, shortEntry } from './entries.ts';

/** How an index gets down to size. */
export interface Shrinking {
  blocks: Block[];
  /** Entries that stay in short form, each with its new text. */
  shortened: Map<Block, string>;
  /** Blocks that leave whole. */
  moved: Set<Block>;
  splices: Splice[];
}

/** Lower ranks leave first; within a rank, the last line does. */
const RANK = { oversize: 0, ordinary: 1, personal: 2, pinned: 3, structure: 4 };
const OVERSIZE_BYTES = 4000;
const LONG_ENTRY = 160;

export function shrink(folder: Folder, index: Note, room: IndexSize): Shrinking {
  const blocks = blocksOf(index);
  const short = shortForms(index, blocks);
  const order = leavingOrder(folder, index, blocks, short);
  const sizeWith = (leaving: number, shortened: Map<Block, string>): IndexSize =>
    measure(render(index, blocks, leavers(blocks, order, leaving), shortened).join(''));
  const roomy = ({ lines, bytes }: IndexSize): boolean => lines <= room.lines && bytes <= room.bytes;

  // As few blocks leave as shortening every hook allows; then as few hooks are shortened as that allows.
  const leaving = fewest(order.length, (n) => roomy(sizeWith(n, short)));
  const moved = leavers(blocks, order, leaving);
  const longestFirst = [...short]
    .filter(([block]) => !moved.has(block))
    .sort(([a], [b]) => b.end - b.start - (a.end - a.start));
  const cut = fewest(longestFirst.length, (n) => roomy(sizeWith(leaving, new Map(longestFirst.slice(0, n)))));
  const shortened = new Map(longestFirst.slice(0, cut));
  return { blocks, shortened, moved, splices: toSplices(index, blocks, render(index, blocks, moved, shortened)) };
}

function shortForms(index: Note, blocks: Block[]): Map<Block, string> {
  const entries = new Map(entriesOf(index).map((entry) => [entry.start, entry]));
  return new Map(
    blocks.flatMap((block): [Block, string][] => {
      const entry = entries.get(block.start);
      if (!entry || block.end - block.start <= LONG_ENTRY) return [];
      const text = shortEntry(entry) + lineEnd(index.text);
      return text.length + 20 < block.end - block.start ? [[block, text]] : [];
    }),
  );
}

function leavingOrder(folder: Folder, index: Note, blocks: Block[], short: Map<Block, string>): Block[] {
  const links = index.links.toReversed();
  const ranks = new Map<Block, number>();
  for (const block of blocks) {
    const oversize = Buffer.byteLength(short.get(block) ?? textOf(index.text, block)) > OVERSIZE_BYTES;
    const title =
      block.kind === 'heading' && block.depth === 1 && ![...ranks.keys()].some((other) => other.kind === 'heading');
    let rank = block.kind === 'header' || block.kind === 'definition' || title ? RANK.structure : RANK.ordinary;
    if (oversize) rank = RANK.oversize;
    for (let link = links.at(-1); link && link.start < block.end; link = links.at(-1)) {
      links.pop();
      const target = folder.get(linkedPath(folder, { from: index, link }) ?? '');
      if (target?.role === 'page') rank = Math.max(rank, RANK.structure);
      else if (target?.pinned) rank = Math.max(rank, RANK.pinned);
      else if (target?.personal) rank = Math.max(rank, RANK.personal);
    }
    if (block.kind === 'blank') continue;
    ranks.set(block, rank);
    for (const parent of block.parents) ranks.set(parent, Math.max(ranks.get(parent) ?? 0, rank));
  }
  return [...ranks].sort(([a, rankA], [b, rankB]) => rankA - rankB || b.start - a.start).map(([block]) => block);
}

/** The first `n` of the order, and the headings and table heads that they leave with nothing under them. */
function leavers(blocks: Block[], order: Block[], n: number): Set<Block> {
  const moved = new Set(order.slice(0, n));
  const emptied = new Set(order.slice(0, n).flatMap((block) => block.parents));
  for (const block of blocks.toReversed()) {
    const container = block.kind === 'table-head' || (block.kind === 'heading' && block.depth > 1);
    if (container && emptied.has(block)) moved.add(block);
    if (block.kind !== 'blank' && !moved.has(block)) for (const parent of block.parents) emptied.delete(parent);
  }
  return moved;
}

/** Each block's new text. A blank line after a blank line goes: the gaps that moves leave would eat the budget. */
function render(index: Note, blocks: Block[], moved: Set<Block>, shortened: Map<Block, string>): string[] {
  let afterBlank = true;
  return blocks.map((block) => {
    if (moved.has(block) || (block.kind === 'blank' && afterBlank)) return '';
    afterBlank = block.kind === 'blank';
    const text = shortened.get(block) ?? textOf(index.text, block);
    return afterBlank && text.length > LONG_ENTRY ? lineEnd(index.text) : text;
  });
}

function toSplices(index: Note, blocks: Block[], texts: string[]): Splice[] {
  const splices: Splice[] = [];
  blocks.forEach((block, i) => {
    const text = texts[i] ?? '';
    if (text === textOf(index.text, block)) return;
    const last = splices.at(-1);
    if (last?.end === block.start && text === '') last.end = block.end;
    else splices.push({ start: block.start, end: block.end, text });
  });
  return splices;
}

/** The least n up to `most` that is enough. */
function fewest(most: number, enough: (n: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (enough(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
