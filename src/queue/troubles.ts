import { setImmediate } from 'node:timers/promises';
import type { ConfiguredNamespace } from '../config/config.ts';
import { listNamespaces } from '../config/namespaces.ts';
import { withoutText } from '../errors.ts';
import { dueNamespaces } from '../fleet/due.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { FleetHealth, Trouble } from '../report/status-text.ts';
import { minute } from '../report/terminal.ts';
import { askedAt, Inbox } from '../store/inbox.ts';
import { count, shellWord } from '../text/wording.ts';

/** Long enough for a batch's 24 hours, or for the next night to have had its turn. */
const OVERDUE_MS = 36 * 3_600_000;
const ON_DEMAND_OVERDUE_MS = 3_600_000;
const NAMESPACES_BETWEEN_YIELDS = 100;

export const WORST_FIRST: Trouble['state'][] = ['failed', 'overdue', 'partial', 'behind'];

export async function findTroubles(fleet: Fleet, queuedAt: Map<string, number>): Promise<FleetHealth['namespaces']> {
  const listed = listNamespaces(fleet.config);
  // Assume no model: whether there is one depends on the workers' environment, not on this process's.
  const { due, failed } = await dueNamespaces(fleet, listed.namespaces, () => false);
  const troubles = new Map<string, Trouble>();
  const fail = (name: string, reason: string): unknown => troubles.set(name, { name, state: 'failed', reason });
  for (const [i, namespace] of listed.namespaces.entries()) {
    if (i % NAMESPACES_BETWEEN_YIELDS === 0) await setImmediate();
    try {
      const trouble = troubleOf(fleet, namespace, queuedAt.get(namespace.name));
      if (trouble) troubles.set(namespace.name, trouble);
    } catch (error) {
      fail(namespace.name, withoutText(error));
    }
  }
  for (const { name, error } of [...listed.failed, ...failed]) fail(name, error);
  return {
    total: listed.namespaces.length + listed.failed.length,
    due: due.length,
    troubles: WORST_FIRST.flatMap((state) => [...troubles.values()].filter((trouble) => trouble.state === state)),
  };
}

/** Finds what is wrong with a namespace from its last dream, its open tickets and the age of its queued job. */
export function troubleOf(fleet: Fleet, namespace: ConfiguredNamespace, queuedAt = Infinity): Trouble | undefined {
  const { name } = namespace;
  const store = fleet.store(namespace);
  if (store.consent.isPaused(namespace.settings)) return undefined;
  const { result, halt, error = '', problems = 0, behindSince } = store.lastAttempt() ?? {};
  const since = (time: number): string => `since ${minute(new Date(time).toISOString())}`;
  if (result === 'failed') return { name, state: 'failed', reason: error };
  if (halt?.kind === 'unavailable' || halt?.kind === 'refused') return { name, state: 'failed', reason: halt.message };

  const asked = Math.min(...new Inbox(store.dir).tickets().map(askedAt));
  if (Date.now() - asked > ON_DEMAND_OVERDUE_MS)
    return { name, state: 'overdue', reason: `A dream on demand has been open ${since(asked)}.` };

  const byResult = { waiting: 'It waits for a batch.', unfinished: 'Its last dream left work for the next.' };
  const why = halt?.message ?? (result && result !== 'done' ? byResult[result] : 'No worker has reached its job.');
  const behind = Math.min(behindSince ? Date.parse(behindSince) : Infinity, queuedAt);
  if (Date.now() - behind > OVERDUE_MS) return { name, state: 'overdue', reason: `Behind ${since(behind)}. ${why}` };
  if (problems > 0) {
    const reason = `Its last dream could not use ${count(problems, 'input')}. To see which: memdream run ${shellWord(name)}`;
    return { name, state: 'partial', reason };
  }
  return result === 'unfinished' ? { name, state: 'behind', reason: why } : undefined;
}
