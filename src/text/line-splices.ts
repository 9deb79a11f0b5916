import { diffArrays } from 'diff';
import { lineEnd, lineSpans, type Span, type Splice, textOf, withLineEnds } from './spans.ts';

/** Past this many changed lines, finding the shortest diff takes seconds, and the whole span is replaced. */
const LONGEST_SEARCH = 2000;

/** The splices that make a span of a file read as `wanted`. A line that differs only in its line end stays as it is. */
export function lineSplices(file: string, span: Span, wanted: string): Splice[] {
  const linesOf = (text: string): string[] => lineSpans(text).map((line) => textOf(text, line));
  const [old, eol] = [linesOf(textOf(file, span)), lineEnd(file)];
  const comparable = old.map((line) => withLineEnds(line, eol));
  const text = withLineEnds(wanted, eol);
  const parts = diffArrays(comparable, linesOf(text), { maxEditLength: LONGEST_SEARCH });
  if (!parts) return [{ ...span, text }];

  const splices: Splice[] = [];
  let [at, line] = [span.start, 0];
  for (const { added, removed, value } of parts) {
    const length = added ? 0 : old.slice(line, line + value.length).join('').length;
    if (added || removed) {
      if (splices.at(-1)?.end !== at) splices.push({ start: at, end: at, text: '' });
      const last = splices.at(-1) as Splice;
      last.end += length;
      if (added) last.text += value.join('');
    }
    at += length;
    if (!added) line += value.length;
  }
  return splices;
}
