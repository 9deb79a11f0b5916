import { groupBy } from '../text/lists.ts';
import { lineSpans, overlapsAny, type Span, textOf } from '../text/spans.ts';
import type { Note } from './note.ts';

/** A run of whole lines: the smallest part of a file that can be moved by itself. */
export interface Block extends Span {
  kind: 'header' | 'heading' | 'item' | 'text' | 'table-head' | 'definition' | 'blank';
  /** The headings, list items and table head that contain this block, outermost first. */
  parents: Block[];
  /** A heading's level. Every body block has a greater depth than any heading. */
  depth: number;
  /** The definitions of the block's reference links. They must be in the same file as the block. */
  definitions: Block[];
}

/** The depth of a block that is not indented. */
export const BODY_DEPTH = 10;
const ITEM = /^([ \t]*)(?:[-*+]|\d+[.)])\s/;
const TABLE_RULE = /^[ \t]*(?:\|[ \t]*)?:?-+:?[ \t]*\|[-|: \t]*\r?\n?$/;
const DEFINITION = /^ {0,3}\[[^\]]+\]:\s*\S/;
const STANDS_ALONE = /^[ \t]*(?:\||[*_]{0,2}\[)/;
/** A paragraph longer than this is really a list without bullets. */
const LONGEST_PARAGRAPH = 1500;

/** Cuts a file into blocks that cover all of it but a BOM. */
export function blocksOf(file: Note): Block[] {
  const { text, header, outline } = file;
  const start = text.startsWith('\ufeff') ? 1 : 0;
  const blocks: Block[] =
    header.end > start ? [{ kind: 'header', start, end: header.end, parents: [], depth: 0, definitions: [] }] : [];
  const headings = [...outline.headings].reverse();
  let open: Block[] = [];

  for (const line of lineSpans(text, header.end)) {
    const source = textOf(text, line);
    const last = blocks.at(-1);
    const heading = (headings.at(-1)?.start ?? Infinity) < line.end ? headings.pop() : undefined;
    const lineBreak = { start: line.start - 1, end: line.start };
    const inside = overlapsAny(outline.literals, lineBreak) || overlapsAny(outline.headings, lineBreak);
    const indent = /^[ \t]*/.exec(source)?.[0].length ?? 0;
    const kind = heading ? 'heading' : kindOf(source);

    if (last && (inside || (kind === 'text' && continues(last, source)))) {
      last.end = line.end;
      if (!inside && TABLE_RULE.test(source)) {
        last.kind = 'table-head';
        open.push(last);
      }
      continue;
    }
    const depth = heading?.depth ?? BODY_DEPTH + indent;
    const closes = (parent: Block): boolean =>
      parent.kind === 'table-head' ? !source.includes('|') : kind !== 'blank' && parent.depth >= depth;
    open = open.filter((parent) => !closes(parent));
    const block: Block = { ...line, kind, depth, parents: [...open], definitions: [] };
    blocks.push(block);
    if (kind === 'heading' || kind === 'item') open.push(block);
  }
  attachDefinitions(text, blocks);
  return blocks;
}

function attachDefinitions(text: string, blocks: Block[]): void {
  const labels = (block: Block): string[] =>
    textOf(text, block)
      .toLowerCase()
      .match(/\[[^[\]]+\]/g) ?? [];
  const defined = groupBy(
    blocks.filter((block) => block.kind === 'definition'),
    (block) => labels(block)[0] ?? '',
  );
  if (defined.size === 0) return;
  for (const block of blocks) {
    if (block.kind !== 'definition')
      block.definitions = [...new Set(labels(block))].flatMap((label) => defined.get(label)?.[0] ?? []);
  }
}

export function titleOf(blocks: Block[]): Block | undefined {
  const first = blocks.find((block) => block.kind === 'heading');
  return first?.depth === 1 ? first : undefined;
}

function kindOf(line: string): Block['kind'] {
  if (line.trim() === '') return 'blank';
  if (ITEM.test(line)) return 'item';
  return DEFINITION.test(line) ? 'definition' : 'text';
}

function continues(block: Block, line: string): boolean {
  if (block.kind !== 'item' && block.kind !== 'text') return false;
  if (block.parents.at(-1)?.kind === 'table-head') return false;
  return TABLE_RULE.test(line) || (!STANDS_ALONE.test(line) && block.end - block.start < LONGEST_PARAGRAPH);
}
