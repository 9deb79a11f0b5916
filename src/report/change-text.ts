import type { Problem } from '../problem.ts';
import type { Change, HeldChange } from '../store/runs.ts';
import { oneLine } from '../text/wording.ts';
import type { Quote } from '../verify/quotes.ts';
import { diffLines } from './diff-text.ts';
import { leftOutLines } from './left-out.ts';
import { minute, type Paint, safe, shortPath, type View } from './terminal.ts';

const TITLES: Record<string, string> = {
  contradiction: 'Correction',
  lesson: 'Lesson',
  duplicate: 'Merge',
  fold: 'Fold',
  hub: 'Hub',
  'stale-hub': 'Hub trimmed',
  'broken-link': 'Link repair',
  'dead-entry': 'Dead index entry',
  'missing-index': 'New index',
  'unreachable-note': 'New index entries',
  'index-over-budget': 'Index fitted',
  undo: 'Undo',
};

export function titleOf(change: Change): string {
  return TITLES[change.rule] ?? change.rule;
}

/** A change with its diff and the words that caused it. `stored`: it has an id that commands accept. */
export function changeLines(
  change: Change | HeldChange,
  { paint, target }: View,
  options: { brief: boolean; stored: boolean },
): string[] {
  const isHeld = 'reason' in change;
  const title = isHeld ? paint.yellow(`Held: ${titleOf(change).toLowerCase()}`) : paint.cyan(titleOf(change));
  const remarks = [options.stored && change.id, change.undoneBy !== undefined && `undone by run ${change.undoneBy}`]
    .filter(Boolean)
    .join(', ');
  // All that a folded note said is in a topic's diff, or is listed as left out.
  const diffs = change.diffs.filter(({ kind }) => !change.leftOut || kind !== 'deleted');
  const diff = diffLines(diffs, paint, { brief: options.brief, named: change.note });
  const body = [
    safe(change.message),
    ...leftOutLines(change, paint, options.brief),
    ...diff.lines,
    ...(diff.cut && options.stored && !isHeld ? [paint.dim(`All of it: memdream log ${target} ${change.id}`)] : []),
    ...change.evidence.flatMap((quote) => quoteLines(quote, paint)),
    ...(isHeld ? [paint.yellow(`Not applied: ${safe(change.reason)}.`)] : []),
  ];
  const heading = `${paint.bold(title)}  ${safe(change.note)}:${change.line}${remarks && paint.dim(`  (${remarks})`)}`;
  return [heading, ...body.map((line) => `  ${line}`)];
}

export function quoteLines({ text, speaker, time, file, line }: Quote, paint: Paint): string[] {
  return [
    `“${paint.italic(safe(oneLine(text)))}”`,
    paint.dim(`  ${speaker}, ${time ? minute(time) : 'date unknown'}, ${safe(shortPath(file))}:${line}`),
  ];
}

export function problemLine({ file, line, message }: Problem): string {
  return file === '.'
    ? safe(message)
    : `${safe(shortPath(file))}${line === undefined ? '' : `:${line}`}: ${safe(message)}`;
}
