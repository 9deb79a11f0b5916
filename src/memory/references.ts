import type { Span } from '../text/spans.ts';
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

/** What a file gives as current. A pull request or a branch counts only where the file calls it open. */
export function mentionsIn(file: Note): Mention[] {
  return Array.from(file.text.matchAll(/(?<=`)[\w./-]+(?=`)/g), ({ 0: name, index }) => ({
    kind: /[/.]/.test(name) ? 'path' : 'symbol',
    name,
    start: index,
    end: index + name.length,
  }));
}
