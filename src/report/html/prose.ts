import { scanLinks } from '../../memory/links.ts';

/** A link that leaves the memory, or one that the end of a clipped text has cut short. */
const OTHER_LINK = /!?\[([^[\]]*)\](?:\((?:[^()]|\([^()]*\))*(?:\)|…$)|…$)|\[\[?(?:[^[\]|]*\|)?([^[\]]*)\]?…$/g;

/** A description as a person reads it: each link is its label, and bold text has no asterisks. */
export function withoutMarkup(text: string): string {
  return scanLinks(text)
    .reduceRight(
      (rest, { start, end, label, target }) => rest.slice(0, start) + (label || target) + rest.slice(end),
      text,
    )
    .replace(OTHER_LINK, (whole, label, cut) => `${label ?? cut}${whole.endsWith('…') ? '…' : ''}`)
    .replace(/\*\*(?=\S)(.+?)(?:\*\*|(?<=…)$)/g, '$1');
}
