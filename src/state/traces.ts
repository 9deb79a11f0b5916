import { stem } from '../memory/note.ts';
import { oneLine } from '../text/wording.ts';
import { Phrases } from './phrases.ts';

/** Shorter lines and fragments are too common to identify a note. */
const SHORTEST = { line: 12, fragment: 5 };
const MARKUP = /^(?:[-*+>]|#+|\d+[.)]|(?:description|title):)\s+/;
/** Comments, link targets and these header fields are bookkeeping, which unrelated turns have too. */
const BOOKKEEPING = /<!--.*?-->|\]\([^)]*\)|^(?:name|type|metadata|node_type|originSessionId|created|modified):.*/g;
/** Stored fields that hold no prose, so a phrase in them is a coincidence. */
const IDENTIFIERS = new Set(['file', 'path', 'note', 'session', 'time', 'rule', 'fingerprint']);

/** The text that identifies a forgotten note: its names, its lines, its rare phrases and the turns that it came from. */
export class Traces {
  readonly names: string[];
  readonly turns = new Set<string>();
  readonly phrases = new Phrases();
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
    const lines = text.split('\n').map(oneLine);
    this.#setLines([...this.#lines, ...lines]);
    for (const line of lines) this.phrases.add(line.replace(BOOKKEEPING, ' ').replace(MARKUP, ''));
  }

  /** Ignores the lines and phrases that another note also has, so that they stay in that note's history. */
  dropLinesOf(text: string): void {
    const theirs = new Set(text.split('\n').map((line) => wordingOf(oneLine(line))));
    this.#setLines(this.#lines.filter((line) => !theirs.has(wordingOf(line))));
    this.phrases.dropThoseOf(text);
  }

  isNamedIn(text: string): boolean {
    return this.#named.test(text);
  }

  isQuotedIn(text: string): boolean {
    const flat = oneLine(text).toLowerCase();
    return this.#wordings.some((wording) => flat.includes(wording));
  }

  isEchoedIn(text: string): boolean {
    return this.isQuotedIn(text) || this.phrases.areIn(text);
  }

  isHintedIn(text: string): boolean {
    return this.phrases.areHintedIn(text);
  }

  /** Whether a remaining note has the text, counting the long phrases that are no traces because it has them. */
  isRepeatedIn(note: string): boolean {
    return this.isTextIn(note) || this.phrases.areSharedBy(note);
  }

  /** Whether any string in a stored value, at any depth, has the note's name or text, or is the id of one of its turns. */
  areIn(value: unknown): boolean {
    return someString(value, '', (text, key) => this.turns.has(text) || this.#isInField(text, key));
  }

  /** Like `areIn`, but the id of a turn does not count. */
  isTextIn(value: unknown): boolean {
    return someString(value, '', (text, key) => this.#isInField(text, key));
  }

  /** The text around an edit is cut off anywhere, so it may hold only one end of a line. */
  areInContext(context: string): boolean {
    const pieces = context.split('\n').map(oneLine);
    const isEndOfLine = (piece: string): boolean =>
      piece.length >= SHORTEST.fragment && this.#lines.some((line) => line.includes(piece));
    return this.areIn(context) || pieces.some(isEndOfLine);
  }

  #isInField(text: string, key: string): boolean {
    if (key === 'prefix' || key === 'suffix') return this.areInContext(text);
    return this.isNamedIn(text) || (IDENTIFIERS.has(key) ? this.isQuotedIn(text) : this.isEchoedIn(text));
  }

  #setLines(lines: string[]): void {
    this.#lines = [...new Set(lines)];
    this.#wordings = this.#lines.map(wordingOf).filter(({ length }) => length >= SHORTEST.line);
  }
}

function someString(value: unknown, key: string, test: (text: string, key: string) => boolean): boolean {
  if (typeof value === 'string') return test(value, key);
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([innerKey, inner]) => someString(inner, innerKey, test));
}

function wordingOf(line: string): string {
  return line
    .replace(MARKUP, '')
    .replace(/^["']|[.!"']+$/g, '')
    .toLowerCase();
}
