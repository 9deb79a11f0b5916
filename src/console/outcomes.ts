import { AlreadyDone } from '../actions/refusals.ts';
import { review } from '../actions/review.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { heldBy } from '../report/html/run.ts';
import { joined } from '../report/terminal.ts';
import type { Change, ManualRun, Verdict } from '../state/runs.ts';
import { ifReadable } from '../store/neighbours.ts';
import type { Store } from '../store/store.ts';
import { count } from '../text/wording.ts';
import { refusalOf } from './refusal.ts';

/** What came of a button, in the words of a page, which name notes and not ids. */
export interface Outcome {
  namespace: string;
  result: 'done' | 'partly' | 'failed';
  message: string;
  run?: Pick<ManualRun, 'id' | 'kind'>;
}

/** The decisions that need only an id, by their names in an address. */
export const DECISIONS = {
  accept: 'accept',
  reject: 'reject',
  'still-true': 'stillTrue',
  archive: 'archive',
} as const satisfies Record<string, Verdict>;
export type Decision = keyof typeof DECISIONS;

const NAMED_NOTES = 3;
const NO_LONGER_WAITS = /^No (?:change|doubt) ([\da-f]{7})\S* [^:]*:([^.]*\.).*/;
/** An id that follows an option is part of a command. */
const HELD_ID = /(?:The held change |(?<!--\w+ )\b)([\da-f]{7})(?:\.\d+)?\b(?!\.md)/g;

/** Decides on several things in one run. Those that have had the same decision before count as done. */
export async function decide(opened: OpenNamespace, decision: Decision, ids: string[]): Promise<Outcome> {
  const verdict = DECISIONS[decision];
  const decideRest = (rest: string[]): Promise<ManualRun> =>
    review(opened, { [verdict]: rest }).catch((error) => {
      const decided = earlierRun(opened.store, error)?.decided ?? {};
      const left = rest.filter((id) => decided[id] !== verdict);
      if (left.length === 0 || left.length === rest.length) throw error;
      return decideRest(left);
    });
  return outcomeOf(opened, decideRest(ids));
}

/** An action that was carried out before, as from another tab, has the outcome that it had then. */
export async function outcomeOf(opened: OpenNamespace, action: Promise<ManualRun>): Promise<Outcome> {
  const { store } = opened;
  const namespace = opened.namespace.name;
  try {
    const run = await action.catch((error) => earlierRun(store, error) ?? Promise.reject(error));
    const done = doneText(run);
    const problems = run.problems.map(({ message }) => withNotesNamed(store, message));
    const result = problems.length === 0 ? 'done' : done ? 'partly' : 'failed';
    return { namespace, result, message: joined([done, ...problems], ' '), run: { id: run.id, kind: run.kind } };
  } catch (error) {
    return failureOf(opened, error);
  }
}

export function failureOf({ namespace, store }: OpenNamespace, error: unknown): Outcome {
  return { namespace: namespace.name, result: 'failed', message: withNotesNamed(store, refusalOf(error).message) };
}

function earlierRun(store: Store, error: unknown): ManualRun | undefined {
  const run = error instanceof AlreadyDone ? store.run(error.run) : undefined;
  return run?.kind === 'dream' ? undefined : run;
}

/** What a run did. It is empty if the run did nothing. */
export function doneText(run: ManualRun): string {
  return run.kind === 'undo' ? undoneText(run) : decidedText(run);
}

function decidedText({ changes, dismissed = [], decided = {} }: ManualRun): string {
  const by = (verdict: Verdict): Change[] =>
    changes.filter(({ decides }) => decides !== undefined && (decided[decides] ?? 'accept') === verdict);
  const sentence = (some: Change[], text: (some: Change[]) => string): string | false => some.length > 0 && text(some);
  const files = new Set(changes.flatMap(({ diffs }) => diffs.map(({ path }) => path))).size;
  const reach = files > 1 ? `, which changed ${count(files, 'file')}` : '';
  return joined(
    [
      sentence(by('accept'), (some) => `Accepted ${changesTo(some)}${reach}.`),
      sentence(by('edit'), (some) => `Saved your edit of ${notesOf(some)}.`),
      sentence(by('stillTrue'), (some) => `Confirmed ${notesOf(some)} as still true.`),
      sentence(by('archive'), (some) => `Moved ${notesOf(some)} to the archive.`),
      sentence(dismissed, (some) => `Rejected ${changesTo(some)}, which will not be proposed again.`),
    ],
    ' ',
  );
}

function undoneText({ changes, heldAgain = [] }: ManualRun): string {
  return joined(
    [
      changes.length > 0 && `Took back ${count(changes.length, 'change')} to ${notesOf(changes)}.`,
      heldAgain.length > 0 && `You can decide again on ${changesTo(heldAgain)}.`,
    ],
    ' ',
  );
}

function changesTo(changes: Change[]): string {
  return `${changes.length === 1 ? 'the change' : count(changes.length, 'change')} to ${notesOf(changes)}`;
}

function notesOf(changes: Change[]): string {
  const notes = [...new Set(changes.map(({ note }) => note))];
  const more = notes.length - NAMED_NOTES;
  return new Intl.ListFormat('en-GB').format(more > 1 ? [...notes.slice(0, NAMED_NOTES), `${more} more notes`] : notes);
}

/** An action's message names a held change or a doubt by the id that a command takes. */
function withNotesNamed(store: Store, message: string): string {
  const noteOf = (id: string): string | undefined => ifReadable(() => noteBehind(store, id));
  return message
    .replace(
      NO_LONGER_WAITS,
      (_, id: string, why: string) => `This no longer waits${noteOf(id) ? ` on ${noteOf(id)}` : ''}:${why}`,
    )
    .replace(HELD_ID, (whole, id: string, at: number) => {
      const note = noteOf(id);
      return note === undefined ? whole : `${at === 0 ? 'The' : 'the'} change to ${note}`;
    });
}

function noteBehind(store: Store, id: string): string | undefined {
  for (const run of store.runs()) {
    const change = [...heldBy(run), ...run.changes].find((each) => each.id === id || each.decides === id);
    if (change) return change.note;
  }
  return undefined;
}
