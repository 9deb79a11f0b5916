import type { Staleness } from '../actions/staleness.ts';
import type { NoteStatus } from '../staleness/status.ts';
import type { Status } from '../state/statuses.ts';
import { clip, count, oneLine } from '../text/wording.ts';
import { sessionList } from './change-text.ts';
import { byCause } from './findings.ts';
import {
  beyondFindings,
  facts,
  harmful,
  listed,
  type NextStep,
  otherFindings,
  usage,
  verdict,
} from './staleness-facts.ts';
import { columns, joined, type Paint, paragraphs, problemLine, safe, shortPath } from './terminal.ts';

const MAX = { notes: 8, findings: 8, unused: 3, corrections: 3, problems: 5, chars: 240 };
const COLOURS: Record<Status, 'red' | 'yellow' | 'dim' | 'green'> = {
  contradicted: 'red',
  doubtful: 'red',
  expired: 'yellow',
  stale: 'yellow',
  unused: 'dim',
  unverified: 'dim',
  fresh: 'green',
};

/** Fits about one screen, however many notes there are, because healthy notes are only counted. */
export function stalenessText(report: Staleness, next: NextStep[], paint: Paint): string {
  const notes = listed(report);
  const { causes, single } = byCause(otherFindings(report));
  const findings = [
    ...causes.map(({ message }) => brief(message)),
    ...single.map(({ note, line, message }) => `${safe(note)}:${line}  ${brief(message)}`),
  ];
  const ailing = beyondFindings(notes, report).filter(
    ({ status }) => !['unused', 'unverified', 'fresh'].includes(status),
  );
  const unused = notes.filter(({ status }) => status === 'unused');
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [paint.bold(title), ...lines.map((line) => `  ${line}`)] : [];
  const some = <T>(items: T[], limit: number, lines: (item: T) => string | string[]): string[] => [
    ...items.slice(0, limit).flatMap(lines),
    ...(items.length > limit ? [paint.dim(`… and ${items.length - limit} more; --format markdown lists all`)] : []),
  ];
  return paragraphs(
    [paint.dim(safe(shortPath(report.namespace))), paint.bold(verdict(report.summary))],
    section(
      'Wrong or going stale',
      some(ailing, MAX.notes, (note) => noteLines(note, paint)),
    ),
    section('Findings', some(findings, MAX.findings, String)),
    section(
      'Who was misled',
      some(harmful(report), MAX.corrections, ({ note, message, misled, outcome }) => [
        `${safe(note)}  ${paint.dim(`(${outcome})`)}`,
        `  ${brief(message)}`,
        `  ${paint.red(count(misled.length, 'session'))}: ${safe(sessionList(misled))}`,
      ]),
    ),
    section(
      'Unused',
      some(unused, MAX.unused, ({ path, reason }) => `${safe(path)}  ${paint.dim(reason)}`),
    ),
    section('Could not be used', some(report.problems, MAX.problems, problemLine)),
    section('Health', columns(facts(report), paint.dim)),
    next.length > 0 ? section('Needs you', columns(next)) : [paint.green('Nothing needs you.')],
  );
}

export function statusWord(status: Status, paint: Paint): string {
  return paint[COLOURS[status]](status);
}

function noteLines(note: NoteStatus, paint: Paint): string[] {
  const history = joined([usage(note), note.contradictions > 1 && `contradicted ${note.contradictions} times`], '; ');
  return [
    `${statusWord(note.status, paint)}  ${safe(note.path)}  ${paint.dim(`(${history})`)}`,
    `  ${brief(note.reason)}`,
  ];
}

function brief(text: string): string {
  return safe(clip(oneLine(text), MAX.chars));
}
