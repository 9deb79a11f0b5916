import type { Staleness } from '../actions/staleness.ts';
import { isOver } from '../memory/index/budget.ts';
import { isInQuestion, type NoteStatus } from '../staleness/status.ts';
import type { Change, Read } from '../state/runs.ts';
import { STATUSES } from '../state/statuses.ts';
import type { Summary } from '../state/summary.ts';
import { count, shellWord, size, usd } from '../text/wording.ts';
import { indexRow, transcriptsRow } from './summary-rows.ts';
import { joined, minute, number } from './terminal.ts';

/** A row of unescaped text. Each output format escapes it in its own way. */
export type Fact = [label: string, text: string];
export type NextStep = [what: string, command: string];

const TREND_DREAMS = 7;

/** The whole report in a sentence or two. */
export function verdict({ notes, statuses, misled }: Pick<Summary, 'notes' | 'statuses' | 'misled'>): string {
  const { contradicted, doubtful, expired, stale, fresh } = statuses;
  const troubles = joined([
    contradicted > 0 && `${contradicted} wrong`,
    doubtful > 0 && `${doubtful} in doubt`,
    expired > 0 && `${expired} expired`,
    stale > 0 && `${stale} stale`,
  ]);
  const calm = fresh > 0 ? 'none known to be wrong or stale' : 'none verified yet, so whether they hold is unknown';
  const state = notes === 0 && !troubles ? 'No notes.' : `${count(notes, 'note')}: ${troubles || calm}.`;
  return misled > 0 ? `${state} ${count(misled, 'session was', 'sessions were')} misled.` : state;
}

export function statusTally(statuses: Summary['statuses']): string {
  return joined(STATUSES.map((status) => statuses[status] > 0 && `${number(statuses[status])} ${status}`));
}

/** The notes, led by the index and its pages when those may be wrong. */
export function listed({ notes, index, pages }: Staleness): NoteStatus[] {
  return [...[...(index ? [index] : []), ...pages].filter(isInQuestion), ...notes];
}

/** Corrections, held or applied, whose note some session read while it was wrong. The widest harm comes first. */
export function harmful({ held, corrected }: Staleness): (Change & { misled: Read[]; outcome: string })[] {
  return [
    ...held.map((change) => ({ ...change, outcome: 'still wrong' })),
    ...corrected.map((change) => ({ ...change, outcome: `corrected on ${change.time.slice(0, 10)}` })),
  ]
    .flatMap(({ misled, ...change }) => (misled?.length ? { ...change, misled } : []))
    .sort((a, b) => b.misled.length - a.misled.length);
}

export function usage({ reads, lastRead }: NoteStatus): string {
  return reads === 0
    ? 'no logged read'
    : joined([count(reads, 'read'), lastRead && `last on ${lastRead.slice(0, 10)}`]);
}

export function facts(report: Staleness): Fact[] {
  const { summary, index, transcripts, usageUnknown, deadLinks, spend, trend } = report;
  const { files, from, to, failed } = transcripts;
  const coverage = joined([
    files > 0 ? transcriptsRow(transcripts) : 'none found',
    failed.length > 0 && `${count(failed.length, 'range')} failed`,
    from && to && `from ${from.slice(0, 10)} to ${to.slice(0, 10)}`,
  ]);
  const rows: Fact[] = [
    ['Statuses', statusTally(summary.statuses)],
    ['Unused', usageUnknown && summary.notes > 0 ? `unknown: ${usageUnknown}` : ''],
    ['Index', index ? `${indexRow(index)}; ${index.reads > 0 ? usage(index) : 'no read by a tool'}` : 'none'],
    ['Dead links', deadLinks.length > 0 ? String(deadLinks.length) : 'none'],
    ['Transcripts', coverage],
    ['Spend', `${usd(spend.last30Days)} in the last 30 days, ${usd(spend.total)} in all`],
    ['Last dream', summary.lastDream ? minute(summary.lastDream) : 'none yet'],
    ['Trend', trend.length > 1 ? trendRow(trend.slice(-TREND_DREAMS)) : ''],
  ];
  return rows.filter(([, text]) => text);
}

function trendRow(points: Staleness['trend']): string {
  const series = (key: 'corrections' | 'held' | 'deadLinks'): string => points.map((point) => point[key]).join(' ');
  return `over ${points.length} dreams: corrections ${series('corrections')}; held ${series('held')}; dead links ${series('deadLinks')}`;
}

/** What needs a person, most urgent first. `sources` are the --transcripts options that the report was given. */
export function steps(report: Staleness, target: string, sources: string): NextStep[] {
  const dream = `memdream run ${target}${sources}`;
  const { held, transcripts, deadLinks, index, summary } = report;
  const { expiring, waiting, failed, files } = transcripts;
  const unsure = listed(report).filter(({ status }) => ['doubtful', 'expired', 'stale'].includes(status));
  const soonest = Math.min(...expiring.map(({ daysLeft }) => daysLeft));
  const deletion = soonest === 0 ? 'any day now' : `within ${count(soonest, 'day')}`;
  const named = (rule: string): number => report.problems.filter((problem) => problem.rule === rule).length;
  const [parked, unscreened] = [named('held-waiting'), named('not-screened')];
  const all: (NextStep | false | null | undefined)[] = [
    held.length > 0 && [`Decide on ${count(held.length, 'held change')}`, `memdream review ${target}`],
    parked > 0 && [`Restore the note of ${count(parked, 'held change')}, or reject`, `memdream review ${target}`],
    unscreened > 0 && [`Check ${count(unscreened, 'note')} that screening missed`, `${dream} --full`],
    expiring.length > 0
      ? [`Read ${count(expiring.length, 'log')} that Claude Code may delete ${deletion}`, dream]
      : waiting > 0 && [`Check the notes against ${size(waiting)} of unread transcripts`, dream],
    failed.length > 0 && [`Read ${count(failed.length, 'failed range')} again`, `${dream} --full`],
    index !== null && isOver(index) && ['Fit the index, whose end does not load', `memdream run ${target} --offline`],
    unsure[0] && [
      `Confirm, edit or delete ${count(unsure.length, 'note')}`,
      `memdream why ${target} ${shellWord(unsure[0].path.replace(/^-/, './-'))}${sources}`,
    ],
    report.rules.length > 0 && [
      `Look at ${count(report.rules.length, 'finding')} about the rules`,
      `memdream check ${target}`,
    ],
    deadLinks.length > 0 && [`Look at ${count(deadLinks.length, 'dead link')}`, `memdream check ${target}`],
    files === 0 &&
      summary.notes > 0 &&
      !transcripts.from && [
        'Name the transcripts, to see reads and dates',
        `memdream report ${target} --transcripts PATH`,
      ],
  ];
  return all.filter((step): step is NextStep => Boolean(step));
}
