import { countMarks } from '../fleet/marks.ts';
import type { FleetReport, FleetRow } from '../fleet/summaries.ts';
import { isOver } from '../memory/index/budget.ts';
import { atLeast, STATUSES } from '../state/statuses.ts';
import { count, size, usd } from '../text/wording.ts';
import { marksText } from './mark-labels.ts';
import { tableSection } from './markdown.ts';
import { countOtherFindings, type Fact, type NextStep, statusTally, verdict } from './staleness-facts.ts';
import { columns, joined, minute, type Paint, paragraphs, safe } from './terminal.ts';

const MAX_ROWS = 15;
const TREND_NIGHTS = 7;

/** What to type after a command to reach a namespace. */
type TargetOf = (name: string) => string;

/** Lists the namespaces that need attention, in order of need, and only counts the rest. */
export function fleetText(report: FleetReport, targetOf: TargetOf, paint: Paint): string {
  const ailing = report.namespaces.filter(troubles);
  const [more, well] = [ailing.length - MAX_ROWS, report.namespaces.length - ailing.length];
  const rows = ailing.slice(0, MAX_ROWS).map((row): Fact => [row.name, troubles(row)]);
  const next = fleetSteps(report, targetOf);
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  return paragraphs(
    report.notices.map(({ level, message }) => (level === 'error' ? paint.red : paint.yellow)(safe(message))),
    [paint.bold(fleetVerdict(report))],
    indented([
      ...columns(rows, paint.cyan),
      ...(more > 0 ? [paint.dim(`… and ${more} more; --format markdown lists all`)] : []),
      ...(well > 0 && ailing.length > 0 ? [paint.dim(`${well} more with nothing known to be wrong`)] : []),
    ]),
    [paint.bold('Health'), ...indented(columns(fleetFacts(report), paint.dim))],
    next.length > 0 ? [paint.bold('Needs you'), ...indented(columns(next))] : [],
    next.length + report.notices.length === 0 ? [paint.green('Nothing needs you.')] : [],
  );
}

export function fleetMarkdown(report: FleetReport, targetOf: TargetOf): string {
  return paragraphs(
    ['# Memory report: all namespaces'],
    [`**${fleetVerdict(report)}** As of ${minute(report.time)}.`],
    tableSection(
      'The fleet',
      ['Level', 'Notice'],
      report.notices.map(({ level, message }) => [level, message]),
    ),
    tableSection('Needs you', ['What', 'Command'], fleetSteps(report, targetOf)),
    tableSection('Health', ['Measure', 'Value'], fleetFacts(report)),
    tableSection(
      'Namespaces',
      ['Namespace', 'Attention', ...STATUSES, 'Spend in 30 days', 'Last dream'],
      report.namespaces.map((row) => [
        row.name,
        troubles(row),
        ...STATUSES.map((status) => row.summary?.statuses[status] ?? ''),
        row.summary ? usd(row.summary.spend) : '',
        row.summary?.lastDream?.slice(0, 10) ?? '',
      ]),
    ),
  );
}

function fleetVerdict({ namespaces, totals }: FleetReport): string {
  const failed = totals.errors > 0 ? `, ${totals.errors} with an error` : '';
  return `${count(namespaces.length, 'namespace')}${failed}. ${verdict(totals)}`;
}

function troubles({ summary, error, trouble, paused }: Partial<FleetRow>): string {
  if (!summary) return error ? `could not be read: ${error}` : '';
  const { statuses, misled, held, index, deadLinks, expiringLogs, problems } = summary;
  return joined([
    statusTally({ ...statuses, unused: 0, unverified: 0, fresh: 0 }),
    misled > 0 && `${count(misled, 'session')} misled`,
    held > 0 && `${held} held`,
    index && isOver(index) && 'index over budget',
    countOtherFindings(summary) > 0 && count(countOtherFindings(summary), 'finding'),
    deadLinks > 0 && count(deadLinks, 'dead link'),
    expiringLogs > 0 && `${count(expiringLogs, 'unread log')} close to deletion`,
    problems > 0 && count(problems, 'problem'),
    paused && 'paused',
    trouble && !error && (trouble.state === 'behind' ? 'behind' : `${trouble.state}: ${trouble.reason}`),
    error && `its last dream failed: ${error}`,
  ]);
}

function fleetFacts({ namespaces, totals, nights }: FleetReport): Fact[] {
  const recent = nights.slice(-TREND_NIGHTS);
  const rows: Fact[] = [
    ['Namespaces', marksText(countMarks(namespaces))],
    ['Statuses', statusTally(totals.statuses)],
    ['Findings', countOtherFindings(totals) > 0 ? String(countOtherFindings(totals)) : ''],
    ['Dead links', totals.deadLinks > 0 ? String(totals.deadLinks) : 'none'],
    ['Transcripts', totals.waitingBytes > 0 ? `${size(totals.waitingBytes)} not read yet` : 'nothing waits'],
    ['Spend', `${usd(totals.spend)} in the last 30 days`],
    ['Nights', recent.map(({ day, cost }) => `${day.slice(5)} ${usd(cost)}`).join(', ')],
  ];
  return rows.filter(([, text]) => text);
}

function fleetSteps({ namespaces, totals }: FleetReport, targetOf: TargetOf): NextStep[] {
  const waiting = namespaces.filter(({ summary }) => summary?.held || summary?.statuses.doubtful);
  const [held, doubts] = [totals.held, totals.statuses.doubtful];
  const toDecide = joined([held > 0 && count(held, 'held change'), doubts > 0 && count(doubts, 'doubt')], ' and ');
  const missing = namespaces.filter((row) => row.missing);
  const failed = namespaces.find((row) => row.error && !row.missing);
  const [riskiest] = namespaces
    .filter(({ summary }) => summary && atLeast('stale', summary.statuses) > 0)
    .sort((a, b) => (b.summary?.risk ?? 0) - (a.summary?.risk ?? 0));
  const finding = namespaces.filter(({ summary }) => summary && countOtherFindings(summary) > 0);
  const worst = riskiest ?? namespaces.find(({ summary, error }) => !error && troubles({ summary }));
  const all: (NextStep | false | undefined)[] = [
    failed && [
      `Repair ${count(totals.errors - missing.length, 'namespace')} with an error`,
      `memdream ${failed.summary ? 'run' : 'report'} ${targetOf(failed.name)}`,
    ],
    missing[0] && [
      `Put back ${count(missing.length, 'missing folder')}, or erase the state`,
      `memdream erase ${targetOf(missing[0].name)}`,
    ],
    waiting[0] && [
      `Decide on ${toDecide} in ${count(waiting.length, 'namespace')}`,
      `memdream review ${targetOf(waiting.length > 1 ? '--all' : waiting[0].name)}`,
    ],
    totals.waitingBytes > 0 && ['Check the notes against the unread transcripts', `memdream run ${targetOf('--all')}`],
    finding[0] && [
      `Look at ${count(countOtherFindings(totals), 'finding')} in ${count(finding.length, 'namespace')}`,
      `memdream check ${targetOf(finding[0].name)}`,
    ],
    worst && ['Look at the riskiest namespace', `memdream report ${targetOf(worst.name)}`],
  ];
  return all.filter((step): step is NextStep => Boolean(step));
}
