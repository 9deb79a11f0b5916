import { lineEnd, linesAround, type Splice, textOf, withLineEnds } from '../../text/spans.ts';
import type { Note } from '../note.ts';

const CLOSED = /^\s*(`{3,}|~{3,})[\s\S]*\n\s*\1[`~]*\s*$|^\s*<!--[\s\S]*-->|^\s*<(\w+)[\s\S]*<\/\2>/i;
const OPENS = /^\s*(?:```|~~~|<)/;

/** Adds lines at the end of a file, or just before a fence or comment that never closes and would swallow them. */
export function appendLines(file: Note, lines: string): Splice {
  const { text } = file;
  const last = file.outline.literals.at(-1);
  const source = last && last.end >= text.trimEnd().length ? textOf(text, last) : '';
  const at = last && OPENS.test(source) && !CLOSED.test(source) ? linesAround(text, last).start : text.length;
  return insertLines(file, at, lines);
}

function bulletOf(line: string): string | undefined {
  return /^[ \t]*\d*([-*+.)]) /.exec(line)?.[1];
}

/** Inserts whole lines, with a blank line before them unless they continue a list. */
export function insertLines({ text }: Note, at: number, lines: string): Splice {
  const eol = lineEnd(text);
  const before = text.slice(0, at).replace(/^\ufeff/, '');
  const lastLine = textOf(before, linesAround(before, { start: before.length - 1, end: before.length }));
  const joins = lastLine.trim() === '' || (bulletOf(lines) !== undefined && bulletOf(lines) === bulletOf(lastLine));
  const lead = (before === '' || before.endsWith('\n') ? '' : eol) + (joins ? '' : eol);
  return { start: at, end: at, text: lead + (eol === '\n' ? lines : withLineEnds(lines, eol)) };
}
