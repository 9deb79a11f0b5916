import { review } from '../actions/review.ts';
import { undo } from '../actions/undo.ts';
import type { ManualRun } from '../state/runs.ts';
import { count } from '../text/wording.ts';
import type { Served } from './scope.ts';

/** What came of an action. Not `ok`: some or all of it was not done, and `message` says why. */
export interface Result {
  ok: boolean;
  message: string;
  run?: ManualRun;
}

export const VERBS = ['accept', 'reject', 'undo'] as const;
export type Verb = (typeof VERBS)[number];

export async function act(served: Served, verb: Verb, id: string): Promise<Result> {
  const { store, layout } = served;
  const run = await (verb === 'undo' ? undo(store, id, layout) : review(store, { [verb]: [id] }, layout));
  // The run is stored whatever happens here, and a report that fails shows on the namespace's page and row.
  await served.report().catch(() => {});
  const files = count(new Set(run.changes.flatMap(({ diffs }) => diffs.map(({ path }) => path))).size, 'file');
  const done = {
    accept: `Accepted ${id}, which changed ${files}.`,
    reject: `Rejected ${id}. It is not proposed again.`,
    undo: `Took back ${count(run.changes.length, 'change')} in ${files}.`,
  }[verb];
  const problems = run.problems.map(({ message }) => message);
  const ok = problems.length === 0;
  return { ok, message: [...(ok || run.changes.length > 0 ? [done] : []), ...problems].join(' '), run };
}

export async function redream(served: Served, full: boolean): Promise<Result> {
  const { workers, stopped } = await served.enqueue(full);
  if (stopped)
    return { ok: false, message: `It is queued, but the fleet is stopped. ${stopped} Restart the workers to resume.` };
  const next =
    workers > 0 ? 'It will show under Runs if it finds work.' : 'No worker is running: start `memdream worker`.';
  return { ok: true, message: `A dream is queued, within the usual caps. ${next}` };
}
