import { type Cursors, coverageOf } from '../../evidence/transcripts/cursor.ts';
import { rankedWindowsOf } from '../../evidence/transcripts/ranked-windows.ts';
import { missingPages } from '../../memory/link-graph.ts';
import { subjectsOf } from '../../memory/subjects.ts';
import { CONCURRENCY } from '../../model/sender.ts';
import { citedTurns, type Lesson, subjectPath } from '../../state/leads.ts';
import { verify } from '../../state/ledger.ts';
import type { NoteRecord, State } from '../../state/state.ts';
import { latest } from '../../text/lists.ts';
import { size } from '../../text/wording.ts';
import { datesIn } from '../correct/pass.ts';
import { Pairings } from '../merge/pairings.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { Screen, type Screening } from './screen.ts';

/** How many windows may wait for their replies at once. More would only use memory. */
const LOOKAHEAD = 2 * CONCURRENCY;

/** Reads new dialogue beside the notes, and queues suspects and lessons for the later passes. */
export const screenPass: Pass = { kinds: [], run: screenUnread };

/** Screens the unread windows. The cursors stop at the first unanswered window, so none is ever skipped. */
async function screenUnread(context: PassContext): Promise<PassResult> {
  const { model, unread, state, plan, full } = context;
  let screen: Screen | undefined;
  const getScreen = (): Screen => {
    screen ??= new Screen(subjectsOf(plan.folder), model, missingPages(plan.folder), (subject) =>
      latest(datesIn(context, subject).written)?.slice(0, 10),
    );
    return screen;
  };
  const pending: { cursors: Cursors; hasTurns: boolean; screening: Promise<Screening | undefined> }[] = [];
  // Only the first window asks for duplicates.
  const unpaired = plan.folder.notes.map(({ path }) => path).filter((path) => isUnpaired(state.ledger[path]));
  let unbroken = true;
  let cutShort = false;
  let sawTurns = false;
  const takeOldest = async (): Promise<void> => {
    const { cursors, hasTurns, screening } = pending.shift() as (typeof pending)[number];
    const result = await screening;
    if (!result) unbroken = false;
    if (!result || !unbroken) return;
    if (full && state.cursors !== context.cursors) state.gaps = [];
    state.cursors = Object.assign(context.cursors, cursors);
    sawTurns ||= hasTurns;
    record(context, result);
    queueLessons(state, result.lessons, full);
    context.progress(`Reading transcripts: ${size(coverageOf(unread.transcripts, state.cursors).waiting)} to go`);
  };

  try {
    for await (const window of rankedWindowsOf(
      unread,
      (turn) => getScreen().relevance(turn),
      () => getScreen().ranking,
    )) {
      cutShort = model.halted;
      if (cutShort) break;
      const screening = getScreen().window(window, window.turns.length > 0 ? unpaired.splice(0) : []);
      // The promise is awaited later. Until then, a failure must not count as an unhandled rejection.
      screening.catch(() => {});
      pending.push({ cursors: window.cursors, hasTurns: window.turns.length > 0, screening });
      if (pending.length === LOOKAHEAD) await takeOldest();
    }
    while (pending.length > 0) await takeOldest();
  } finally {
    await Promise.allSettled(pending.map(({ screening }) => screening));
  }
  const isDone = unbroken && !cutShort;
  if (full && (isDone || state.cursors === context.cursors)) clearUnscreened(context);
  if (sawTurns) markUnscreened(context);
  return isDone ? 'done' : 'unfinished';
}

/** The cursors are back at the start, so every note that is here gets to see every transcript. */
function clearUnscreened({ state, plan }: PassContext): void {
  for (const { path } of plan.original.files) delete state.ledger[path]?.unscreened;
}

/** The cursors have passed turns that the absent and unreadable notes were not shown beside. */
function markUnscreened({ state, plan }: PassContext): void {
  for (const [path, record] of Object.entries({ ...state.missing?.ledger, ...state.ledger })) {
    if (!plan.original.get(path)) record.unscreened = true;
  }
}

function isUnpaired(record: NoteRecord | undefined): boolean {
  return record !== undefined && !record.compared && !record.pairedWith;
}

function record(context: PassContext, screening: Screening): void {
  const { state, failedChecks } = context;
  const suspected = new Set(screening.suspects.map((suspect) => subjectPath(suspect.subject)));
  state.suspects.push(...screening.suspects);
  state.gaps.push(...screening.gaps);
  failedChecks.push(...screening.failedChecks);
  if (screening.nominations?.size) new Pairings(context).add(screening.nominations);
  for (const { note, quote, volatile, turn } of screening.confirmations) {
    // A fact can change back.
    state.suspects.findLast(({ subject }) => subject === note)?.turns.push(turn);
    const entry = state.ledger[note];
    if (!entry || suspected.has(note)) continue;
    verify(entry, quote);
    entry.volatile = volatile;
  }
}

/** Queues new lessons, except those from turns read before the user deleted a note: they would recreate it. */
function queueLessons(state: State, lessons: Lesson[], full: boolean): void {
  const { minedUntil } = state;
  const isAfterDeletion = ({ time }: { time?: string }): boolean =>
    minedUntil === undefined || (time === undefined ? !full : time > minedUntil);
  const queued = new Set(
    state.lessons.filter((lesson) => full || lesson.gathered).map((lesson) => lesson.cited.join()),
  );
  state.lessons.push(
    ...lessons.filter((lesson) => citedTurns([lesson]).some(isAfterDeletion) && !queued.has(lesson.cited.join())),
  );
}
