import type { History } from '../actions/history.ts';
import type { NoteStatus } from '../staleness/status.ts';
import { dateSource } from '../staleness/written.ts';
import type { Change } from '../state/runs.ts';
import type { Introduction } from '../state/writes.ts';
import { RUNS_KEPT } from '../store/cleanup.ts';
import { compareText } from '../text/lists.ts';
import { count, oneLine } from '../text/wording.ts';
import { changeLines, quoteLines } from './change-text.ts';
import { type Fact, usage } from './staleness-facts.ts';
import { statusWord } from './staleness-text.ts';
import { columns, minute, type Paint, paragraphs, safe, shortPath, type View, withRepo } from './terminal.ts';

const SHOWN_WRITES = 10;

/** A note's status, then each change to it with its evidence, newest first. */
export function historyText(
  { path, status, formerly, findings, held, changes, rejected, droppedRuns }: History,
  view: View,
  { withContext = true } = {},
): string {
  const { paint } = view;
  const own = new Set([path, ...formerly]);
  // A merge or a link repair may touch many files. Only this note's part is its history.
  const lines = (change: Change, isRejected = false): string[] =>
    changeLines({ ...change, diffs: change.diffs.filter((diff) => own.has(diff.path)) }, view, {
      brief: true,
      withContext,
      stored: true,
      rejected: isRejected,
    });
  const past = [
    ...changes.map((change) => ({ time: change.time, kind: change.kind, text: lines(change) })),
    ...rejected.map((change) => ({ time: change.time, kind: 'review', text: lines(change, true) })),
  ].sort((a, b) => compareText(b.time, a.time));
  const [standing] = rejected.filter(({ undoneBy }) => undoneBy === undefined);
  const rows: Fact[] = [...(status ? statusFacts(status) : []), ['Formerly', formerly.join(', ')]];
  const filled = rows.filter(([, text]) => text);
  const reason = status ? safe(oneLine(status.reason)) : 'It is no longer in the memory.';
  return paragraphs(
    [
      `${paint.bold(safe(path))}  ${status ? statusWord(status.status, paint) : 'gone'}`,
      ...[reason, ...columns(filled, paint.dim)].map((line) => `  ${line}`),
    ],
    findings.length > 0
      ? [paint.bold('Findings'), ...findings.map(({ line, message }) => `  line ${line}: ${safe(message)}`)]
      : [],
    verification(status, paint),
    introductions(status?.introduced ?? [], paint),
    ...held.map((change) => lines(change)),
    ...past.map(({ time, kind, text }) => [paint.dim(`${minute(time)}, ${kind}`), ...text]),
    [
      ...(changes.length === 0
        ? [droppedRuns ? 'No run that is kept changed it.' : 'memdream has not changed it.']
        : []),
      ...droppedText(droppedRuns),
      ...(held.length > 0 || status?.status === 'doubtful' ? [`To decide: memdream review ${withRepo(view)}`] : []),
      ...(standing ? [`To take the rejection back: memdream undo ${view.target} ${standing.id}`] : []),
    ],
  );
}

export function droppedText(runs: number | undefined): string[] {
  return runs ? [`${count(runs, 'earlier run is', 'earlier runs are')} gone. ${RUNS_KEPT}`] : [];
}

function statusFacts(note: NoteStatus): Fact[] {
  const { description, written, lastVerified, verifiedBy, contradictions, volatile } = note;
  const unknown = verifiedBy ? 'at an unknown date' : 'not in its present text';
  return [
    ['About', oneLine(description)],
    ['Written', written ? minute(written) + dateSource(note.writtenFrom) : 'unknown'],
    ['Verified', lastVerified ? minute(lastVerified) : unknown],
    ['Use', usage(note)],
    ['Contradicted', contradictions > 0 ? count(contradictions, 'time') : ''],
    ['Kind', volatile === null ? '' : volatile ? 'volatile: it may change within weeks' : 'lasting'],
  ];
}

function verification(note: NoteStatus | null, paint: Paint): string[] {
  if (!note?.verifiedBy) return [];
  return [paint.bold('Verified by'), ...quoteLines([note.verifiedBy], paint).map((line) => `  ${line}`)];
}

function introductions(writes: Introduction[], paint: Paint): string[] {
  const shown = writes
    .slice(0, SHOWN_WRITES)
    .flatMap(({ lines, opening, time, file, line }) => [
      `  ${lineRanges(lines)}: ${safe(opening)}`,
      paint.dim(`    ${minute(time)}, ${safe(shortPath(file))}:${line}`),
    ]);
  const more = writes.length - SHOWN_WRITES;
  const rest = more > 0 ? [paint.dim(`  … and ${count(more, 'earlier write')}, which --json lists`)] : [];
  return writes.length > 0 ? [paint.bold('Written by the agent'), ...shown, ...rest] : [];
}

/** Such as "lines 3, 7-9". */
export function lineRanges(lines: number[]): string {
  const ranges = lines.flatMap((line, i) => {
    if (lines[i - 1] === line - 1) return [];
    const last = lines.slice(i).find((each, j) => lines[i + j + 1] !== each + 1);
    return last === line ? `${line}` : `${line}-${last}`;
  });
  return `${lines.length === 1 ? 'line' : 'lines'} ${ranges.join(', ')}`;
}
