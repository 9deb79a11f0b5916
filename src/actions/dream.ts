import type { ConfiguredNamespace } from '../config/config.ts';
import { type DreamOptions, dream, type Outcome } from '../dream/dream.ts';
import { withoutText } from '../errors.ts';
import { inputsOf } from '../fleet/inputs.ts';
import { refreshSummary } from '../fleet/summaries.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { Settings } from '../namespace/settings.ts';
import type { Attempt } from '../state/attempt.ts';
import type { DreamRun } from '../state/runs.ts';
import { LockedError } from '../store/lock.ts';
import { readFolder } from '../store/read-folder.ts';
import type { Store } from '../store/store.ts';
import { shortDigest } from '../text/digest.ts';

export interface AttendOptions extends Omit<DreamOptions, 'settings' | 'limits'> {
  /** Over the namespace's own. */
  settings?: Partial<Settings>;
  /** The dream stands all the same, and the fleet's next report shows the namespace's error. */
  onSummaryError?: (error: unknown) => void;
}

/** Dreams a configured namespace under the fleet's caps, and notes how it went for the next sweep. */
export async function attend(fleet: Fleet, namespace: ConfiguredNamespace, options: AttendOptions): Promise<Outcome> {
  const store = fleet.store(namespace, options.dryRun);
  const day = options.night ?? fleet.day();
  const limits = { day, namespace: namespace.settings.dayBudget, fleet: fleet.config.nightBudget };
  const isReal = !options.dryRun && options.supply.kind !== 'export';
  const settings = { ...namespace.settings, ...options.settings };
  try {
    // Whether an erased store has started afresh can be told only from a new copy.
    if (store.isHosted && store.isErased()) await store.recover();
    const outcome = await dream(namespace, store, {
      ...options,
      settings,
      limits,
    });
    if (isReal)
      note(store, day, resultOf(namespace, store, outcome, options), outcome.served, Boolean(settings.retention));
    if (isReal && outcome.run && !outcome.withdrawn)
      await keepSummary(fleet, namespace, outcome.run).catch((error) => options.onSummaryError?.(error));
    return outcome;
  } catch (error) {
    // Whoever holds the lock will say how it went.
    if (isReal && !(error instanceof LockedError)) noteFailure(store, day, error);
    throw error;
  }
}

export function noteFailure(store: Store, day: string, error: unknown): void {
  note(store, day, { result: 'failed', error: withoutText(error), problems: 0, fingerprint: '' }, false);
}

async function keepSummary(fleet: Fleet, namespace: ConfiguredNamespace, run: DreamRun): Promise<void> {
  if (run.id !== null || !fleet.store(namespace).summary.read()) await refreshSummary(fleet, namespace);
}

type Result = Pick<Attempt, 'result' | 'halt' | 'error' | 'problems' | 'fingerprint'>;

function resultOf(namespace: ConfiguredNamespace, store: Store, outcome: Outcome, { supply }: AttendOptions): Result {
  const { run, halt, transcripts, workLeft } = outcome;
  if (!run) return { result: halt ? 'unfinished' : 'waiting', halt, problems: 0, fingerprint: '' };
  if (outcome.withdrawn) return { result: 'done', problems: 0, fingerprint: '' };
  // Listed first and read second, so that no edit can slip between the two unseen.
  const { fingerprint } = inputsOf(namespace, store, transcripts);
  const { ledger, layout } = store.state();
  const isAsLeft = readFolder(store.memory, layout).folder.files.every(
    (file) => ledger[file.path]?.hash === shortDigest(file.text),
  );
  const unasked =
    supply.kind === 'offline' ? { kind: 'no-model' as const, message: 'It was dreamed offline.' } : undefined;
  return {
    result: workLeft ? 'unfinished' : 'done',
    halt: halt ?? unasked,
    // A complete run's problems are only warnings.
    problems: run.complete ? 0 : run.problems.length,
    fingerprint: isAsLeft ? fingerprint : '',
  };
}

/** `daily`: the sweep needs to know of each day's dream, even if it found nothing new. */
function note(store: Store, day: string, result: Result, served: boolean, daily = false): void {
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
