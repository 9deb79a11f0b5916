/**
 * Recognises a text's content when it is said again in part. A phrase is a few neighbouring words, in any order, that
 * weigh enough together. A word's weight comes from its shape, so no language needs a list of its common words.
 */

/** A word, or one character of a script that does not set its words apart. */
interface Word {
  text: string;
  /** The start of the word, which an inflection leaves alone. */
  stem: string;
  weight: number;
}

interface Phrase {
  stems: string[];
  weight: number;
  isLong: boolean;
  /** The number of turns that have the phrase but no long one. */
  turns: number;
}

/** The weights at which a word, a run of words, and a run that is never a coincidence identify a text. */
const ENOUGH = { name: 5, word: 9, phrase: 7, long: 16 };
/** Two words can be a coincidence however much they weigh, as in a title whose words all look like names. */
const FEWEST_IN_LONG = 3;
const MOST_WORDS = 12;
const STEM_LETTERS = 4;
/** A word is an everyday one if this many turns have it outside the phrase. */
const EVERYDAY_TURNS = 10;

const BY_CHARACTER: [script: string, weight: number][] = [
  ['\\p{sc=Han}', 2],
  ['\\p{sc=Hangul}', 1.75],
  ['\\p{sc=Katakana}', 1.25],
  ['\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}', 0.75],
  ['\\p{sc=Hiragana}', 0.5],
];
const SCRIPTS = BY_CHARACTER.map(([script, weight]) => ({ pattern: new RegExp(`[${script}]`, 'u'), weight }));
const UNSPACED = BY_CHARACTER.map(([script]) => script).join('');
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const WORD = new RegExp(`\\d{4}-\\d\\d-\\d\\d|[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
/** Accents and vowel points, which people often leave out. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u05b0-\u05bc]|[\u064b-\u0652]/g;

export class Phrases {
  readonly #phrases = new Map<string, Phrase>();
  /** Each word's weight in the original text, by stem. */
  readonly #weights = new Map<string, number>();
  readonly #names = new Set<string>();
  /** The number of turns that have each stem but no long phrase. */
  readonly #turns = new Map<string, number>();
  /** Long phrases that other notes have too. */
  readonly #shared = new Set<string>();

  add(line: string): void {
    const words = wordsOf(line);
    for (const [i, { text, stem, weight }] of words.entries()) {
      this.#weights.set(stem, Math.max(weight, this.#weights.get(stem) ?? 0));
      if (weight >= ENOUGH.name) this.#names.add(text);
      if (weight >= ENOUGH.word)
        this.#phrases.set(text, { stems: [stem], weight: weight - 2, isLong: false, turns: 0 });
      // Only the shortest run that reaches each weight is kept, since every longer one contains it.
      for (const enough of [ENOUGH.phrase, ENOUGH.long]) {
        const run = shortestRun(words.slice(i, i + MOST_WORDS), enough);
        if (run) this.#phrases.set(keyOf(run.stems), run);
      }
    }
  }

  /** Stops looking for what this other text has too. */
  dropThoseOf(text: string): void {
    const words = wordsOf(text);
    for (const word of words) this.#names.delete(word.text);
    for (const [key, { isLong }] of this.#phrasesIn(words)) {
      if (isLong) this.#shared.add(key);
      this.#phrases.delete(key);
    }
  }

  /** Counts a turn towards `dropCommon`. A sure repetition is not counted, so saying it often does not make it common. */
  count(text: string): void {
    const words = wordsOf(text);
    const found = [...this.#phrasesIn(words).values()];
    if (found.some(({ isLong }) => isLong)) return;
    for (const phrase of found) phrase.turns++;
    for (const stem of new Set(words.map((word) => word.stem)))
      if (this.#weights.has(stem)) this.#turns.set(stem, (this.#turns.get(stem) ?? 0) + 1);
  }

  /** Drops the short phrases that many of the counted turns have, or that consist of their everyday words. */
  dropCommon(): void {
    const isEveryday = (stem: string, inPhrase = 0): boolean =>
      !IS_UNSPACED.test(stem) && (this.#turns.get(stem) ?? 0) - inPhrase >= EVERYDAY_TURNS;
    for (const [key, { stems, weight, isLong, turns }] of this.#phrases) {
      const isCommon = turns > 2 ** (weight - 5) || stems.every((stem) => isEveryday(stem, turns));
      if (isCommon && !isLong) this.#phrases.delete(key);
    }
    for (const name of this.#names) if (isEveryday(stemOf(name))) this.#names.delete(name);
  }

  areIn(text: string): boolean {
    return this.#phrasesIn(wordsOf(text)).size > 0;
  }

  /** Whether the text has one rare name, number or long word. That proves little, except beside a sure repetition. */
  areHintedIn(text: string): boolean {
    return wordsOf(text).some((word) => this.#names.has(word.text));
  }

  /** Whether the text has a long phrase that `dropThoseOf` dropped. */
  areSharedBy(text: string): boolean {
    return this.#keysIn(wordsOf(text)).some((key) => this.#shared.has(key));
  }

  #phrasesIn(words: Word[]): Map<string, Phrase> {
    const found = new Map<string, Phrase>();
    for (const key of this.#keysIn(words)) {
      const phrase = this.#phrases.get(key);
      if (phrase) found.set(key, phrase);
    }
    return found;
  }

  /** Lists the keys of all runs of known words. A short word that the original lacks does not end a run. */
  #keysIn(words: Word[]): string[] {
    const keys: string[] = [];
    let run: string[] = [];
    for (const { text, stem, weight } of words) {
      if (this.#weights.get(stem)) {
        run = [...run.slice(1 - MOST_WORDS), stem];
        keys.push(text);
        for (let i = 0; i < run.length - 1; i++) keys.push(keyOf(run.slice(i)));
      } else if (weight > 0) run = [];
    }
    return keys;
  }
}

function shortestRun(words: Word[], enough: number): Phrase | undefined {
  const run: Phrase = { stems: [], weight: 0, isLong: false, turns: 0 };
  for (const word of words.filter(({ weight }) => weight > 0)) {
    run.stems.push(word.stem);
    run.weight += word.weight;
    run.isLong = run.weight >= ENOUGH.long && run.stems.length >= FEWEST_IN_LONG;
    if (enough === ENOUGH.long ? run.isLong : run.weight >= enough && run.stems.length > 1) return run;
  }
  return undefined;
}

function keyOf(stems: string[]): string {
  return stems.toSorted().join(' ');
}

function wordsOf(text: string): Word[] {
  const plain = text.normalize('NFKD').replace(OPTIONAL_MARKS, '').normalize('NFC');
  return Array.from(plain.matchAll(WORD), ({ 0: word, index }) => {
    const lower = word.toLowerCase();
    const isName = word !== lower && !/(?:^|[.!?:\n])[\s*_"-]*$/.test(plain.slice(Math.max(0, index - 6), index));
    return { text: lower, stem: stemOf(lower), weight: weightOf(lower, isName) };
  });
}

function stemOf(word: string): string {
  return /\p{N}/u.test(word) ? word : word.slice(0, STEM_LETTERS);
}

/** In every language the commonest words are the shortest. Numbers and names tell more than other words. */
function weightOf(word: string, isName: boolean): number {
  if (word.includes('-')) return 6;
  if (/\p{N}/u.test(word)) return Math.min(1.5 + word.length * 1.75, 12);
  const hasCase = word !== word.toUpperCase();
  if (hasCase) return Math.min(Math.max(word.length - 3, 0), 5) + (isName && word.length > 2 ? 4 : 0);
  return (
    SCRIPTS.find(({ pattern }) => pattern.test(word))?.weight ?? (word.length > 2 ? Math.min(word.length - 1, 5) : 0)
  );
}
