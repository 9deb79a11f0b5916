const LETTER = /[\p{L}\p{N}\p{M}]/u;
const GAP = 0;
const BEYOND_ASCII = 1;

/** What each UTF-16 unit is: an ASCII letter or digit in lower case, a gap, or not yet known to be a gap. */
const kinds = new Uint8Array(2 ** 16).fill(BEYOND_ASCII).fill(GAP, 0, 0x80);
for (const letter of 'abcdefghijklmnopqrstuvwxyz0123456789') {
  kinds[letter.charCodeAt(0)] = letter.charCodeAt(0);
  kinds[letter.toUpperCase().charCodeAt(0)] = letter.charCodeAt(0);
}
/** The text that is being searched. An array is read several times faster than a string. */
const units = new Uint16Array(2 ** 15);
const unitBytes = Buffer.from(units.buffer);

/** A slot of the table holds a word's hash, the start and end of its letters, and the index of its value. */
const SLOT = 4;

/**
 * Looks up the words of a text without making a string of each, which is most of the cost of ranking a tool result.
 * It is an open-addressed hash table in flat arrays, which fit in the processor's cache.
 */
export class WordTable<T> {
  readonly #values: T[];
  readonly #letters: Uint16Array;
  readonly #slots: Int32Array;
  /** The search in which each value was last found. */
  readonly #foundIn: Int32Array;
  #searches = 0;

  /** The words must be in lower case. */
  constructor(words: Map<string, T>) {
    this.#values = [...new Set(words.values())];
    this.#foundIn = new Int32Array(this.#values.length);
    this.#slots = new Int32Array(SLOT * 2 ** Math.ceil(Math.log2(2 * words.size + 1)));
    this.#letters = new Uint16Array([...words.keys()].reduce((sum, word) => sum + word.length, 0));
    const indexes = new Map(this.#values.map((value, index) => [value, index]));
    const mask = this.#slots.length - SLOT;
    let end = 0;
    for (const [word, value] of words) {
      let hash = 0;
      for (let at = 0; at < word.length; at++) {
        this.#letters[end++] = word.charCodeAt(at);
        hash = mixed(hash, word.charCodeAt(at));
      }
      let slot = (hash >>> 8) & mask;
      while (this.#slots[slot + 2]) slot = (slot + SLOT) & mask;
      this.#slots.set([hash, end - word.length, end, indexes.get(value) as number], slot);
    }
  }

  /** The values of a text's words, once each and in order. Gives up on a very long text, or a word beyond ASCII. */
  find(text: string): T[] | undefined {
    if (text.length >= units.length) return undefined;
    const values: T[] = [];
    const search = ++this.#searches;
    const end = unitBytes.write(text, 'utf16le') / 2;
    units[end] = 0;
    for (let at = 0; at < end; at++) {
      const start = at;
      let hash = 0;
      let kind = kinds[units[at] as number] as number;
      for (; kind > BEYOND_ASCII; kind = kinds[units[++at] as number] as number) hash = mixed(hash, kind);
      if (kind !== GAP && !isGap(text, at)) return undefined;
      const index = at > start ? this.#indexOf(start, at, hash) : -1;
      if (index < 0 || this.#foundIn[index] === search) continue;
      this.#foundIn[index] = search;
      values.push(this.#values[index] as T);
    }
    return values;
  }

  #indexOf(start: number, end: number, hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - SLOT;
    for (let slot = (hash >>> 8) & mask; slots[slot + 2] !== 0; slot = (slot + SLOT) & mask) {
      if (slots[slot] !== hash) continue;
      let at = start;
      let letter = slots[slot + 1] as number;
      for (; at < end && kinds[units[at] as number] === this.#letters[letter]; at++) letter++;
      if (at === end && letter === slots[slot + 2]) return slots[slot + 3] as number;
    }
    return -1;
  }
}

function mixed(hash: number, unit: number): number {
  return Math.imul(hash ^ unit, 0x9e3779b1);
}

/** The first of two units is not cached, because the second decides whether they are a letter or, say, an emoji. */
function isGap(text: string, at: number): boolean {
  const character = String.fromCodePoint(text.codePointAt(at) as number);
  if (LETTER.test(character)) return false;
  if (text.charCodeAt(at) >> 10 !== 0x36) kinds[text.charCodeAt(at)] = GAP;
  return true;
}
