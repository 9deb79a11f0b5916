import { fewest } from './lists.ts';

/** A half-open range of UTF-16 offsets. */
export interface Span {
  start: number;
  end: number;
}

export interface Splice extends Span {
  text: string;
}

export function overlap(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Uses binary search, so `spans` must be sorted and must not overlap each other. */
export function overlapsAny(spans: Span[], span: Span): boolean {
  const next = spans[fewest(spans.length, (i) => (spans[i] as Span).end > span.start)];
  return next !== undefined && overlap(next, span);
}

/** Joins the spans that touch or overlap, and returns the result in order. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** Applies splices that do not overlap. Every other character stays. */
export function splice(text: string, splices: Splice[]): string {
  let result = '';
  let from = 0;
  for (const next of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(from, next.start) + next.text;
    from = next.end;
  }
  return result + text.slice(from);
}

/** The one splice that turns `before` into `after`, widened to whole words. */
export function difference(before: string, after: string): Splice {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  while (head > 0 && /\S/.test(before.charAt(head - 1))) head--;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  while (tail > 0 && /\S/.test(before.charAt(before.length - tail))) tail--;
  return { start: head, end: before.length - tail, text: after.slice(head, after.length - tail) };
}

/** Lines with their line ends. */
export function lineSpans(text: string, from = 0): Span[] {
  const lines: Span[] = [];
  for (let start = from; start < text.length; ) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    lines.push({ start, end });
    start = end;
  }
  return lines;
}

/** The whole lines that a span touches, with the last line end. */
export function linesAround(text: string, span: Span): Span {
  const start = span.start === 0 ? 0 : text.lastIndexOf('\n', span.start - 1) + 1;
  return { start, end: text.indexOf('\n', Math.max(span.start, span.end - 1)) + 1 || text.length };
}

/** Callers ask for many offsets of one text in a row, so the lines of the latest text are kept. */
let counted = { text: '', breaks: [] as number[] };

export function lineNumber(text: string, offset: number): number {
  if (counted.text !== text) counted = { text, breaks: Array.from(text.matchAll(/\n/g), ({ index }) => index) };
  // An equal copy takes long to compare, and the same string takes no time.
  counted.text = text;
  const { breaks } = counted;
  return 1 + fewest(breaks.length, (i) => (breaks[i] as number) >= offset);
}

export function textOf(text: string, span: Span): string {
  return text.slice(span.start, span.end);
}

export function lineEnd(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

export function withLineEnds(text: string, eol: string): string {
  return text.replace(/\r?\n/g, eol);
}
