import { review } from '../actions/review.ts';
import { undo } from '../actions/undo.ts';
import { whyWithdrawn } from '../dream/withdrawal.ts';
import { MemdreamError } from '../errors.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { type DreamProgress, dreamProgress } from '../queue/dream-progress.ts';
import { joined } from '../report/terminal.ts';
import type { ManualRun } from '../state/runs.ts';
import { count } from '../text/wording.ts';
import { DECISIONS, doneText } from './outcomes.ts';
import type { Scope } from './scope.ts';

/** When `ok` is false, some or all of the action was not done, and `message` says why. */
export interface ActionResult {
  ok: boolean;
  message: string;
  run?: ManualRun;
}

export const VERBS = ['accept', 'reject', 'still-true', 'archive', 'undo'] as const;
export type Verb = (typeof VERBS)[number];

export async function act(opened: OpenNamespace, verb: Verb, id: string): Promise<ActionResult> {
  const run = await (verb === 'undo' ? undo(opened, id) : review(opened, { [DECISIONS[verb]]: [id] }));
  const files = count(new Set(run.changes.flatMap(({ diffs }) => diffs.map(({ path }) => path))).size, 'file');
  // A script may read these, so they keep naming ids.
  const byId: Partial<Record<Verb, string | false>> = {
    accept: `Accepted ${id}, which changed ${files}.`,
    reject: `Rejected ${id}. It is not proposed again.`,
    undo:
      run.changes.some(({ diffs }) => diffs.length > 0) &&
      `Took back ${count(run.changes.length, 'change')} in ${files}.`,
  };
  return resultOf(run, byId[verb] || undefined);
}

export function resultOf(run: ManualRun, done = doneText(run)): ActionResult {
  const problems = run.problems.map(({ message }) => message);
  const ok = problems.length === 0;
  return { ok, message: joined([(ok || doneText(run) !== '') && done, ...problems], ' '), run };
}

export function whyNoRedream(opened: OpenNamespace): string | undefined {
  return opened.fleet ? whyWithdrawn(opened) : 'To dream it again, run `memdream run`.';
}

export function progressOf({ redisUrl }: Scope, opened: OpenNamespace): Promise<DreamProgress | undefined> {
  return dreamProgress(opened, redisUrl);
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
