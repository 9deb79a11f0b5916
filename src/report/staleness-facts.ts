import type { ListedFinding } from '../actions/findings.ts';
import type { Staleness } from '../actions/staleness.ts';
import { isOver } from '../memory/index/budget.ts';
import { isInQuestion, type NoteStatus } from '../staleness/status.ts';
import type { Change, Read } from '../state/runs.ts';
import { STATUSES } from '../state/statuses.ts';
import type { Summary } from '../state/summary.ts';
import { groupBy } from '../text/lists.ts';
import { count, shellWord, size, usd } from '../text/wording.ts';
import { repoRow } from './findings.ts';
import { indexRow, transcriptsRow } from './summary-rows.ts';
import { joined, minute, number, safe, shortPath, type View, withRepo } from './terminal.ts';

/** A row of unescaped text. Each output format escapes it in its own way. */
export type Fact = [label: string, text: string];
export type NextStep = [what: string, command: string];

const TREND_DREAMS = 7;
const CHECKS: Record<Staleness['checked'][number], string> = {
  links: 'links',
  index: 'the index',
  duplicates: 'identical notes',
  dates: "the notes' dates",
  rules: 'rule files',
  repository: 'references to the code',
  transcripts: 'transcripts',
};

/** The whole report in a sentence or two. */
export function verdict(summary: Pick<Summary, 'notes' | 'statuses' | 'misled' | 'references'>): string {
  const { notes, statuses, misled, references = 0 } = summary;
  const { contradicted, doubtful, expired, stale, fresh } = statuses;
  const troubles = joined([
    contradicted > 0 && `${contradicted} wrong`,
    doubtful > 0 && `${doubtful} in doubt`,
    expired > 0 && `${expired} expired`,
    stale > 0 && `${stale} stale`,
  ]);
  const calm =
    fresh + references > 0 ? 'none known to be wrong or stale' : 'none verified yet, so whether they hold is unknown';
  const state = notes === 0 && !troubles ? 'No notes.' : `${count(notes, 'note')}: ${troubles || calm}.`;
  return joined(
    [
      state,
      misled > 0 && `${count(misled, 'session was', 'sessions were')} misled.`,
      references > 0 && `${count(references, 'reference was', 'references were')} checked against the code.`,
    ],
    ' ',
  );
}

export function statusTally(statuses: Summary['statuses']): string {
  return joined(STATUSES.map((status) => statuses[status] > 0 && `${number(statuses[status])} ${status}`));
}

/** The notes, led by the index and its pages when those may be wrong. */
export function listed({ notes, index, pages }: Staleness): NoteStatus[] {
  return [...[...(index ? [index] : []), ...pages].filter(isInQuestion), ...notes];
}

/** The findings other than dead links, which have their own place in a report. */
export function otherFindings({ findings, deadLinks }: Staleness): ListedFinding[] {
  const keyOf = ({ note, line, message }: Staleness['deadLinks'][number]): string => `${note}\n${line}\n${message}`;
  const links = new Set(deadLinks.map(keyOf));
  return findings.filter((finding) => !links.has(keyOf(finding)));
}

export function countOtherFindings({ findings = 0, deadLinks }: Pick<Summary, 'findings' | 'deadLinks'>): number {
  return Math.max(0, findings - deadLinks);
}

/** Leaves out the notes whose status only repeats one of the report's findings. */
export function beyondFindings(notes: NoteStatus[], { findings }: Staleness): NoteStatus[] {
  const byNote = groupBy(findings, ({ note }) => note);
  return notes.filter(({ path, reason }) => !byNote.get(path)?.some(({ message }) => reason.includes(message)));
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
    ['Repository', report.repo ? repoRow(report.repo) : ''],
    ['Transcripts', coverage],
    ['Checked', files === 0 ? checkedList(report) : ''],
    ['Spend', `${usd(spend.last30Days)} in the last 30 days, ${usd(spend.total)} in all`],
    ['Last dream', summary.lastDream ? minute(summary.lastDream) : 'none yet'],
    ['Trend', trend.length > 1 ? trendRow(trend.slice(-TREND_DREAMS)) : ''],
  ];
  return rows.filter(([, text]) => text);
}

/** What the report rests on. It is shown when there are no transcripts, so that a calm report claims no more. */
export function checkedList({ checked }: Staleness): string {
  return joined(checked.map((each) => CHECKS[each]));
}

function trendRow(points: Staleness['trend']): string {
  const series = (key: 'corrections' | 'held' | 'deadLinks'): string => points.map((point) => point[key]).join(' ');
  return `over ${points.length} dreams: corrections ${series('corrections')}; held ${series('held')}; dead links ${series('deadLinks')}`;
}

/** What needs a person, most urgent first. `sources` are the --transcripts options that the report was given. */
export function steps(report: Staleness, view: View, sources: string): NextStep[] {
  const target = withRepo(view);
  const dream = `memdream run ${target}${sources}`;
  const { held, transcripts, deadLinks, index, summary, repo } = report;
  const others = countOtherFindings(summary) - report.rules.length;
  const { expiring, waiting, failed } = transcripts;
  const unsure = beyondFindings(listed(report), report);
  const old = unsure.filter(({ status }) => status === 'expired' || status === 'stale');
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
    unsure.some(({ status }) => status === 'doubtful') && [
      `Confirm, edit or archive ${count(report.doubts.length, 'note')} in doubt`,
      `memdream review ${target}`,
    ],
    old[0] && [
      `Renew ${count(old.length, 'old note')}: --edit, --still-true or --archive`,
      `memdream review ${target} --edit ${shellWord(old[0].path.replace(/^-/, './-'))}`,
    ],
    report.rules.length > 0 && [
      `Look at ${count(report.rules.length, 'finding')} about the rules`,
      `memdream check ${target}`,
    ],
    others > 0 && [`Look at ${count(others, 'finding')}`, `memdream check ${target}`],
    deadLinks.length > 0 && [`Look at ${count(deadLinks.length, 'dead link')}`, `memdream check ${target}`],
    repo !== null &&
      repo.references > 0 &&
      !(repo.isNamed && waiting > 0) &&
      summary.statuses.fresh === 0 && [
        'Let the model read the notes against the code',
        repo.isNamed ? dream : `memdream run ${view.target}${sources} --repo ${safe(shellWord(shortPath(repo.root)))}`,
      ],
  ];
  return all.filter((step): step is NextStep => Boolean(step));
}
