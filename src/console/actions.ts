import { review } from '../actions/review.ts';
import { undo } from '../actions/undo.ts';
import { MemdreamError } from '../errors.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { ManualRun } from '../state/runs.ts';
import { count } from '../text/wording.ts';

/** When `ok` is false, some or all of the action was not done, and `message` says why. */
export interface ActionResult {
  ok: boolean;
  message: string;
  run?: ManualRun;
}

export const VERBS = ['accept', 'reject', 'undo'] as const;
export type Verb = (typeof VERBS)[number];

export async function act(opened: OpenNamespace, verb: Verb, id: string): Promise<ActionResult> {
  const run = await (verb === 'undo' ? undo(opened, id) : review(opened, { [verb]: [id] }));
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

export async function redream(opened: OpenNamespace, full: boolean, redisUrl?: string): Promise<ActionResult> {
  const { fleet, namespace } = opened;
  if (!fleet) {
    throw new MemdreamError(
      'A re-dream goes through Redis to a worker, and this folder is in no config. Dream it with `memdream run`, or set a worker up with `memdream init`.',
    );
  }
  const { enqueue } = await import('../queue/enqueue.ts');
  const { workers, stopped } = await enqueue(fleet, namespace.name, { full, redisUrl });
  if (stopped)
    return { ok: false, message: `It is queued, but the fleet is stopped. ${stopped} Restart the workers to resume.` };
  const next =
    workers > 0 ? 'It will show under Runs if it finds work.' : 'No worker is running: start `memdream worker`.';
  return { ok: true, message: `A dream is queued, within the usual caps. ${next}` };
}
