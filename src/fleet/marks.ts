import { isOver } from '../memory/index/budget.ts';
import { atLeast } from '../state/statuses.ts';
import type { Summary } from '../state/summary.ts';
import { compareText } from '../text/lists.ts';
import type { FleetRow } from './summaries.ts';

type Facts = Omit<FleetRow, 'marks'>;

const inQuestion = (summary: Summary | undefined): boolean =>
  summary !== undefined && atLeast('doubtful', summary.statuses) > 0;

/** The reasons to look at a namespace, the most pressing first. */
const TESTS = {
  failed: ({ error }) => Boolean(error),
  overdue: ({ trouble }) => trouble?.state === 'overdue',
  expiring: ({ summary }) => Boolean(summary?.expiringLogs),
  held: ({ summary }) => Boolean(summary?.held),
  questioned: ({ summary }) => inQuestion(summary),
  partial: ({ trouble }) => trouble?.state === 'partial',
  problems: ({ summary }) => Boolean(summary?.problems || (summary?.index && isOver(summary.index))),
  paused: ({ paused }) => Boolean(paused),
  behind: ({ trouble }) => trouble?.state === 'behind',
} satisfies Record<string, (row: Facts) => boolean>;

export type Mark = keyof typeof TESTS;
export const MARKS = Object.keys(TESTS) as Mark[];

export function marksOf(row: Facts): Mark[] {
  return MARKS.filter((mark) => TESTS[mark](row));
}

/** Counts the namespaces that have each mark. */
export function countMarks(rows: FleetRow[]): Record<Mark, number> {
  const counts = Object.fromEntries(MARKS.map((mark) => [mark, 0])) as Record<Mark, number>;
  for (const { marks } of rows) for (const mark of marks) counts[mark]++;
  return counts;
}

/** Sorts by the most pressing mark, then by risk. A refusal goes first, because it stops the other namespaces too. */
export function sortedByNeed(rows: FleetRow[]): FleetRow[] {
  const ranked = rows.map((row) => {
    const [first] = row.marks;
    const isRefused = first === 'failed' && row.attempt?.halt?.kind === 'refused';
    const need = isRefused ? -1 : first ? MARKS.indexOf(first) : MARKS.length;
    return { row, rank: 2 * need - Number(inQuestion(row.summary)), risk: row.summary?.risk ?? 0 };
  });
  ranked.sort((a, b) => a.rank - b.rank || b.risk - a.risk || compareText(a.row.name, b.row.name));
  return ranked.map(({ row }) => row);
}
