import { lineNumber, type Span } from '../text/spans.ts';
import { clip, oneLine } from '../text/wording.ts';
import type { ContextTurn } from './context.ts';
import { type Evidence, sourceOf } from './evidence.ts';

/** Words from a turn, with their location. Runs store quotes, because transcripts expire. */
export interface Quote extends Pick<Evidence, 'speaker' | 'source' | 'file' | 'line' | 'session' | 'time' | 'commit'> {
  turn: string;
  text: string;
  /** The turns around the words, or the commit and the code. Only a change's evidence has it. */
  context?: ContextTurn[] | undefined;
}

const SHORTEST_QUOTE = 4;
export const LONGEST_QUOTE = 600;

/** Finds every occurrence of `wanted`, ignoring differences in white space and quotation marks. */
export function findAll(text: string, wanted: string): Span[] {
  const loose = (source: string): string => source.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const [first, ...rest] = loose(wanted).trim().split(/\s+/);
  const haystack = loose(text);
  const spans: Span[] = [];
  if (!first) return spans;
  for (let start = haystack.indexOf(first); start !== -1; start = haystack.indexOf(first, start + 1)) {
    let end = start + first.length;
    const matches = rest.every((word) => {
      const gapStart = end;
      while (/\s/.test(haystack.charAt(end))) end++;
      end += word.length;
      return end - word.length > gapStart && haystack.startsWith(word, end - word.length);
    });
    if (matches) spans.push({ start, end });
  }
  return spans;
}

/** Returns undefined unless the turn contains the words. */
export function quoteFrom(turn: Evidence, words: string): Quote | undefined {
  const text = oneLine(words);
  const tooShort = text.length < SHORTEST_QUOTE && text !== oneLine(turn.text);
  const [span] = tooShort ? [] : findAll(turn.text, text);
  if (!span) return undefined;
  const { id, speaker, file, line, session, time, commit } = turn;
  const source = sourceOf(turn);
  return {
    turn: id,
    speaker,
    ...(source !== speaker && { source }),
    file,
    // A turn is one line of its log, but an excerpt of a file has many.
    line: commit && source !== 'git' && line > 0 ? line + lineNumber(turn.text, span.start) - 1 : line,
    session,
    time,
    ...(commit && { commit }),
    text: clip(text, LONGEST_QUOTE),
  };
}
