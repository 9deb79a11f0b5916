import { linesAround, overlapsAny, textOf } from '../../text/spans.ts';
import { type Block, BODY_DEPTH, blocksOf } from '../blocks.ts';
import { type Note, stem } from '../note.ts';

/** A line with no link that ends in a colon, or that is all bold and is not a sentence. */
const LABEL = /^(?!.*(?:\]\(|\[\[|\]\[))(?:.*[:\uff1a][*_]*|(\*\*|__)[^*_]{1,80}(?<![.!\u3002\uff01])\1)$/;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+/;
const STARTS_WITH_LINK = /^[*_]{0,2}\[/;

/**
 * The blocks of an index. A label, as in "Before a release:", is a parent of the list, table or code that it
 * introduces. A line that links to an overflow page is no part of the section that it happens to end.
 */
export function indexBlocks(index: Note): Block[] {
  const blocks = blocksOf(index).flatMap((block, i, all) => splitOffLabel(index, block, all[i + 1]));
  let label: Block | undefined;
  let members = new Set<Block>();
  for (const block of blocks.filter(({ kind }) => kind !== 'blank')) {
    const isNested = block.parents.some((parent) => members.has(parent));
    if (label && (isNested || isIntroduced(index, block, members.size === 0))) {
      members.add(block);
      block.parents = block.parents.toSpliced(label.parents.length, 0, label);
    } else {
      const isAtTop = block.parents.every(({ kind }) => kind === 'heading');
      label = block.kind === 'text' && isAtTop && isLabel(index, block) ? block : undefined;
      members = new Set();
    }
  }
  const pointers = index.links.filter(({ target }) => target.startsWith(`${stem(index.path)}-`));
  const isPointer = (block: Block): boolean => block.depth === BODY_DEPTH && overlapsAny(pointers, block);
  const used = new Set(blocks.flatMap((block) => (block.kind === 'blank' || isPointer(block) ? [] : block.parents)));
  for (const block of blocks.filter(isPointer)) block.parents = block.parents.filter((parent) => !used.has(parent));
  return blocks;
}

/** Whether a block only names what is nested under it or follows it. */
export function isLabel({ text }: Note, block: Block): boolean {
  return LABEL.test(textOf(text, block).replace(BULLET, '').trim());
}

function isIntroduced(index: Note, block: Block, isFirst: boolean): boolean {
  if (block.kind !== 'text' && block.kind !== 'table-head') return block.kind === 'item';
  const text = textOf(index.text, block);
  return STARTS_WITH_LINK.test(text) || (isFirst && (block.kind === 'table-head' || /^\s*(?:```|~~~)/.test(text)));
}

/** Markdown reads a label right under a list as part of its last item, but its writer means the next list. */
function splitOffLabel(index: Note, block: Block, next: Block | undefined): Block[] {
  if (block.kind !== 'item' || next?.kind !== 'item') return [block];
  const line = linesAround(index.text, { start: block.end - 1, end: block.end });
  const parents = block.parents.filter(({ kind }) => kind === 'heading');
  const label: Block = { ...line, kind: 'text', depth: BODY_DEPTH, parents, definitions: [] };
  const isApart = line.start > block.start && /\S/.test(index.text.charAt(line.start)) && next.depth === BODY_DEPTH;
  if (!isApart || !isLabel(index, label) || overlapsAny(index.outline.literals, { ...line, end: line.start + 1 }))
    return [block];
  block.end = line.start;
  return [block, label];
}
