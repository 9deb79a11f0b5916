import type { FileDiff } from '../store/runs.ts';
import { difference } from '../text/spans.ts';
import { clip, count } from '../text/wording.ts';
import { type Paint, safe } from './terminal.ts';

/** What a brief diff shows. */
const BRIEF = { files: 3, lines: 8, chars: 140, margin: 50 };

/** A change's diffs. Brief ones leave out unchanged lines, the bulk of a long move, and the far ends of long lines. */
export function diffLines(diffs: FileDiff[], paint: Paint, brief: boolean): { lines: string[]; cut: boolean } {
  const shown = brief && diffs.length > BRIEF.files + 1 ? diffs.slice(0, BRIEF.files) : diffs;
  let cut = shown.length < diffs.length;
  const lines = shown.flatMap(({ path, kind, hunks }) => {
    const all = hunks.flatMap((hunk, i) => [
      ...(i > 0 && !brief ? [paint.dim('  ⋮')] : []),
      ...hunkLines(hunk.lines, paint, brief),
    ]);
    const kept = brief && all.length > BRIEF.lines + 2 ? all.slice(0, BRIEF.lines) : all;
    cut ||= kept.length < all.length;
    const more = kept.length < all.length ? [paint.dim(`… ${count(all.length - kept.length, 'more line')}`)] : [];
    return [
      paint.dim(safe(path) + (kind === 'changed' ? '' : ` (${kind})`)),
      ...[...kept, ...more].map((line) => `  ${line}`),
    ];
  });
  if (shown.length < diffs.length) lines.push(paint.dim(`… and ${count(diffs.length - shown.length, 'more file')}`));
  return { lines, cut };
}

function hunkLines(lines: string[], paint: Paint, brief: boolean): string[] {
  const partners = pairs(lines);
  return lines.flatMap((line, i) => {
    const [mark, text] = [line.charAt(0), line.slice(1)];
    if (brief && (mark === ' ' || text.trim() === '')) return [];
    if (mark === ' ') return paint.dim(`  ${safe(text)}`);
    const colour = mark === '+' ? paint.green : paint.red;
    const partner = lines[partners.get(i) ?? -1]?.slice(1);
    if (partner === undefined) return colour(`${mark} ${safe(brief ? clip(text, BRIEF.chars) : text)}`);
    const { start, end } = difference(text, partner);
    const [head, changed, tail] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
    const isLong = brief && Math.max(text.length, partner.length) > BRIEF.chars;
    const lead = isLong && head.length > BRIEF.margin ? `…${head.slice(-BRIEF.margin).toWellFormed()}` : head;
    const rest = isLong ? clip(tail, BRIEF.margin) : tail;
    return colour(
      `${mark} ${safe(lead)}${paint.bold(safe(isLong ? clip(changed, 2 * BRIEF.chars) : changed))}${safe(rest)}`,
    );
  });
}

/** Where some lines give way to as many new ones, each is taken to replace its counterpart. Both ways, by position. */
export function pairs(lines: string[]): Map<number, number> {
  const partners = new Map<number, number>();
  for (const { 1: removed = '', 2: added = '', index } of lines
    .map((line) => line.charAt(0))
    .join('')
    .matchAll(/(-+)(\+*)/g)) {
    for (let i = index; removed.length === added.length && i < index + removed.length; i++) {
      partners.set(i, i + removed.length).set(i + removed.length, i);
    }
  }
  return partners;
}
