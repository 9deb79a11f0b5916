import { once } from '../text/once.ts';
import { overlap, type Span, splice, textOf } from '../text/spans.ts';
import { type Block, blocksOf, titleOf } from './blocks.ts';
import type { Note } from './note.ts';

const segmenter = once(() => new Intl.Segmenter('en', { granularity: 'sentence' }));
const MARKER = /^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?/;
const CODE = /```|~~~|^(?: {4}|\t)/;
const STEP = /^\s*\p{Nd}+[.)、.]/u;
const SENTENCE_END = /\p{Sentence_Terminal}[\p{Pe}\p{Pf}"']*\s*$/u;

/**
 * A text without what cannot change its meaning in any language: line wrapping, the case of a capitalised first word,
 * and a final full stop. All other punctuation, symbols and case count, as in `-5`, `a < b` and `mW`.
 */
export function wordingOf(text: string): string {
  if (CODE.test(text)) return text.replaceAll('\r\n', '\n').trimEnd();
  return text
    .normalize('NFC')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/(?<![\s.])[.。।۔]$/, '')
    .replace(/^\p{Lu}(?=\p{Ll}{2})/u, (letter) => letter.toLowerCase());
}

/**
 * For each block, the earlier blocks that it is read under: its headings but for the title, its outer list items, its
 * table head, the paragraph that introduces it, and the steps before it.
 */
export function contextsOf(note: Note, blocks: Block[]): Map<Block, Block[]> {
  const content = blocks.filter(({ kind }) => !['header', 'blank', 'definition'].includes(kind));
  const title = content[0] === titleOf(blocks) ? content[0] : undefined;
  const contexts = new Map<Block, Block[]>();
  let label: Block[] = [];
  let introduction: Block[] = [];
  for (const block of content) {
    const source = textOf(note.text, block);
    if (block.kind === 'heading') [label, introduction] = [[], []];
    const isParagraph = block.kind === 'text' && !STEP.test(source) && !CODE.test(source) && !/^\s*[|>]/.test(source);
    const parents = block.parents.filter((parent) => parent !== title);
    contexts.set(block, [...new Set([...parents, ...label, ...(isParagraph ? [] : introduction)])]);
    if (isParagraph) introduction = [block];
    else if (STEP.test(source)) introduction = [...introduction, block];
    // A line such as "On staging:" or "**Staging**" works as a heading.
    if (isParagraph && !SENTENCE_END.test(source)) label = [block];
  }
  return contexts;
}

/** Splits a note's body into sentences, table rows and code blocks. Headings are left out. */
export function statementsOf(note: Note): Span[] {
  return blocksOf(note).flatMap((block) => {
    if (block.kind !== 'item' && block.kind !== 'text') return [];
    const source = textOf(note.text, block).trimEnd();
    const start = block.start + (MARKER.exec(source)?.[0].length ?? 0);
    const end = block.start + source.length;
    if (/^\s*\||```|~~~/.test(source)) return [{ start, end }];

    const unsplittable = [...note.outline.literals, ...note.linkCandidates].filter((span) => overlap(span, block));
    const breaks = Array.from(
      segmenter().segment(note.text.slice(start, end).replace(/[\r\n]/g, ' ')),
      (part) => start + part.index,
    ).filter((at) => at === start || !unsplittable.some((span) => span.start < at && at < span.end));
    return breaks.map((at, i) => ({ start: at, end: breaks[i + 1] ?? end }));
  });
}

/** The body without some of its statements, and without the headings and bullets that this leaves empty. */
export function bodyWithout(note: Note, dropped: Span[]): string {
  const blocks = blocksOf(note).filter((block) => block.kind !== 'header');
  const texts = blocks.map((block) => {
    const inside = dropped.filter((span) => overlap(span, block));
    const rest = splice(
      textOf(note.text, block),
      inside.map((span) => ({ start: span.start - block.start, end: span.end - block.start, text: '' })),
    );
    if (inside.length === 0) return rest;
    return rest.replace(MARKER, '').trim() === '' ? '' : rest.replace(/(?<![ \t])[ \t]+(?=\r?\n?$)/, '');
  });
  const content = blocks.filter(
    (block, i) => texts[i] !== '' && !['blank', 'heading', 'table-head'].includes(block.kind),
  );
  const needed = new Set(content.flatMap((block) => block.parents));
  const emptied = new Set(blocks.filter((_, i) => texts[i] === '').flatMap((block) => block.parents));

  let afterBlank = true;
  return blocks
    .map((block, i) => {
      const isStructure = block.kind === 'heading' || block.kind === 'table-head';
      if (isStructure && emptied.has(block) && !needed.has(block)) return '';
      const text = block.kind === 'item' && needed.has(block) ? textOf(note.text, block) : texts[i];
      if (text === '' || (block.kind === 'blank' && afterBlank)) return '';
      afterBlank = block.kind === 'blank';
      return text;
    })
    .join('')
    .trimEnd();
}
