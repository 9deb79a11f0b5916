import { linesAround, textOf } from '../text/spans.ts';

/** A full stop in any script. An ASCII one needs a space after it, because numbers and names have them too. */
const STOP = String.raw`(?:[.!?]+["'”’»)*_]*(?=\s|$)|(?![.!?])\p{Sentence_Terminal}[」』)”]*)`;
const STOPS = new RegExp(STOP, 'gu');
const ENDS_IN_STOP = new RegExp(`${STOP}$`, 'u');
const MARKUP = /^\ufeff?[ \t]*(?:(?:[-*+>]|#+|\d+[.)])[ \t]+)*/;
const HEADING = /^\ufeff?(#+)[ \t]/;

/** Splits the start of a line, without its bullet, into its complete sentences and the start of the next one. */
export function sentencesBefore(lineStart: string): { earlier: string[]; head: string } {
  const text = lineStart.replace(MARKUP, '');
  const earlier: string[] = [];
  let from = 0;
  // The added letter keeps the dot of "3." from ending a sentence when the span that follows is "12".
  for (const stop of `${text}x`.matchAll(STOPS)) {
    earlier.push(text.slice(from, stop.index + stop[0].length).trim());
    from = stop.index + stop[0].length;
  }
  return { earlier, head: text.slice(from).trimStart() };
}

/** The rest of the sentence that `span` is in, given the rest of its line. */
export function sentenceAfter(span: string, lineRest: string): string {
  if (ENDS_IN_STOP.test(span.trimEnd().slice(-8)) && /^\s|^$|[\s\P{ASCII}]$/u.test(span.slice(-1) + lineRest.charAt(0)))
    return '';
  const [stop] = lineRest.matchAll(STOPS);
  return stop ? lineRest.slice(0, stop.index + stop[0].length) : lineRest.trimEnd();
}

/**
 * The lines above an offset that can say what its line is about, nearest first: the start of a wrapped sentence, outer
 * list items, a label that ends in a colon, and headings. The title is left out, since it covers the whole note.
 */
export function* parentsOf(text: string, offset: number): Generator<string> {
  const own = linesAround(text, { start: offset, end: offset });
  const line = textOf(text, own);
  let wraps = /^\s*[\p{Ll}\p{Lo}\p{N}`]/u.test(line) && line.search(STOPS) !== -1 && !/^\s*\d+[.)] /.test(line);
  let indent = line.search(/\S|$/);
  let depth = HEADING.exec(line)?.[1]?.length ?? 7;
  let inParagraph = true;
  for (let { start } = own; start > 0 && depth > 2; ) {
    const span = linesAround(text, { start: start - 1, end: start });
    const above = textOf(text, span).trimEnd();
    const level = HEADING.exec(above)?.[1]?.length;
    start = span.start;
    if (level !== undefined && level > 1 && level < depth) yield above;
    if (level !== undefined) depth = Math.min(depth, level);
    else if (above === '' || above === '---') inParagraph = false;
    else if (depth === 7) {
      const isLabel: boolean = inParagraph && /[::][*_]*$/.test(above) && above.search(/\S/) <= indent;
      const isWrapped = wraps && inParagraph && !ENDS_IN_STOP.test(above);
      if (isLabel || isWrapped || above.search(/\S/) < indent) yield above.trim();
      inParagraph &&= !isLabel;
      indent = Math.min(indent, above.search(/\S/));
    }
    wraps = false;
  }
}
