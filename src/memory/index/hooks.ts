import { once } from '../../text/once.ts';
import { scanLinks } from '../links.ts';

const CLAUSE_END = /[.;:,!?](?= )| [—–(]|[\u3001\u3002\uff0c\uff1b\uff1a\uff01\uff1f\uff08]|——/gu;
const segmenter = once(() => new Intl.Segmenter('und', { granularity: 'word' }));
const DANGLING = /[\s\p{Pd}\p{Ps}\p{Pi},;:.+=/&→\u3001\u3002\uff0c\uff1b\uff1a]+$/u;

/** Makes text safe to copy into the index: links become their labels, and unclosed markup is disarmed. */
export function asProse(text: string): string {
  const unlinked = scanLinks(text).reduceRight(
    (rest, link) => rest.slice(0, link.start) + link.label + rest.slice(link.end),
    text,
  );
  return balanced(unlinked.replaceAll('<!--', '<!‐‐'));
}

/** The start of a text, up to the last clause that ends within `length` characters, or else the last whole word. */
export function cutTo(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length + 2);
  const clauses = Array.from(start.matchAll(CLAUSE_END), ({ index }) => index);
  const spaces = Array.from(start.matchAll(/ /g), ({ index }) => index);
  const words = Array.from(segmenter().segment(start), ({ index }) => index);
  const isInRange = (end: number): boolean => end >= length / 2 && end <= length;
  const isClean = (end: number): boolean =>
    isInRange(end) && !/[(\uff08][^)\uff09]*$/.test(text.slice(0, end)) && !inCode(end);
  const inCode = (end: number): boolean => text.slice(0, end).split('`').length % 2 === 0;
  const end =
    [...words, ...spaces, ...clauses].findLast(isClean) ?? [...words, ...spaces].findLast(isInRange) ?? length;
  const cut = text.slice(0, end).replace(/[\ud800-\udbff]$/, '');
  return balanced(cut.replace(/^\*(?=[^*]*$)/, '')).replace(DANGLING, '');
}

export function balanced(text: string): string {
  return ['`', '**'].reduce(
    (rest, mark) => (rest.split(mark).length % 2 === 0 ? rest.replaceAll(mark, '') : rest),
    text,
  );
}
