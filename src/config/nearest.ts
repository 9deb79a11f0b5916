import { distance } from 'fastest-levenshtein';

/** Up to three words that `typed` may have meant, the likeliest first. */
export function nearest(typed: string, words: string[]): string[] {
  const wanted = typed.toLowerCase();
  const maxEdits = wanted.length < 4 ? 1 : 2;
  return words
    .map((word) => ({ word, edits: distance(wanted, word.toLowerCase()) }))
    .filter(({ word, edits }) => edits <= maxEdits || (wanted.length > 2 && word.toLowerCase().includes(wanted)))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, 3)
    .map(({ word }) => word);
}
