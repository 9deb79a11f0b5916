import type { Span } from './spans.ts';

/** Some words of a text. The key ignores letter case, spacing and punctuation, and so markup and line wrapping. */
export interface Keyed extends Span {
  key: number;
  /** The number of letters and digits. A Chinese, Japanese or Korean character counts twice. */
  size: number;
}

/** Shorter sentences, such as "Done." and "Run the tests.", are anyone's. */
const SHORTEST = 14;
/** A path or a URL on a line of its own is no sentence. Some scripts put no spaces between words. */
const SEVERAL_WORDS =
  /\s\S+\s+\S|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const MOST_CLAUSES = 12;
const SENTENCE_END = /[.!?؟۔।]["'”’*_`)]*\s|[。！？\n]/g;
const CLAUSE_END =
  /[.!?؟۔।,;،)\]-][*_`]*\s|\\n|(?<![\p{L}\p{N}])['’]|['’](?![\p{L}\p{N}])|[。！？，；：、:\n"“”„‘«»「」『』<>|([\]—–]/gu;
const LETTER = /[\p{L}\p{N}\p{M}]/u;
const FIRST_DENSE_CHARACTER = 0x2e80;

/** Caches each UTF-16 unit in lower case. 1 stands for one that is no letter or digit, and 0 for one not met yet. */
const folded = new Uint16Array(2 ** 16);

/** The sentences and lines of a text. One that is too short to tell is joined to each of its neighbours. */
export function sentenceKeys(text: string): Keyed[] {
  const isTelling = ({ size, start, end }: Keyed): boolean =>
    size >= SHORTEST && SEVERAL_WORDS.test(text.slice(start, end));
  const found: Keyed[] = [];
  let previous: Keyed | undefined;
  let start = 0;
  for (const end of endsOf(text, SENTENCE_END)) {
    const sentence = new RunningKey(text, start).upTo(end);
    start = end;
    if (sentence.size === 0) continue;
    if (previous && isTelling(previous) !== isTelling(sentence))
      found.push(new RunningKey(text, previous.start).upTo(end));
    if (isTelling(sentence)) found.push(sentence);
    previous = sentence;
  }
  return found;
}

/** Every run of clauses that could be someone else's sentence, as in `You said: "…", but`. Ordered by their starts. */
export function* clauseKeys(text: string): Generator<Keyed> {
  const ends = endsOf(text, CLAUSE_END);
  for (let i = 0; i < ends.length; i++) {
    const running = new RunningKey(text, ends[i - 1] ?? 0);
    for (let next = i, clauses = 0, size = 0; next < ends.length && clauses < MOST_CLAUSES; next++) {
      const run = running.upTo(ends[next] as number);
      if (run.size === 0) break;
      if (run.size === size) continue;
      size = run.size;
      clauses++;
      if (size >= SHORTEST) yield run;
    }
  }
}

function endsOf(text: string, mark: RegExp): number[] {
  const ends: number[] = [];
  for (mark.lastIndex = 0; mark.test(text); ) ends.push(mark.lastIndex);
  ends.push(text.length);
  return ends;
}

/** A 52-bit hash that can be read as it grows. A digest of every run of clauses would take longer than reading the log. */
class RunningKey {
  readonly #text: string;
  #at: number;
  #start = -1;
  #end = 0;
  #size = 0;
  #high = 0x811c9dc5 | 0;
  #low = 0;

  constructor(text: string, from: number) {
    this.#text = text;
    this.#at = from;
  }

  upTo(end: number): Keyed {
    const text = this.#text;
    let high = this.#high;
    let low = this.#low;
    for (let at = this.#at; at < end; at++) {
      const unit = text.charCodeAt(at);
      let letter = folded[unit] || fold(unit);
      // In text that was pasted as JSON, `\n` is a line break.
      if (unit === 0x6e && text.charCodeAt(at - 1) === 0x5c) continue;
      // 1.5 is not 15, and -5 is not 5.
      if (letter === 1 && unit >= 0x2b && unit <= 0x2e && isDigit(text.charCodeAt(at + 1))) letter = unit;
      if (letter === 1) continue;
      high = Math.imul(high ^ letter, 0x01000193);
      low = Math.imul(low + letter, 0x5bd1e995) ^ (low >>> 15);
      if (this.#start === -1) this.#start = at;
      this.#end = at + 1;
      this.#size += letter < FIRST_DENSE_CHARACTER ? 1 : 2;
    }
    this.#at = end;
    this.#high = high;
    this.#low = low;
    return { start: this.#start, end: this.#end, size: this.#size, key: (high >>> 0) * 2 ** 20 + (low >>> 12) };
  }
}

function fold(unit: number): number {
  const character = String.fromCharCode(unit);
  folded[unit] = LETTER.test(character) ? character.toLowerCase().charCodeAt(0) : 1;
  return folded[unit] as number;
}

function isDigit(unit: number): boolean {
  return unit >= 0x30 && unit <= 0x39;
}
