import { Random } from '../../eval/random.ts';

const SYLLABLES = [...'bdfgklmnprstv'].flatMap((consonant) => [...'aeiou'].map((vowel) => consonant + vowel));
const WORDS = 5000;
const POOL_WORDS = 80_000;

/**
 * Generates text in which a few words are common and most are rare. The text is sliced from a prebuilt pool, so that a
 * gigabyte is quick to make.
 */
export class Prose {
  readonly random: Random;
  readonly #prose: string;
  readonly #code: string;

  constructor(seed: number) {
    const random = new Random(String(seed));
    const words = Array.from({ length: WORDS }, (_, i) => madeUpWord(i));
    const pool = Array.from(
      { length: POOL_WORDS },
      () => words[random.below(1 + random.below(1 + random.below(WORDS)))],
    );
    const joined = (gaps: string[]): string => pool.map((word, i) => word + (gaps[i % gaps.length] ?? '')).join('');
    this.random = random;
    this.#prose = joined([' ', ' ', ' ', ', ', ' ', ' ', ' ', ' ', ' ', ' ', '. ']);
    this.#code = joined([' ', ' = ', '.', '("', '", ', ');\n  ', ' ', ' → ', ' {\n\t', '/', '\n}\n']);
  }

  text(length: number): string {
    return this.#cut(this.#prose, length);
  }

  /** Returns text with the quotes, line ends and wide characters that make JSON slow to parse. */
  code(length: number): string {
    return this.#cut(this.#code, length);
  }

  #cut(pool: string, length: number): string {
    const start = pool.indexOf(' ', this.random.below(pool.length - length - 200)) + 1;
    return pool.slice(start, pool.indexOf(' ', start + length));
  }
}

/** Returns a different word for each number. */
export function madeUpWord(n: number): string {
  const syllable = SYLLABLES[n % SYLLABLES.length] ?? '';
  return syllable + (n < SYLLABLES.length ? 'n' : madeUpWord(Math.floor(n / SYLLABLES.length) - 1));
}
