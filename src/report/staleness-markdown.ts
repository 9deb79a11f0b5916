import type { Staleness } from '../actions/staleness.ts';
import { usd } from '../text/wording.ts';
import { byCause } from './findings.ts';
import { literal, tableSection } from './markdown.ts';
import { facts, harmful, listed, type NextStep, otherFindings, verdict } from './staleness-facts.ts';
import { minute, paragraphs, shortPath } from './terminal.ts';

/** All of a report, for a pull request or a CI job's summary. */
export function stalenessMarkdown(report: Staleness, next: NextStep[]): string {
  const { summary, transcripts, deadLinks, problems, trend } = report;
  const day = (time: string | null | undefined): string => time?.slice(0, 10) ?? '';
  const { causes, single } = byCause(otherFindings(report));
  return paragraphs(
    [`# Memory report: ${literal(shortPath(report.namespace))}`],
    [`**${verdict(summary)}** As of ${minute(summary.time)}.`],
    tableSection('Needs you', ['What', 'Command'], next),
    tableSection(
      'Who was misled',
      ['Note', 'Correction', 'State', 'Sessions'],
      harmful(report).map(({ note, message, outcome, misled }) => [
        note,
        message,
        outcome,
        misled.map(({ session, time }) => (time ? `${session} (${day(time)})` : session)).join(', '),
      ]),
    ),
    tableSection(
      'Findings',
      ['Where', 'Rule', 'Finding'],
      [
        ...causes.map(({ rule, message, findings }) => [
          findings.map(({ note, line }) => `${note}:${line}`).join(', '),
          rule,
          message,
        ]),
        ...single.map(({ note, line, rule, message }) => [`${note}:${line}`, rule, message]),
      ],
    ),
    tableSection('Health', ['Measure', 'Value'], facts(report)),
    tableSection(
      'Notes',
      ['Note', 'Status', 'Reason', 'Last verified', 'Reads', 'Last read', 'Contradictions'],
      listed(report).map((note) => [
        note.path,
        note.status,
        note.reason,
        day(note.lastVerified),
        note.reads,
        day(note.lastRead),
        note.contradictions,
      ]),
    ),
    tableSection(
      'Dead links',
      ['Note', 'Line', 'Link'],
      deadLinks.map(({ note, line, message }) => [note, line, message]),
    ),
    tableSection(
      'Unread logs close to deletion',
      ['Log', 'Days left'],
      transcripts.expiring.map(({ file, daysLeft }) => [shortPath(file), daysLeft]),
    ),
    tableSection(
      'Could not be used',
      ['File', 'Why'],
      [...problems, ...report.warnings].map(({ file, message }) => [shortPath(file), message]),
    ),
    tableSection(
      'Trend',
      ['Run', 'Day', 'Notes', 'Corrections', 'Held', 'Dead links', 'Index lines', 'Cost'],
      trend.map((point) => [
        point.run,
        day(point.time),
        point.notes,
        point.corrections,
        point.held,
        point.deadLinks,
        point.index?.lines ?? '',
        usd(point.cost),
      ]),
    ),
  );
}
