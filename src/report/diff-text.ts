import type { FileDiff } from '../state/runs.ts';
import { difference } from '../text/spans.ts';
import { clip, count } from '../text/wording.ts';
import { type Paint, safe } from './terminal.ts';

/** The limits of a brief diff. `bulk` applies to a long run of lines that are only added or only removed. */
const BRIEF = { files: 3, lines: 8, bulk: 3, chars: 140, margin: 50 };
/** A removed and an added line that share this many leading characters are shown as one edited line. */
const SAME_START = 30;

/**
 * A change's diffs. Brief ones leave out unchanged lines, the bulk of a long move, and the far ends of long lines.
 * `named` is the file that the reader has just been told of.
 */
export function diffLines(
  diffs: FileDiff[],
  paint: Paint,
  { brief, named }: { brief: boolean; named: string },
): { lines: string[]; cut: boolean } {
  const shown = brief && diffs.length > BRIEF.files + 1 ? diffs.slice(0, BRIEF.files) : diffs;
  let cut = shown.length < diffs.length;
  const lines = shown.flatMap((diff) => {
    const { path, kind, hunks } = brief ? withoutFrontmatter(diff) : diff;
    const all = hunks.flatMap((hunk, i) => [
      ...(i > 0 && !brief ? [paint.dim('  ⋮')] : []),
      ...hunkLines(hunk.lines, paint, brief),
    ]);
    const isBulk = hunks.every((hunk) => pairs(hunk.lines).size === 0) && all.length > 2 * BRIEF.lines;
    const kept = brief && all.length > BRIEF.lines + 2 ? all.slice(0, isBulk ? BRIEF.bulk : BRIEF.lines) : all;
    cut ||= kept.length < all.length;
    const more = kept.length < all.length ? [paint.dim(`… ${count(all.length - kept.length, 'more line')}`)] : [];
    if (diffs.length === 1 && path === named && kind === 'changed') return [...kept, ...more];
    return [
      paint.dim(safe(path) + (kind === 'changed' ? '' : ` (${kind})`)),
      ...[...kept, ...more].map((line) => `  ${line}`),
    ];
  });
  if (shown.length < diffs.length) lines.push(paint.dim(`… and ${count(diffs.length - shown.length, 'more file')}`));
  return { lines, cut };
}

/** Skips the frontmatter of a created or deleted file, since the body tells the reader more. */
function withoutFrontmatter(diff: FileDiff): FileDiff {
  const lines = diff.hunks[0]?.lines ?? [];
  const [first, second] = lines.flatMap((line, i) => (line.slice(1).trim() === '---' ? i : []));
  if (diff.kind === 'changed' || first !== 0 || second === undefined) return diff;
  return { ...diff, hunks: [{ line: second + 2, lines: lines.slice(second + 1) }] };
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

/** Maps each removed line to its replacement and back. Lines pair up if the counts match or they start alike. */
export function pairs(lines: string[]): Map<number, number> {
  const partners = new Map<number, number>();
  for (const { 1: removed = '', 2: added = '', index } of lines
    .map((line) => line.charAt(0))
    .join('')
    .matchAll(/(-+)(\+*)/g)) {
    for (let i = index; i < index + Math.min(removed.length, added.length); i++) {
      const j = i + removed.length;
      const startAlike = lines[i]?.slice(1, SAME_START + 1) === lines[j]?.slice(1, SAME_START + 1);
      if (removed.length === added.length || startAlike) partners.set(i, j).set(j, i);
    }
  }
  return partners;
}
