import { setImmediate } from 'node:timers/promises';
import type { ConfiguredNamespace } from '../config/config.ts';
import { whyWithdrawn } from '../dream/withdrawal.ts';
import { withoutText } from '../errors.ts';
import { type Halt, RefusedError } from '../model/transport.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { Attempt } from '../state/attempt.ts';
import { compareText } from '../text/lists.ts';
import { fingerprintOf } from './fingerprint.ts';
import { RepoWatch } from './repo-watch.ts';

export interface Due {
  /** The namespaces to dream, in order. */
  due: ConfiguredNamespace[];
  failed: { name: string; error: string }[];
  /** Set if a hosted store reported that the account is refused. No further store is then asked. */
  refusal?: Halt | undefined;
}

const NAMESPACES_BETWEEN_YIELDS = 100;

/**
 * Finds the namespaces with new log bytes, changed notes, changed code or queued work. It opens no transcript, and
 * opens notes only when a ref of their repository has moved.
 * Unfinished ones go first, starting with the one that has waited longest, so that none starves.
 */
export async function dueNamespaces(
  fleet: Fleet,
  namespaces: ConfiguredNamespace[],
  hasModel: (namespace: ConfiguredNamespace) => boolean,
  now: Date = new Date(),
): Promise<Due> {
  const due: { namespace: ConfiguredNamespace; rank: string }[] = [];
  const failed: Due['failed'] = [];
  let refusal: Halt | undefined;
  const day = fleet.day(now);
  for (const [i, namespace] of namespaces.entries()) {
    if (i % NAMESPACES_BETWEEN_YIELDS === 0) await setImmediate();
    try {
      const opened = fleet.open(namespace);
      const { store } = opened;
      // A pull writes only what has changed, so the mirror's file times show whether the store has changed.
      if (store.isHosted && !store.consent.isPaused()) {
        if (refusal) {
          failed.push({ name: namespace.name, error: `It was not pulled. ${refusal.message}` });
          continue;
        }
        await store.refresh();
      }
      const last = store.lastAttempt();
      // A paused or erased namespace is still due if it waits for a batch, so that the batch is cancelled.
      if (last?.result !== 'waiting' && whyWithdrawn(opened)) continue;
      const { fingerprint, changedMs } = fingerprintOf(opened);
      const isQuiet = Math.abs(now.getTime() - changedMs) >= fleet.config.schedule.quietForMs;
      const mayHaveAged = namespace.settings.retention !== undefined && last?.day !== day;
      const isDue =
        last?.result === 'waiting' ||
        (isQuiet &&
          (mayHaveAged ||
            hasWork(last, fingerprint, day, hasModel(namespace)) ||
            (last?.result !== 'failed' && (await new RepoWatch(opened).hasChanged()))));
      if (isDue) due.push({ namespace, rank: `${last?.behindSince ? 0 : 1} ${last?.servedAt ?? ''}` });
    } catch (error) {
      if (error instanceof RefusedError) refusal = error.halt;
      failed.push({ name: namespace.name, error: withoutText(error) });
    }
  }
  return { due: due.sort((a, b) => compareText(a.rank, b.rank)).map(({ namespace }) => namespace), failed, refusal };
}

/** A failed dream is retried on the next day, and so is a capped one unless its files change first. */
function hasWork(last: Attempt | undefined, fingerprint: string, day: string, hasModel: boolean): boolean {
  if (last?.result === 'failed') return last.day !== day;
  if (last?.fingerprint !== fingerprint) return true;
  if (last.result === 'done') return false;
  if (last.halt?.kind === 'no-model') return hasModel;
  const passes = last.halt !== undefined && (last.halt.kind !== 'cost-cap' || last.halt.retryAfterMs !== undefined);
  return passes || last.day !== day;
}
