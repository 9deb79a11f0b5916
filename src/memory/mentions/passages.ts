import { lineSpans, mergeSpans, type Span, splice, textOf } from '../../text/spans.ts';
import { valueSpan } from '../header.ts';
import type { Note } from '../note.ts';

/** A stretch of one line: prose, the inside of a code span, or a line of a fenced block. */
export interface Passage {
  form: 'prose' | 'code' | 'fenced';
  start: number;
  text: string;
}

/** The part of a file that speaks of the present. In `text` the rest is blanked, so offsets are those of the file. */
export interface Present {
  text: string;
  passages: Passage[];
}

const FENCE = /^[ \t>]*(?:[-*+] +)?(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^(#{1,6})[ \t]/;
const ITEM = /^[ \t]*(?:[-*+|]|\d+[.)])[ \t]/;
const DATE = String.raw`(?:\d{4}(?:[-/.]\d\d?[-/.]|年 ?\d\d? ?月 ?)\d\d?|\d\d?[/.]\d\d?[/.]\d{4})`;
const STARTS_WITH_DATE = new RegExp(String.raw`^[^\p{L}\p{N}\x60]{0,20}(?:\d+[.)] \W{0,4})?${DATE}(?![\w/-])`, 'u');
const STRUCK = /(?<!~)~~(?![~\s])(?:[^~\n]|~(?!~)|\n(?![ \t\r]*\n)){1,2000}~~|<(del|s|strike)>[^<]{1,2000}<\/\1>/g;
const WIKI_LINK = /(?<!\/)\[\[[^[\]\n]{1,300}\]\]/g;
const LINK_TO_NOTE = /\[[^[\]\n]{0,300}\]\((?:\.\/)?[^\s()/]{1,300}\.md(?:#[^\s()]{0,200})?\)/g;
const CODE_SPAN = /(?<!`)(`{1,3})(?!`)(.{1,1000}?)(?<!`)\1(?!`)/g;

/** Leaves out the header but for its description, what is struck out, dated log entries, and links to other notes. */
export function presentOf(file: Note): Present {
  const { header } = file;
  const description = valueSpan(file.text, header, 'description') ?? { start: 0, end: 0 };
  const { fenced, logged } = blocksOf(file);
  const hidden = [
    { start: 0, end: description.start },
    { start: description.end, end: header.end },
    ...logged,
    ...spansOf(file.text, STRUCK),
    ...spansOf(file.text, WIKI_LINK),
    ...spansOf(file.text, LINK_TO_NOTE).flatMap((link) => withoutLabel(file.text, link)),
  ];
  const blank = (span: Span): string => textOf(file.text, span).replace(/.+/g, (line) => ' '.repeat(line.length));
  const text = splice(
    file.text.replaceAll('\u00a0', ' '),
    mergeSpans(hidden).map((span) => ({ ...span, text: blank(span) })),
  );
  const passages: Passage[] = [];
  for (const { start, end } of lineSpans(text)) {
    const line = text.slice(start, end);
    if (fenced.has(start)) passages.push({ form: 'fenced', start, text: line });
    else addPassages(passages, line, start);
  }
  return { text, passages };
}

/** Finds the starts of fenced lines, and the items and sections that begin with a date. */
function blocksOf({ text, header }: Note): { fenced: Set<number>; logged: Span[] } {
  const fenced = new Set<number>();
  const logged: Span[] = [];
  let fence: string | undefined;
  let datedDepth: number | undefined;
  let datedIndent: number | undefined;
  let followsBlank = true;
  for (const span of lineSpans(text, header.end)) {
    const line = textOf(text, span);
    const mark = FENCE.exec(line)?.[1];
    if (fence !== undefined || mark !== undefined) {
      fenced.add(span.start);
      fence = fence === undefined ? mark : mark?.startsWith(fence) ? undefined : fence;
    } else if (line.trim() !== '') {
      const depth = HEADING.exec(line)?.[1]?.length;
      const indent = line.search(/\S/);
      const startsBlock = followsBlank || depth !== undefined || ITEM.test(line);
      if (depth !== undefined && depth <= (datedDepth ?? 0)) datedDepth = undefined;
      if (startsBlock && indent <= (datedIndent ?? -1)) datedIndent = undefined;
      if (startsBlock && STARTS_WITH_DATE.test(line)) {
        if (depth === undefined) datedIndent ??= indent;
        else datedDepth ??= depth;
      }
    }
    followsBlank = line.trim() === '' || HEADING.test(line);
    if (datedDepth !== undefined || datedIndent !== undefined) logged.push(span);
  }
  return { fenced, logged };
}

function addPassages(passages: Passage[], line: string, start: number): void {
  let from = 0;
  for (let match = CODE_SPAN.exec(line); match; match = CODE_SPAN.exec(line)) {
    passages.push({ form: 'prose', start: start + from, text: line.slice(from, match.index) });
    passages.push({ form: 'code', start: start + match.index + (match[1]?.length ?? 0), text: match[2] ?? '' });
    from = CODE_SPAN.lastIndex;
  }
  passages.push({ form: 'prose', start: start + from, text: line.slice(from) });
}

/** The label of a link to a note is prose like any other, unless it only repeats the note's file name. */
function withoutLabel(text: string, link: Span): Span {
  const address = text.indexOf('](', link.start);
  return /^\[`?[^\s/]+\.md`?$/.test(text.slice(link.start, address)) ? link : { start: address, end: link.end };
}

function spansOf(text: string, pattern: RegExp): Span[] {
  return Array.from(text.matchAll(pattern), ({ 0: match, index }) => ({ start: index, end: index + match.length }));
}
