import type { ConfiguredNamespace } from '../config/config.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Trouble } from '../report/status-text.ts';
import { minute } from '../report/terminal.ts';
import { askedAt, Inbox } from '../store/inbox.ts';
import { count, shellWord } from '../text/wording.ts';

/** Long enough for a batch's 24 hours, or for the next night to have had its turn. */
const OVERDUE_MS = 36 * 3_600_000;
const ON_DEMAND_OVERDUE_MS = 3_600_000;

/** What its last dream, its tickets and its job in the queue say is wrong with a namespace. */
export function troubleOf(fleet: Fleet, namespace: ConfiguredNamespace, queuedAt = Infinity): Trouble | undefined {
  const { name } = namespace;
  const store = fleet.store(namespace);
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
