import { MemdreamError } from '../errors.ts';

const WAITS_MS = {
  /** The interval at which a worker checks the config, the schedule and whether Redis has lost jobs. */
  upkeep: 10_000,
  /** The delay before a job retries a namespace that another process has locked. */
  locked: 5000,
  /** The delay before a job checks again whether released reservations have made room under a cap. */
  holds: 60_000,
  /** The first and the longest delay between polls of a batch. */
  batch: 5000,
  longestBatch: 600_000,
  /** The first and the longest delay after the API was busy or gave no reply. */
  retry: 30_000,
  longestRetry: 900_000,
  /** The least time between two reports. */
  report: 3_600_000,
  /** The interval at which a worker counts the namespaces for its metrics. */
  census: 300_000,
  /** How long a job's worker may be silent before the job goes to another. */
  stalled: 30_000,
  /** How long running jobs may go on after SIGTERM. */
  grace: 20_000,
};

export type Waits = typeof WAITS_MS;

/** MEMDREAM_TIME_SCALE multiplies every wait, so that a rehearsal or a test need not take hours. */
export function waitsFrom(env: NodeJS.ProcessEnv): Waits {
  const scale = Number(env.MEMDREAM_TIME_SCALE || 1);
  if (!(scale >= 0.001 && scale <= 1))
    throw new MemdreamError('MEMDREAM_TIME_SCALE must be a number from 0.001 to 1. Correct it, or unset it.');
  return Object.fromEntries(Object.entries(WAITS_MS).map(([name, ms]) => [name, Math.ceil(ms * scale)])) as Waits;
}

export function doubled(first: number, times: number, longest: number): number {
  return Math.min(first * 2 ** times, longest);
}
