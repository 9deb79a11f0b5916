import { clip } from './wording.ts';

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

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
  const words = text.toLowerCase().match(WORD) ?? [];
  const split = UNSPACED_SCRIPT.test(text)
    ? words.flatMap((word) => Array.from(segmenter.segment(word.slice(0, 2000)), (part) => part.segment))
    : words;
  return split
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) => (word.length > 3 && word.endsWith('s') ? word.slice(0, -1) : word));
}

/** The share of `text`'s terms that `other` has too. Long words match by their stem. */
export function coverage(text: string, other: string): number {
  const stems = (source: string): Set<string> => new Set(terms(source).map((term) => term.slice(0, 5)));
  const [own, theirs] = [stems(text), stems(other)];
  return own.size === 0 ? 1 : [...own].filter((stem) => theirs.has(stem)).length / own.size;
}

/** How telling each term is within a set of texts: the rarer, the heavier. */
export class Vocabulary {
  readonly #weights = new Map<string, number>();

  constructor(texts: string[]) {
    const frequency = new Map<string, number>();
    for (const text of texts) {
      for (const term of new Set(terms(text))) frequency.set(term, (frequency.get(term) ?? 0) + 1);
    }
    for (const [term, n] of frequency) this.#weights.set(term, Math.log(1 + texts.length / n));
  }

  /** The known terms of a text, rarest first. */
  mentions(text: string): string[] {
    const known = new Set(terms(text).filter((term) => this.#weights.has(term)));
    return [...known].sort((a, b) => this.#weight(b) - this.#weight(a));
  }

  score(text: string): number {
    return this.mentions(text).reduce((sum, term) => sum + this.#weight(term), 0);
  }

  /** The lines of a text that mention the most, in their order, within `length` characters. */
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

  #weight(term: string): number {
    return this.#weights.get(term) ?? 0;
  }
}
