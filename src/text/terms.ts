import { once } from './once.ts';
import { WordTable } from './word-table.ts';
import { clip } from './wording.ts';

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const ASCII_WORD = /[a-z\d]+/g;
const BEYOND_ASCII = /[\x80-\uffff]+/g;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const segmenter = once(() => new Intl.Segmenter('en', { granularity: 'word' }));

const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been before but by can could did do does for from had has have he her
  his how i if in into is it its just let me my of on or our out she should so than that the their them then there these
  they this to too up us was we were what when where which who will with would you your
  au aux avec ce ces dans de des du elle en est et il je la le les nous ou par pour que qui se sont sur un une vous`.split(
    /\s+/,
  ),
);

/** The words of a text that carry meaning, in lower case and without a plural s. */
export function terms(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !STOP_WORDS.has(word))
    .map(singular);
}

/** Most texts are ASCII, and the Unicode pattern is several times slower. */
function wordsOf(text: string): string[] {
  const beyondAscii = text.match(BEYOND_ASCII)?.join(' ') ?? '';
  const words = text.toLowerCase().match(beyondAscii.search(WORD) === -1 ? ASCII_WORD : WORD) ?? [];
  return UNSPACED_SCRIPT.test(beyondAscii)
    ? words.flatMap((word) => Array.from(segmenter().segment(word.slice(0, 2000)), (part) => part.segment))
    : words;
}

function singular(word: string): string {
  return word.length > 3 && word.endsWith('s') ? word.slice(0, -1) : word;
}

/** The share of `text`'s terms that `other` has too. Long words match by their stem. */
export function coverage(text: string, other: string): number {
  const stems = (source: string): Set<string> => new Set(terms(source).map((term) => term.slice(0, 5)));
  const [own, theirs] = [stems(text), stems(other)];
  return own.size === 0 ? 1 : [...own].filter((stem) => theirs.has(stem)).length / own.size;
}

interface Term {
  text: string;
  weight: number;
}

/** Weights the terms of a set of texts. Rarer terms weigh more. */
export class Vocabulary {
  /** Keyed by both the singular and the plural of each term. */
  readonly #terms = new Map<string, Term>();
  #table: WordTable<Term> | undefined;

  constructor(texts: string[]) {
    const frequency = new Map<string, number>();
    for (const text of texts) {
      for (const term of new Set(terms(text))) frequency.set(term, (frequency.get(term) ?? 0) + 1);
    }
    for (const [text, n] of frequency) {
      const term = { text, weight: Math.log(1 + texts.length / n) };
      for (const word of [text, `${text}s`]) {
        if (singular(word) === text && !STOP_WORDS.has(word)) this.#terms.set(word, term);
      }
    }
  }

  /** The known terms of a text, rarest first. */
  mentions(text: string): string[] {
    return this.#termsIn(text)
      .sort((a, b) => b.weight - a.weight)
      .map((term) => term.text);
  }

  /** Weights are added in sorted order, so that floating-point rounding does not depend on word order. */
  score(text: string): number {
    const found = this.#termsIn(text);
    const weights = new Float64Array(found.length);
    for (let i = 0; i < found.length; i++) weights[i] = (found[i] as Term).weight;
    weights.sort();
    let sum = 0;
    for (let i = found.length - 1; i >= 0; i--) sum += weights[i] as number;
    return sum;
  }

  /** How much of the weight of a query's known terms a text has, from 0 to 1. */
  share(query: string, text: string): number {
    const present = new Set(this.#termsIn(text));
    const weigh = (list: Term[]): number => list.reduce((sum, { weight }) => sum + weight, 0);
    const wanted = this.#termsIn(query);
    return weigh(wanted.filter((term) => present.has(term))) / (weigh(wanted) || 1);
  }

  /** Keeps the highest-scoring lines of a text, in their original order, within `length` characters. */
  excerpt(text: string, length: number): string {
    if (text.length <= length) return text;
    const pieces = text.match(/[^\n]{1,240}(?=\s|$)|[^\n]{1,240}/g) ?? [];
    const ranked = pieces
      .map((piece, position) => ({ piece, position, score: this.score(piece) }))
      .sort((a, b) => b.score - a.score || b.position - a.position);
    const kept: typeof ranked = [];
    let room = length;
    for (const next of ranked) {
      if (room < next.piece.length && kept.length > 0) break;
      kept.push(next);
      room -= next.piece.length + 3;
    }
    return kept
      .sort((a, b) => a.position - b.position)
      .map(
        ({ piece, position }, i) => `${position > (kept[i - 1]?.position ?? -1) + 1 ? '… ' : ''}${clip(piece, length)}`,
      )
      .join('\n');
  }

  #termsIn(text: string): Term[] {
    this.#table ??= new WordTable(this.#terms);
    const inAscii = this.#table.find(text);
    if (inAscii) return inAscii;
    const found = new Set<Term>();
    for (const word of wordsOf(text)) {
      const term = this.#terms.get(word);
      if (term) found.add(term);
    }
    return [...found];
  }
}
