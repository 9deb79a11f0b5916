import { DelayedError, type Job, RateLimitError } from 'bullmq';
import type { Outcome } from '../dream/dream.ts';
import type { JobContext } from './job-type.ts';
import type { DreamData } from './queues.ts';
import { doubled, type Waits } from './waits.ts';

/** A job that must wait is delayed in Redis, where it holds no worker slot and uses up no attempt. */
export interface Delay {
  why: string;
  ms: number;
  /** What every other dream does meanwhile. */
  fleet?: 'back-off' | 'stop';
  counts?: Pick<DreamData, 'polls' | 'halts'>;
}

const MAX_RETRIES = 4;
const LONGEST_RETRY_AFTER_MS = 3_600_000;

/** Returns undefined when the job is over. Work that is left stays in the namespace's state for the next sweep. */
export function delayAfter({ run, halt, served }: Outcome, data: DreamData, waits: Waits): Delay | undefined {
  const { polls = 0, halts = 0 } = served ? {} : data;
  const retry = { ms: doubled(waits.retry, halts, waits.longestRetry), counts: { polls, halts: halts + 1 } };
  switch (halt?.kind) {
    case undefined: {
      const ms = doubled(waits.batch, polls, waits.longestBatch);
      return run ? undefined : { why: 'Waiting for a batch', ms, counts: { polls: polls + 1, halts: 0 } };
    }
    case 'busy': {
      const ms = Math.max(retry.ms, Math.min(halt.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS));
      return { ...retry, why: 'The API is busy, so the fleet backs off', ms, fleet: 'back-off' };
    }
    case 'unavailable': {
      // Progress does not reset this count, because a batch that returns no replies also counts as progress.
      const counts = { polls, halts: (data.halts ?? 0) + 1 };
      return counts.halts > MAX_RETRIES ? undefined : { ...retry, counts, why: 'Waiting to try the model again' };
    }
    case 'refused':
      return whileStopped(waits);
    case 'interrupted':
      return { why: 'Handed back by a worker that is stopping', ms: 0 };
    case 'cost-cap':
      // Only a nightly dream waits for reservations to clear. A dream on demand reports the cap at once.
      return halt.retryAfterMs && data.night ? { why: 'Waiting for room under a cap', ms: waits.holds } : undefined;
    case 'no-model':
      return undefined;
  }
}

export function whileStopped(waits: Waits): Delay {
  return { why: 'The fleet is stopped', ms: waits.upkeep, fleet: 'stop' };
}

/** Delays the job. It always throws, because that is how BullMQ learns that a job is not finished. */
export async function delayJob(job: Job<DreamData>, delay: Delay, { queues, log }: JobContext): Promise<never> {
  const { why, ms, fleet, counts } = delay;
  log[fleet === 'back-off' ? 'warn' : counts?.polls === 1 || counts?.halts ? 'info' : 'debug']({ ms }, why);
  if (counts) await job.updateData({ ...job.data, ...counts });
  if (fleet === 'back-off') {
    await queues.dream.rateLimit(ms);
    throw new RateLimitError();
  }
  if (fleet === 'stop') await queues.dream.pause();
  await job.moveToDelayed(Date.now() + ms, job.token);
  throw new DelayedError();
}
