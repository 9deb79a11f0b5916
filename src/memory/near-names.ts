import { distance } from 'fastest-levenshtein';
import { groupBy } from '../text/lists.ts';
import { normaliseName } from './catalog.ts';

const words = (name: string): string[] => name.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? [];
const digits = (name: string): string => (name.match(/\d+/g) ?? []).join('.');
/** In these scripts one character can be a whole word. */
const DENSE_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
const REVERSING_PREFIXES = ['a', 'de', 'im', 'in', 'no', 're', 'un'];
const sortedLetters = (word: string): string => [...word].sort().join('');

export interface Name<T> {
  item: T;
  normalised: string;
  words: string[];
  digits: string;
}

export function toName<T>(text: string, item: T): Name<T> {
  return { item, normalised: normaliseName(text), words: words(text), digits: digits(text) };
}

/** Names, arranged so that a search compares only those with the same digits or the same first word. */
export class NearNames<T> {
  readonly all: Name<T>[];
  readonly #byDigits: Map<string, Name<T>[]>;
  readonly #byOpening: Map<string, Name<T>[]>;
  readonly #found = new Map<string, Name<T>[]>();
  readonly #places: Map<Name<T>, number>;

  constructor(names: Name<T>[]) {
    this.all = names;
    this.#byDigits = groupBy(names, (name) => name.digits);
    this.#byOpening = groupBy(names, (name) => name.words[0] ?? '');
    this.#places = new Map(names.map((name, i) => [name, i]));
  }

  /** Finds names within two edits of `wanted`, or that start with its words. Several make a link ambiguous. */
  near(wanted: Name<string>): Name<T>[] {
    const found = this.#found.get(wanted.item) ?? this.#search(wanted);
    this.#found.set(wanted.item, found);
    return found;
  }

  #search({ normalised, words, digits }: Name<unknown>): Name<T>[] {
    const close = (this.#byDigits.get(digits) ?? []).filter(
      (name) =>
        Math.abs(name.normalised.length - normalised.length) <= 2 &&
        distance(name.normalised, normalised) <= (normalised.length < 5 ? 1 : 2),
    );
    const opening = (words[0] && this.#byOpening.get(words[0])) || [];
    const longer = opening.filter((name) => words.every((word, i) => name.words[i] === word));
    return [...new Set([...close, ...longer])].sort((a, b) => (this.#places.get(a) ?? 0) - (this.#places.get(b) ?? 0));
  }
}

/** Whether the difference can only be a typo. In short words (`eu`, `us`), one letter changes the meaning. */
export function isTypo(wanted: Name<unknown>, name: Name<unknown>): boolean {
  const edits = distance(wanted.normalised, name.normalised);
  if (wanted.digits !== name.digits || edits > 2) return false;
  if (wanted.words.length !== name.words.length)
    return edits <= 1 && name.words.every((word) => word.length > 1) && wanted.words.every((word) => word.length > 1);
  return wanted.words.every((word, i) => {
    const other = name.words[i] ?? '';
    const length = Math.max(word.length, other.length);
    const reversesMeaning = REVERSING_PREFIXES.some((prefix) => prefix + word === other || prefix + other === word);
    if (word === other) return true;
    if (length < 4 || reversesMeaning || DENSE_SCRIPT.test(word)) return false;
    return (
      distance(word, other) === 1 ||
      sortedLetters(word) === sortedLetters(other) ||
      (length >= 7 && word[0] === other[0])
    );
  });
}

/** Ranges from 0 to 1, where 1 means that the normalised names are equal. */
export function similarity(a: Name<unknown>, b: Name<unknown>): number {
  return 1 - distance(a.normalised, b.normalised) / Math.max(a.normalised.length, b.normalised.length, 1);
}
