import { type DreamOptions, type Outcome, runDream } from '../dream/dream.ts';
import { MemdreamError, withoutText } from '../errors.ts';
import { fingerprintOf } from '../fleet/fingerprint.ts';
import { RepoWatch } from '../fleet/repo-watch.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { Settings } from '../namespace/settings.ts';
import { DEFAULT_BUDGETS } from '../namespace/settings.ts';
import type { Attempt } from '../state/attempt.ts';
import type { DreamRun } from '../state/runs.ts';
import { LockedError } from '../store/lock.ts';
import type { Store } from '../store/store.ts';
import { shortDigest } from '../text/digest.ts';
import { keepBulletin } from './bulletin.ts';
import { keepSummary } from './summary.ts';

export interface DreamRequest extends Omit<DreamOptions, 'settings' | 'limits'> {
  /** Overrides for the namespace's settings. */
  settings?: Partial<Settings>;
  /** True if no person started this dream. Daily caps then apply even to a folder that is not in a config. */
  unattended?: boolean;
}

/** Dreams a namespace. In a fleet, it keeps to the fleet's caps and records the result for the next sweep. */
export async function dream(opened: OpenNamespace, request: DreamRequest): Promise<Outcome> {
  const { store, fleet } = opened;
  const settings = { ...opened.settings, ...request.settings };
  const day = request.night ?? fleet?.day() ?? new Date().toLocaleDateString('sv-SE');
  const caps = {
    day,
    namespace: opened.settings.dayBudget ?? DEFAULT_BUDGETS.dayBudget,
    fleet: fleet?.config.nightBudget ?? DEFAULT_BUDGETS.nightBudget,
  };
  const limits = fleet || request.unattended ? caps : undefined;
  const isRecorded = fleet && !request.dryRun && request.modelAccess.kind !== 'export';
  try {
    // Only a fresh pull can show whether an erased hosted store has new notes.
    if (store.isHosted && store.isErased()) await store.refresh();
    const watch = isRecorded ? new RepoWatch(opened) : undefined;
    const outcome = await runDream(opened, { ...request, settings, limits });
    if (!outcome.withdrawn) {
      await watch?.record({ resumed: store.lastAttempt()?.result === 'waiting', ended: outcome.run !== undefined });
      // Another dream could not check more, so these leave the run complete.
      outcome.run?.problems.push(...(opened.lastReading?.warnings ?? []));
    }
    if (outcome.run && !request.dryRun) await keepBulletin(opened);
    if (!isRecorded) return outcome;
    recordResult(store, day, resultOf(opened, outcome, request), outcome.served, Boolean(settings.retention));
    if (outcome.run && !outcome.withdrawn) await keepSummary(opened, outcome.run.id !== null);
    return outcome;
  } catch (error) {
    // If another dream holds the lock, that dream records the result.
    if (isRecorded && !(error instanceof LockedError)) noteFailure(store, day, error);
    throw error;
  }
}

/** A live dream ends with no run only when it could not first take over the batch that a nightly one left. */
export function runOf({ run, halt }: Outcome): DreamRun {
  if (run) return run;
  throw new MemdreamError(halt?.message ?? 'The batch that it waited for is being cancelled. Run again in a minute.');
}

export function noteFailure(store: Store, day: string, error: unknown): void {
  recordResult(store, day, { result: 'failed', error: withoutText(error), problems: 0, fingerprint: '' }, false);
}

type Result = Pick<Attempt, 'result' | 'halt' | 'error' | 'problems' | 'isAllRead' | 'fingerprint'>;

function resultOf(opened: OpenNamespace, outcome: Outcome, { modelAccess }: DreamRequest): Result {
  const { run, halt, transcripts, workLeft } = outcome;
  if (!run) return { result: halt ? 'unfinished' : 'waiting', halt, problems: 0, fingerprint: '' };
  if (outcome.withdrawn) return { result: 'done', problems: 0, fingerprint: '' };
  // Take the fingerprint before reading the notes, so that an edit between the two steps is noticed.
  const { fingerprint } = fingerprintOf(opened, transcripts);
  const state = opened.store.state();
  const { files } = opened.readFolder().folder;
  const isUnchanged = files.every((file) => state.ledger[file.path]?.hash === shortDigest(file.text));
  const unasked =
    modelAccess.kind === 'offline' ? { kind: 'no-model' as const, message: 'It was dreamed offline.' } : undefined;
  return {
    result: workLeft ? 'unfinished' : 'done',
    halt: halt ?? unasked,
    // A complete run's problems are only warnings.
    problems: run.complete ? 0 : run.problems.length,
    ...(workLeft && run.after.transcripts.waiting + run.after.queued === 0 && { isAllRead: true }),
    fingerprint: isUnchanged ? fingerprint : '',
  };
}

/** Skips a result that repeats the last one, unless `daily` asks for one record a day, as archiving by age does. */
function recordResult(store: Store, day: string, result: Result, served: boolean, daily = false): void {
  const time = new Date().toISOString();
  const last = store.lastAttempt();
  const isDone = result.result === 'done';
  if (isDone && last?.result === 'done' && last.fingerprint === result.fingerprint && (!daily || last.day === day))
    return;
  store.noteAttempt({
    time,
    day,
    ...result,
    doneAt: isDone ? time : last?.doneAt,
    behindSince: isDone ? undefined : (last?.behindSince ?? time),
    servedAt: served ? time : last?.servedAt,
  });
}
