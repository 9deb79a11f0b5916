import { stem } from '../memory/note.ts';
import { oneLine } from '../text/wording.ts';

/** Shorter lines and fragments are too common to identify a note. */
const SHORTEST = { line: 12, fragment: 5 };
const MARKUP = /^(?:[-*+>]|#+|\d+[.)]|(?:description|title):)\s+/;

/** The text that identifies a forgotten note: its names, its lines and the turns that it came from. */
export class Traces {
  readonly names: string[];
  readonly turns = new Set<string>();
  readonly #named: RegExp;
  #lines: string[] = [];
  #wordings: string[] = [];

  constructor(names: string[]) {
    const anyOf = (words: string[]): string => words.map((word) => word.replace(/[^\w\s]/g, '\\$&')).join('|');
    const paths = anyOf(names.flatMap((name) => [name, encodeURI(name)]));
    this.names = names;
    this.#named = new RegExp(`(?<![\\w-]|\\w/)(?:${paths})(?!\\w)|\\[\\[(?:${anyOf(names.map(stem))})[\\]|#]`);
  }

  addText(text: string): void {
    this.#setLines([...this.#lines, ...text.split('\n').map(oneLine)]);
  }

  /** Ignores the lines that another note also has, so that they stay in that note's history. */
  dropLinesOf(text: string): void {
    const theirs = new Set(text.split('\n').map((line) => wordingOf(oneLine(line))));
    this.#setLines(this.#lines.filter((line) => !theirs.has(wordingOf(line))));
  }

  isNamedIn(text: string): boolean {
    return this.#named.test(text);
  }

  isQuotedIn(text: string): boolean {
    const flat = oneLine(text).toLowerCase();
    return this.#wordings.some((wording) => flat.includes(wording));
  }

  /** Whether any string in a stored value, at any depth, contains a trace. */
  areIn(value: unknown): boolean {
    if (typeof value === 'string') return this.turns.has(value) || this.isNamedIn(value) || this.isQuotedIn(value);
    if (typeof value !== 'object' || value === null) return false;
    return Object.entries(value).some(([key, inner]) =>
      (key === 'prefix' || key === 'suffix') && typeof inner === 'string'
        ? this.areInContext(inner)
        : this.areIn(inner),
    );
  }

  /** The text around an edit is cut off anywhere, so it may hold only one end of a line. */
  areInContext(context: string): boolean {
    const pieces = context.split('\n').map(oneLine);
    const isEndOfLine = (piece: string): boolean =>
      piece.length >= SHORTEST.fragment && this.#lines.some((line) => line.includes(piece));
    return this.areIn(context) || pieces.some(isEndOfLine);
  }

  #setLines(lines: string[]): void {
    this.#lines = [...new Set(lines)];
    this.#wordings = this.#lines.map(wordingOf).filter(({ length }) => length >= SHORTEST.line);
  }
}

function wordingOf(line: string): string {
  return line
    .replace(MARKUP, '')
    .replace(/^["']|[.!"']+$/g, '')
    .toLowerCase();
}
