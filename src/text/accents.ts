/** Letters whose stroke is no separate mark in Unicode. */
const STROKED: Record<string, string> = { ø: 'o', Ø: 'O', ł: 'l', Ł: 'L', đ: 'd', Đ: 'D', ı: 'i' };
/** In other scripts, such as Japanese, a mark makes another letter. */
const MARKED = /[\u00c0-\u024f\u0386-\u03ce\u0401\u0451\u1e00-\u1fff]/g;

/** Takes the accents off Latin and Greek letters, and Russian ё. Offsets stay the same, if the text is in NFC. */
export function withoutAccents(text: string): string {
  return text.replace(MARKED, (letter) => STROKED[letter] ?? letter.normalize('NFD').charAt(0));
}
