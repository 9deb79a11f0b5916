import { MemdreamError } from '../errors.ts';
import { withoutAccents } from '../text/accents.ts';
import type { Span } from '../text/spans.ts';
import { terms } from '../text/terms.ts';
import { oneLine } from '../text/wording.ts';

export const LONGEST_QUERY = 300;

/** A place where a text has one of the query's terms. */
interface Mention {
  term: string;
  index: number;
}

/** A letter or digit of a script that puts spaces between its words. */
const SPACED = /(?![\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{sc=Thai}])[\p{L}\p{N}\p{M}]/u;
const CAMEL_HUMP = /\p{Ll}\p{Lu}/u;
const SUFFIX = /(?<=[a-z]{4})(?:ing|ed|ion|e)$/;
const ENDING = /^s?(?:es|ed|ing|ions?|e)?/i;
const SHORT_ENDING = /^(?:s|es|ed|ing)?/i;
/** Question words that say nothing about the subject. They still count for an exact phrase match. */
const FILLER = /\b(?:why|not?|\w+n['’]t)(?!\S)|['’](?:s|d|m|ll|re|ve)\b/gi;
/** A stem of six letters or more matches any word that starts with it. */
const LONG_STEM = /^\p{L}{6}\p{L}*$/u;
const MAX_MENTIONS = 5000;

/** A parsed query. It matches with one regular expression and never tokenises a text, which keeps a full scan cheap. */
export class Query {
  readonly terms: string[];
  readonly #phrase: string;
  readonly #pattern: RegExp;
  readonly #textsWith = new Map<string, number>();
  #texts = 0;

  constructor(typed: string) {
    if (typed.length > LONGEST_QUERY)
      throw new MemdreamError(`The query is over ${LONGEST_QUERY} characters long. Give a few telling words.`);
    const text = withoutAccents(typed.normalize());
    const stems = terms(text.replace(FILLER, ' ')).map((term) => term.replace(SUFFIX, ''));
    this.terms = [...new Set(stems)].sort((a, b) => b.length - a.length);
    if (this.terms.length === 0)
      throw new MemdreamError('The query has no word to search for. Give a name, a number or another telling word.');
    this.#phrase = plain(text);
    // Terms are letters and digits, so none needs escaping.
    this.#pattern = new RegExp(this.terms.join('|'), 'gi');
  }

  /** Accents do not count, on either side. `written` must be in NFC. */
  mentions(written: string): Mention[] {
    const text = withoutAccents(written);
    const found: Mention[] = [];
    for (const { 0: match, index } of text.matchAll(this.#pattern)) {
      const [term, end] = [match.toLowerCase(), index + match.length];
      const endings = term.length > 3 ? ENDING : SHORT_ENDING;
      const ending = term.length > 2 ? (endings.exec(text.slice(end, end + 5))?.[0].length ?? 0) : 0;
      const endsWord = isEdge(text, end) || isEdge(text, end + ending) || LONG_STEM.test(term);
      if (isEdge(text, index) && endsWord && found.push({ term, index }) === MAX_MENTIONS) break;
    }
    return found;
  }

  /** Counts a text towards how rare each term is. */
  observe(mentions: Mention[]): void {
    this.#texts++;
    for (const term of termsOf(mentions)) this.#textsWith.set(term, (this.#textsWith.get(term) ?? 0) + 1);
  }

  /** Sums the terms' weights. A term weighs more the rarer it is in the texts observed so far. */
  weight(some: string[]): number {
    return some.reduce((sum, term) => sum + Math.log(1 + (this.#texts + 1) / (this.#textsWith.get(term) ?? 1)), 0);
  }

  /** Whether the text has the words as they were typed. */
  isPhraseOf(text: string): boolean {
    return plain(text).includes(this.#phrase);
  }

  /** Finds the span of about `length` characters with the best matches. `at` is the offset of its first match. */
  passage(text: string, length: number, mentions = this.mentions(text)): Span & { at: number; terms: string[] } {
    const present = termsOf(mentions).length;
    let best = { at: 0, last: 0, terms: [] as string[], weight: 0 };
    for (const [i, { index }] of mentions.entries()) {
      const near = mentions.slice(i, i + 40).filter((mention) => mention.index < index + length * 0.8);
      const [some, last] = [termsOf(near), near.at(-1)?.index ?? index];
      const isPhrase =
        some.length === this.terms.length && this.isPhraseOf(text.slice(Math.max(0, index - 20), last + 40));
      const weight = this.weight(some.sort()) * (isPhrase ? 2 : 1);
      if (weight > best.weight) best = { at: index, last, terms: some, weight };
      if (isPhrase || (some.length === present && present < this.terms.length)) break;
    }
    const lead = Math.floor((length - (best.last - best.at)) / 3);
    const start = Math.max(0, Math.min(best.at - lead, text.length - length));
    return { start, end: start + length, at: best.at, terms: best.terms };
  }
}

export function termsOf(mentions: Mention[]): string[] {
  return [...new Set(mentions.map(({ term }) => term))];
}

function isEdge(text: string, index: number): boolean {
  const [before, after] = [text[index - 1] ?? '', text[index] ?? ''];
  return !SPACED.test(before) || !SPACED.test(after) || CAMEL_HUMP.test(before + after);
}

function plain(text: string): string {
  return oneLine(
    withoutAccents(text)
      .toLowerCase()
      .replace(/[`"*“”]/g, ''),
  );
}
