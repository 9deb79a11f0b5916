import type { Attempt } from '../state/attempt.ts';
import { askedAt } from '../store/inbox.ts';
import { count, minute, shellWord } from '../text/wording.ts';

export const WORST_FIRST = ['failed', 'overdue', 'partial', 'behind'] as const;

/** What keeps a namespace from being dreamed in full. */
export interface Trouble {
  name: string;
  /** Only `behind` needs no attention: it has work left, and the next sweep puts it first. */
  state: (typeof WORST_FIRST)[number];
  reason: string;
}

/** Long enough for a batch's 24 hours, or for the next night to have had its turn. */
const OVERDUE_MS = 36 * 3_600_000;
const ON_DEMAND_OVERDUE_MS = 3_600_000;

/** Finds what is wrong with a namespace from its last dream, its open tickets and the age of its queued job. */
export function troubleOf(
  name: string,
  attempt: Attempt | undefined,
  tickets: string[],
  queuedAt = Infinity,
): Trouble | undefined {
  const { result, halt, error, problems = 0, behindSince } = attempt ?? {};
  if (result === 'failed') return { name, state: 'failed', reason: error || 'Its last dream failed.' };
  if (halt?.kind === 'unavailable' || halt?.kind === 'refused') return { name, state: 'failed', reason: halt.message };

  const asked = Math.min(...tickets.map(askedAt));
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

function since(time: number): string {
  return `since ${minute(new Date(time).toISOString())}`;
}
