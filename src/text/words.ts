import { once } from './once.ts';
import { terms } from './terms.ts';

/** In these scripts, two characters say as much as a long word does in an alphabet. */
const DENSE_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
/** These scripts omit vowels, and join articles and prepositions to the front of a word. */
const ABJAD = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const SHORTEST_STEM = 4;
const LONGEST_STEM = 6;
const segmenter = once(() => new Intl.Segmenter('en', { granularity: 'word' }));

export function countWords(text: string): number {
  return Array.from(segmenter().segment(text)).filter((part) => part.isWordLike).length;
}

/** The numbers of a text, and its terms of at least this many letters. Short words are mostly grammar. */
export function keyWords(text: string, shortest: number): string[] {
  const letters = (word: string): number => word.length * (DENSE_SCRIPT.test(word) ? 2 : 1) + Number(ABJAD.test(word));
  return [...new Set(terms(folded(text)))].filter((word) => /\p{N}/u.test(word) || letters(word) >= shortest);
}

/** Returns a test for whether the texts use a word, in any inflection. A number must match exactly. */
export function usedIn(texts: string[]): (word: string) => boolean {
  const text = folded(texts.join('\n'));
  const words = new Set(terms(text));
  const all = [...words];
  return (word) => {
    if (words.has(word)) return true;
    if (UNSPACED_SCRIPT.test(word)) return text.includes(word);
    return !/\p{N}/u.test(word) && all.some((other) => isInflection(word, other));
  };
}

function isInflection(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  if (ABJAD.test(short)) return short.length >= 3 && long.includes(short);
  const stem = short.slice(0, Math.min(LONGEST_STEM, Math.max(SHORTEST_STEM, short.length - 2)));
  return stem.length >= SHORTEST_STEM && long.startsWith(stem);
}

/** Drops accents and vowel points, and separates digits from the unspaced text around them. */
function folded(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g, '')
    .normalize('NFC')
    .replace(/(?<=\P{ASCII})(?=\d)|(?<=\d)(?=\P{ASCII})/gu, ' ');
}
