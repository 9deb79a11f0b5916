import { findAll } from '../evidence/quotes.ts';
import { claimKeys } from '../memory/claims.ts';
import type { Note } from '../memory/note.ts';
import { lineNumber, linesAround, textOf } from '../text/spans.ts';
import { clip, oneLine } from '../text/wording.ts';

export interface Excerpt {
  path: string;
  line: number;
  text: string;
  /** The claim keys of the lines that contain the excerpt. */
  claims: string[];
}

const SHORTEST = 4;
const LONGEST = 200;

/** Finds the words in a file, preferring a match in the body to one in the header. */
export function excerptFrom(file: Note, words: string): Excerpt | undefined {
  const text = oneLine(words);
  const spans = text.length < SHORTEST ? [] : findAll(file.text, text);
  const span = spans.find(({ start }) => start >= file.header.end) ?? spans[0];
  const claims = span ? claimKeys(textOf(file.text, linesAround(file.text, span))) : [];
  if (!span || claims.length === 0) return undefined;
  return { path: file.path, line: lineNumber(file.text, span.start), text: clip(text, LONGEST), claims };
}
