import type { Change } from '../state/runs.ts';
import { groupBy } from '../text/lists.ts';
import { count } from '../text/wording.ts';
import { type Paint, safe } from './terminal.ts';

const BRIEF_KINDS = 5;

/**
 * The statements that a fold leaves out, grouped when they differ only in numbers. The rarest come first, since a
 * lasting fact that was dropped by mistake is probably unique.
 */
export function leftOutRows({ leftOut = [] }: Change): { text: string; source: string }[] {
  const kinds = [...groupBy(leftOut, ({ text }) => text.replace(/\d+/g, '0')).values()].sort(
    (a, b) => a.length - b.length,
  );
  return kinds.flatMap((kind) =>
    Array.from(
      groupBy(kind, ({ text }) => text),
      ([text, [first, ...others]]) => ({
        text,
        source: `${first?.note}${others.length > 0 ? ` and ${count(others.length, 'other')}` : ''}`,
      }),
    ),
  );
}

export function leftOutLines(change: Change, paint: Paint, brief: boolean): string[] {
  const rows = leftOutRows(change);
  if (rows.length === 0) return [];
  const shown = brief ? rows.slice(0, BRIEF_KINDS) : rows;
  const lines = shown.map(({ text, source }) => `${paint.red(`- ${safe(text)}`)}  ${paint.dim(safe(source))}`);
  const more = shown.length < rows.length ? [paint.dim(`… and ${rows.length - shown.length} more`)] : [];
  return ['Left out:', ...lines, ...more];
}
