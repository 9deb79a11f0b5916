import type { Span } from '../text/spans.ts';
import { type Placed, toldAsHistory } from './mentions/history.ts';
import { byPlace, namesIn } from './mentions/names.ts';
import { openWorkIn } from './mentions/open-work.ts';
import { type Passage, presentOf } from './mentions/passages.ts';
import type { Note } from './note.ts';

/** Something in the project that a note names. An environment variable is a `symbol`, and a `pull` is named by its number. */
export interface Reference {
  kind: 'path' | 'symbol' | 'script' | 'pull' | 'branch';
  /** As the repository would spell it: a path has no line number, and a symbol has no arguments. */
  name: string;
}

/** A reference at its place in a file. The span covers the name alone. */
export interface Mention extends Reference, Span {}

export function keyOf({ kind, name }: Reference): string {
  return `${kind}:${name}`;
}

const SUFFIX = /(?::\d+(?:[-:]\d+)?|#L\d+(?:-L?\d+)?|\(\))?/y;
const cache = new WeakMap<Note, Mention[]>();

/**
 * What a file gives as current, in the order of its text. A pull request or a branch counts only where the file calls
 * it open. A name that the file tells as history in one place is left out everywhere, since its writer knew.
 */
export function mentionsIn(file: Note): Mention[] {
  const mentions = cache.get(file) ?? findMentions(file);
  cache.set(file, mentions);
  return mentions;
}

function findMentions(file: Note): Mention[] {
  const { text, passages } = presentOf(file);
  const placed: Placed[] = [];
  for (const passage of passages) {
    for (const mention of namesIn(passage)) placed.push({ mention, whole: wholeOf(mention, passage, text) });
  }
  // The lines of an index are about different notes, so one of them says nothing about another.
  const scoped = file.role === 'note' ? keyOf : (mention: Mention) => mention;
  const history = new Set<unknown>(toldAsHistory(text, placed).map((mention) => scoped(mention)));
  const current = placed.map(({ mention }) => mention).filter((mention) => !history.has(scoped(mention)));
  return [...current, ...openWorkIn(text, file.header.end)].sort(byPlace);
}

function wholeOf({ start, end }: Mention, passage: Passage, text: string): Span {
  if (passage.form === 'code') return { start: passage.start, end: passage.start + passage.text.length };
  SUFFIX.lastIndex = end;
  return { start, end: end + (SUFFIX.exec(text)?.[0].length ?? 0) };
}
