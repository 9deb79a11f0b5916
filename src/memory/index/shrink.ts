import { fewest } from '../../text/lists.ts';
import { lineEnd, type Splice, textOf } from '../../text/spans.ts';
import { type Block, titleOf } from '../blocks.ts';
import type { Folder } from '../folder.ts';
import { linkedPath } from '../link-graph.ts';
import type { Note } from '../note.ts';
import { fits, type IndexBudget } from './budget.ts';
import { type Entry, entriesOf, shortEntry } from './entries.ts';
import { indexBlocks } from './groups.ts';
import { withDependents } from './move.ts';

export interface Shrinking {
  blocks: Block[];
  /** Maps each entry that stays in the index in short form to its new text. */
  shortened: Map<Block, string>;
  moved: Set<Block>;
  splices: Splice[];
}

/** Blocks of lower rank are moved out first. Within a rank, later blocks go first. */
const RANK = { finished: -1, oversize: 0, ordinary: 1, hub: 2, personal: 3, pinned: 4, structure: 5 };
/** A block over this size is moved out first, because keeping it would displace dozens of entries. */
const OVERSIZE: IndexBudget = { lines: 60, bytes: 4000 };
const LONG_ENTRY = 160;

/** Blocks that leave the index together. */
interface Group {
  blocks: Block[];
  rank: number;
}

export function shrink(
  folder: Folder,
  index: Note,
  room: IndexBudget,
  isFinished: (entry: Entry) => boolean,
): Shrinking {
  const blocks = indexBlocks(index);
  const short = shortForms(index, blocks);
  const finished = new Set(entriesOf(index).flatMap((entry) => (isFinished(entry) ? entry.start : [])));
  const order = leavingOrder(index, blocks, ranksOf(folder, index, blocks, short, room), short, finished, room);
  const movedWith = (n: number): Set<Block> =>
    withDependents(
      index,
      blocks,
      order.slice(0, n).flatMap((group) => group.blocks),
    );
  const fitsInRoom = (leaving: number, shortened: Map<Block, string>): boolean =>
    fits(render(index, blocks, movedWith(leaving), shortened).join(''), room);

  // Finished work goes before any hook is shortened. Beyond it, move the fewest blocks that would do with every hook
  // shortened, then shorten only as many hooks as needed.
  const over = order.filter(({ rank }) => rank === RANK.finished).length;
  const leaving = Math.max(
    fewest(over, (n) => fitsInRoom(n, new Map())),
    fewest(order.length, (n) => fitsInRoom(n, short)),
  );
  const moved = movedWith(leaving);
  const longestFirst = [...short]
    .filter(([block]) => !moved.has(block))
    .sort(([a], [b]) => b.end - b.start - (a.end - a.start));
  const cut = fewest(longestFirst.length, (n) => fitsInRoom(leaving, new Map(longestFirst.slice(0, n))));
  const shortened = new Map(longestFirst.slice(0, cut));
  return { blocks, shortened, moved, splices: toSplices(index, blocks, render(index, blocks, moved, shortened)) };
}

function shortForms(index: Note, blocks: Block[]): Map<Block, string> {
  const eol = lineEnd(index.text);
  const entries = new Map(entriesOf(index).map((entry) => [entry.start, entry]));
  return new Map(
    blocks.flatMap((block): [Block, string][] => {
      const entry = entries.get(block.start);
      if (!entry || block.end - block.start <= LONG_ENTRY) return [];
      const text = shortEntry(entry) + eol;
      return text.length + 20 < block.end - block.start ? [[block, text]] : [];
    }),
  );
}

/**
 * An entry leaves with all that is nested under it, unless that could never stay. A label's list or a table leaves
 * whole if it is small and of one rank. Otherwise it is divided, and the page repeats its label or header.
 */
function leavingOrder(
  index: Note,
  blocks: Block[],
  ranks: Map<Block, number>,
  short: Map<Block, string>,
  finished: Set<number>,
  room: IndexBudget,
): Group[] {
  const families = new Map(Array.from(ranks.keys(), (block) => [block, [block]]));
  for (const block of blocks)
    if (block.kind !== 'blank') for (const parent of block.parents) families.get(parent)?.push(block);
  const entries = new Set(entriesOf(index).map(({ start }) => start));
  const rankOfBlock = (block: Block): number => ranks.get(block) ?? RANK.ordinary;
  const grouped = new Set<Block>();
  const groups = blocks.flatMap((block): Group[] => {
    const family = families.get(block);
    if (!family || grouped.has(block)) return [];
    const rank = rankOfBlock(block);
    if (block.kind === 'heading') return [{ blocks: [block], rank }];
    const text = family.map((each) => short.get(each) ?? textOf(index.text, each)).join('');
    const isAlike = family.every((each) => rankOfBlock(each) === rank && !finished.has(each.start));
    const isWhole = entries.has(block.start) ? fits(text, room) : isAlike && fits(text, OVERSIZE);
    const members = isWhole ? family : [block];
    for (const member of members) grouped.add(member);
    const isOver = finished.has(block.start) && rank < RANK.hub && members.length === family.length;
    return [{ blocks: members, rank: isOver ? RANK.finished : rank }];
  });
  return groups.reverse().sort((a, b) => a.rank - b.rank);
}

/** A block ranks as high as anything that it contains. */
function ranksOf(
  folder: Folder,
  index: Note,
  blocks: Block[],
  short: Map<Block, string>,
  room: IndexBudget,
): Map<Block, number> {
  const linked = linkRanks(folder, index, blocks);
  const title = titleOf(blocks);
  const ranks = new Map<Block, number>();
  const neverFits = new Set<Block>();
  for (const block of blocks.filter(({ kind }) => kind !== 'blank')) {
    const text = short.get(block) ?? textOf(index.text, block);
    if (!fits(text, room) || block.parents.some((parent) => neverFits.has(parent))) neverFits.add(block);
    const isStructure = block.kind === 'header' || block === title;
    const own = fits(text, OVERSIZE) ? (isStructure ? RANK.structure : RANK.ordinary) : RANK.oversize;
    const byLinks = [block, ...block.definitions].map((part) => linked.get(part) ?? own);
    const rank = neverFits.has(block) ? RANK.oversize : Math.max(own, ...byLinks);
    for (const part of [block, ...block.parents]) ranks.set(part, Math.max(ranks.get(part) ?? 0, rank));
  }
  for (const used of blocks.flatMap((block) => block.definitions)) {
    if (!neverFits.has(used)) for (const part of [used, ...used.parents]) ranks.set(part, RANK.structure);
  }
  return ranks;
}

function linkRanks(folder: Folder, index: Note, blocks: Block[]): Map<Block, number> {
  const ranks = new Map<Block, number>();
  for (const link of index.links) {
    const block = blocks[fewest(blocks.length, (i) => (blocks[i] as Block).end > link.start)] as Block;
    const target = folder.get(linkedPath(folder, { from: index, link }) ?? '');
    const rank = target && rankOf(target);
    if (rank) ranks.set(block, Math.max(ranks.get(block) ?? 0, rank));
  }
  return ranks;
}

function rankOf({ role, pinned, personal }: Note): number | undefined {
  if (role === 'page') return RANK.structure;
  if (pinned) return RANK.pinned;
  if (personal) return RANK.personal;
  return role === 'hub' ? RANK.hub : undefined;
}

/** Returns each block's new text. Repeated blank lines are dropped, because they would use up the budget. */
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
