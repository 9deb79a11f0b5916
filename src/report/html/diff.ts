import { diffWordsWithSpace } from 'diff';
import type { FileDiff } from '../../state/runs.ts';
import { count } from '../../text/wording.ts';
import { pairs } from '../diff-text.ts';
import { type Content, type Html, html } from './markup.ts';

/** A longer diff starts collapsed. */
const OPEN_LINES = 24;
/** Past this many changed words a line is a rewrite, and marking them would be slow. */
const LONGEST_SEARCH = 120;

export function diffView({ path, kind, hunks }: FileDiff, mayOpen: boolean, openLines = OPEN_LINES): Html {
  const length = hunks.reduce((sum, { lines }) => sum + lines.length, 0);
  const { line = 1, lines: [first] = [] } = hunks[0] ?? {};
  // A blank line at the edge of a hunk is not shown.
  const remark = kind === 'changed' ? `line ${first?.trim() === '' ? line + 1 : line}` : kind;
  const isOpen = mayOpen && length <= openLines;
  return html`<details class="diff" ${isOpen && 'open'}><summary><bdi>${path}</bdi> <span class="muted">${remark}${!isOpen && `, ${count(length, 'line')}`}</span></summary>${hunks.map(
    ({ lines }) => html`<div class="hunk">${hunkView(lines)}</div>`,
  )}</details>`;
}

function hunkView(lines: string[]): Content[] {
  const partners = pairs(lines);
  return lines.map((line, i) => {
    const [text, partner] = [line.slice(1), lines[partners.get(i) ?? -1]?.slice(1)];
    if (line.startsWith('+')) return html`<ins>${marked(text, partner, 'added')}</ins>`;
    if (line.startsWith('-')) return html`<del>${marked(text, partner, 'removed')}</del>`;
    const isBlankEdge = text.trim() === '' && (i === 0 || i === lines.length - 1);
    return !isBlankEdge && html`<span>${text}</span>`;
  });
}

function marked(text: string, partner: string | undefined, side: 'added' | 'removed'): Content {
  if (partner === undefined) return text;
  const [before, after] = side === 'added' ? [partner, text] : [text, partner];
  const parts = diffWordsWithSpace(before, after, { maxEditLength: LONGEST_SEARCH });
  if (!parts) return text;
  const own = parts.filter((part) => part[side] || !(part.added || part.removed));
  // A space between two changed words is marked with them, so that a phrase reads as one.
  return own.map(({ value, [side]: isChanged }, i) =>
    isChanged || (value === ' ' && own[i - 1]?.[side] && own[i + 1]?.[side]) ? html`<mark>${value}</mark>` : value,
  );
}
