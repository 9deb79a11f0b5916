import { readHeader } from '../memory/header.ts';
import { lineSpans } from '../text/spans.ts';
import { tooDeepAt } from './nesting.ts';

/** A larger note is not read, so an edit may not make one. */
export const MAX_NOTE_BYTES = 1_000_000;
// Parsing a note that exceeds these limits would block a worker for many seconds.
const MAX_LINES = 20_000;
const MAX_LINE_LENGTH = 50_000;
const MAX_HEADER_LENGTH = 20_000;
/** Only the first line ending is tested, because a pasted progress bar contains lone CRs too. */
const CR_LINE_ENDS = /^[^\r\n]*\r+[^\r\n]/;

/** Returns the limit that a note's text breaks, if any, with the offset at which it does so. */
export function brokenLimit(text: string): { at: number; message: string } | undefined {
  if (CR_LINE_ENDS.test(text))
    return { at: 0, message: 'Its lines end with CR alone. Save it with LF or CRLF line ends.' };
  if (text.length > Math.min(MAX_LINES, MAX_HEADER_LENGTH)) {
    const lines = lineSpans(text);
    const extra = lines[MAX_LINES];
    if (extra) return { at: extra.start, message: 'It is over the limit of 20,000 lines for a note. Split it.' };
    const long = lines.find(({ start, end }) => text.slice(start, end).trimEnd().length > MAX_LINE_LENGTH);
    if (long) return { at: long.start, message: 'This line is over the limit of 50,000 characters. Break it up.' };
    if (readHeader(text).end > MAX_HEADER_LENGTH)
      return { at: 0, message: 'Its frontmatter is over the limit of 20,000 characters. Move text into the body.' };
  }
  const at = tooDeepAt(text);
  return at === undefined ? undefined : { at, message: 'Its Markdown is nested too deep to parse. Flatten it.' };
}
