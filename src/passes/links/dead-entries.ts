import { posix } from 'node:path';
import { type Block, blocksOf } from '../../memory/blocks.ts';
import { normaliseName } from '../../memory/catalog.ts';
import { type Edit, replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { type Entry, entryAt } from '../../memory/index/entries.ts';
import { GONE } from '../../memory/index/gone.ts';
import { moveOutOfIndex, pointTo } from '../../memory/index/move.ts';
import { firstPage, moveToPages } from '../../memory/index/pages.ts';
import { removeEntries } from '../../memory/index/remove.ts';
import type { BrokenLink } from '../../memory/link-graph.ts';
import type { Link } from '../../memory/links.ts';
import { isRulePath, type Note, stem } from '../../memory/note.ts';
import { fewest, groupBy } from '../../text/lists.ts';
import { linesAround, mergeSpans, type Splice, textOf } from '../../text/spans.ts';
import { mayNameUnread, meantPath } from './repairer.ts';

/** A name of more words than this may be a statement. */
const LONGEST_NAME = 3;

/**
 * The links of the index and its pages whose note is really gone. A link into an unknown directory probably means a
 * project file. A link inside a sentence may be a placeholder while notes have the same link. A definition with a title
 * has words that have nowhere to go.
 */
export function deadLinks(folder: Folder, group: BrokenLink[]): BrokenLink[] {
  const listed = group.filter(({ from }) => from.role === 'index' || from.role === 'page');
  return listed.filter((broken) => {
    const { from, link, resolution } = broken;
    const inMemory = folder.catalog.hasDirectory(posix.dirname(meantPath(broken))) && !isRulePath(link.target);
    const gone = resolution.kind === 'missing' && inMemory && !mayNameUnread(folder, link);
    const hasTitle = link.form === 'definition' && /["'(]/.test(from.text.slice(link.address.end, link.end));
    return gone && !hasTitle && (listed.length === group.length || entryAt(from, link) !== undefined);
  });
}

/**
 * Takes dead links out of the index and its pages. An entry that says anything moves to a page, word for word, and one
 * that only names its note is removed. On any other line the link's label stays as text.
 */
export function retire(original: Folder, dead: BrokenLink[]): { edits: Edit[]; moved: number } {
  const folder = original.copy();
  const edits: Edit[] = [];
  const make = (some: Edit[]): void => {
    edits.push(...some);
    folder.apply(some);
  };
  const leaving = new Map<string, Set<string>>();
  for (const [path, group] of groupBy(dead, ({ from }) => from.path)) {
    const file = original.get(path) as Note;
    const { inPlace, moving } = sort(file, new Set(group.map(({ link }) => link)));
    make(replacements(path, file.text, inPlace));
    if (moving.length > 0) leaving.set(path, new Set(moving.map((block) => textOf(file.text, block))));
  }
  for (const [path, texts] of leaving) make(moves(folder, folder.get(path) as Note, texts));
  const { index } = folder;
  if (index && leaving.size > 0)
    make(replacements(index.path, index.text, [pointTo(index, GONE, firstPage(folder, GONE))]));
  return { edits, moved: [...leaving.values()].reduce((sum, texts) => sum + texts.size, 0) };
}

/** An entry moves with the lines under it, so it stays if one of them has a sound link. On a page it moves only alone. */
function sort(file: Note, dead: Set<Link>): { inPlace: Splice[]; moving: Block[] } {
  const blocks = blocksOf(file);
  const blockOf = (link: Link): Block =>
    blocks[fewest(blocks.length, (i) => (blocks[i] as Block).end > link.start)] as Block;
  const parents = new Set(blocks.flatMap((block) => (block.kind === 'blank' ? [] : block.parents)));
  const sound = file.links.filter((link) => !dead.has(link)).map(blockOf);
  const staying = new Set([
    ...sound.flatMap((block) => [block, ...block.parents]),
    ...(file.role === 'page' ? parents : []),
  ]);
  const entries = new Map<Block, Entry>();
  for (const link of dead) {
    const [block, entry] = [blockOf(link), entryAt(file, link)];
    if (entry?.start === block.start && !staying.has(block)) entries.set(block, entry);
  }
  const outermost = [...entries].filter(([block]) => !block.parents.some((parent) => entries.has(parent)));
  const isBare = ([block, entry]: [Block, Entry]): boolean =>
    entry.end === block.end && !parents.has(block) && onlyNames(entry);
  const unlinked = [...dead].filter(
    (link) => ![blockOf(link), ...blockOf(link).parents].some((each) => entries.has(each)),
  );
  const removed = mergeSpans(outermost.filter(isBare).map(([block]) => block));
  return {
    inPlace: [...removed.map((span) => ({ ...span, text: '' })), ...unlinked.map((link) => unlink(file, link))],
    moving: outermost.filter((each) => !isBare(each)).map(([block]) => block),
  };
}

function onlyNames({ hook, link: { label, target } }: Entry): boolean {
  const isName = ['', target, stem(target)].map(normaliseName).includes(normaliseName(label));
  return hook === '' && isName && label.split(' ').length <= LONGEST_NAME;
}

function unlink({ text }: Note, link: Link): Splice {
  if (link.form === 'definition') return { ...linesAround(text, link), text: '' };
  return { start: link.start, end: link.end, text: link.label };
}

/** Blocks are found by their text, because the edits before these have shifted them. */
function moves(folder: Folder, file: Note, texts: Set<string>): Edit[] {
  const blocks = blocksOf(file);
  const moving = new Set(blocks.filter((block) => texts.has(textOf(file.text, block))));
  if (file.role === 'index') return moveOutOfIndex(folder, GONE, [...moving]);
  const entries = [...moving].flatMap(({ start, end }) => {
    const entry = entryAt(file, file.links.find((link) => link.start >= start) as Link);
    return entry ? { ...entry, end } : [];
  });
  return [...moveToPages(folder, file, GONE, blocks, (block) => moving.has(block)), ...removeEntries(folder, entries)];
}
