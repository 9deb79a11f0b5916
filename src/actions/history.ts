import { redactByLine } from '../dream/real-lines.ts';
import { MemdreamError } from '../errors.ts';
import { normaliseName } from '../memory/catalog.ts';
import { stem } from '../memory/note.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { NoteStatus } from '../staleness/status.ts';
import { follow } from '../state/ledger.ts';
import { type Change, type HeldChange, type Run, rejectionsOf } from '../state/runs.ts';
import { asItStands, findRun, standingRuns } from '../store/find-run.ts';
import type { Store } from '../store/store.ts';
import { everyStatus, type Staleness } from './staleness.ts';

/** All that is known of one note. */
export interface History {
  path: string;
  /** Null if the note no longer exists. */
  status: NoteStatus | null;
  /** The note's earlier names, and the notes that were merged into it. */
  formerly: string[];
  findings: Staleness['findings'];
  held: HeldChange[];
  /** Every change to the note, newest first. */
  changes: (Change & { time: string; kind: Run['kind'] })[];
  /** The changes that a person rejected, newest first. `undo` takes the `id` of one; `undoneBy` is set once it has. */
  rejected: (HeldChange & { time: string; run: number })[];
  /** The number of old runs that have been deleted. Their changes are missing from `changes`. */
  droppedRuns?: number;
}

/** Reads the runs lazily, newest first. */
export async function pastRuns({ store }: OpenNamespace): Promise<Generator<Run>> {
  await store.recover();
  return standingRuns(store);
}

/** `id` names a run (`3`) or one of its changes (`3.2`). */
export async function pastRun({ store }: OpenNamespace, id: string): Promise<ReturnType<typeof findRun>> {
  await store.recover();
  const found = findRun(store, id);
  const run = asItStands(store, found.run);
  return { run, change: run.changes.find((change) => change.id === found.change?.id) };
}

/** Returns a note's current text, redacted, or null if the note no longer exists. */
export async function textOfNote(opened: OpenNamespace, path: string): Promise<string | null> {
  const note = opened.readFolder().folder.get(path);
  return note ? redactByLine(note.text) : null;
}

/** `typed` is a path or a name, in any letter case. An old name leads to the note that has its text now. */
export function historyOf(report: Staleness, store: Store, typed: string): History {
  const moves = [...report.renamed, ...store.state().moves];
  const files = everyStatus(report);
  const present = new Map(files.map((note) => [note.path, note]));
  const now = (path: string): string => follow(moves, path, (next) => present.has(next)) ?? path;
  const corrected = new Map(report.corrected.map((change) => [change.id, change]));
  const runs = [...standingRuns(store)];
  const rejected = runs.flatMap((run) =>
    rejectionsOf(run).map((change) => ({ ...change, time: run.time, run: run.id as number })),
  );
  const changes = runs.flatMap(({ time, kind, changes: own }) =>
    own.toReversed().map((change) => ({ ...(corrected.get(change.id) ?? change), time, kind })),
  );
  const pathsOf = ({ note, diffs, parts = [] }: Change): string[] => [
    note,
    ...diffs.map((diff) => diff.path),
    ...parts.map((part) => part.note),
  ];
  const oldNames = moves.map(({ from }) => from).filter((from) => /\.md$/i.test(from));
  const everKnown = [...present.keys(), ...oldNames, ...[...changes, ...rejected].flatMap(pathsOf)];

  const path = pathNamed(typed, everKnown, now);
  const touches = (change: Change): boolean => pathsOf(change).some((each) => now(each) === path);
  return {
    path,
    status: present.get(path) ?? null,
    formerly: [...new Set(everKnown)].filter((each) => each !== path && now(each) === path),
    findings: report.findings.filter(({ note }) => note === path),
    held: report.held.filter(touches),
    changes: changes.filter(touches),
    rejected: rejected.filter(touches),
    droppedRuns: store.droppedRuns() || undefined,
  };
}

export function pathNamed(typed: string, known: string[], now: (path: string) => string): string {
  const tests = [
    (path: string) => path === typed,
    (path: string) => normaliseName(path) === normaliseName(typed),
    (path: string) => typed.endsWith(`/${path}`),
    (path: string) => normaliseName(stem(path)) === normaliseName(stem(typed)),
  ];
  const [path, ...rivals] =
    tests.map((test) => [...new Set(known.filter(test).map(now))]).find((found) => found.length > 0) ?? [];
  if (path === undefined)
    throw new MemdreamError(
      `There is no note ${typed}, and no run knows of one. \`memdream report --format markdown\` lists the notes.`,
    );
  if (rivals.length > 0)
    throw new MemdreamError(`${typed} could be ${[path, ...rivals.slice(0, 4)].join(' or ')}. Give its path.`);
  return path;
}
