import { setTimeout as sleep } from 'node:timers/promises';
import { whyWithdrawn } from '../dream/withdrawal.ts';
import { namespaceCalled } from '../fleet/listing.ts';
import type { Fleet } from '../namespace/fleet.ts';
import { WithdrawnError } from '../store/consent.ts';
import { FleetFiles } from '../store/fleet-files.ts';
import { type DreamResponse, Inbox } from '../store/inbox.ts';
import { Queues } from './queues.ts';
import { withRedis } from './redis.ts';

export interface EnqueueOptions {
  /** Read every transcript again from its start. */
  full?: boolean;
  /** Return only once the dream has ended, or the fleet has stopped. */
  wait?: boolean;
  onProgress?: (doing: string) => void;
  /** By default REDIS_URL, or else a Redis on this machine. */
  redisUrl?: string;
}

export interface Enqueued extends DreamResponse {
  namespace: string;
  /** The number of workers at the time of enqueueing. With none, the dream waits until one starts. */
  workers: number;
  /** Why the fleet is stopped. The dream stays queued until it resumes. */
  stopped?: string;
}

const POLL_MS = 100;

/** Asks the workers to dream a namespace now, ahead of the nightly work. */
export async function enqueue(fleet: Fleet, name: string, options: EnqueueOptions = {}): Promise<Enqueued> {
  const { wait, onProgress, redisUrl = process.env.REDIS_URL } = options;
  const namespace = namespaceCalled(fleet, name);
  const files = new FleetFiles(fleet);
  const opened = fleet.open(namespace);
  const { store } = opened;
  const withdrawn = whyWithdrawn(opened);
  if (withdrawn) throw new WithdrawnError(withdrawn);
  const { dir } = store;
  const inbox = new Inbox(dir);
  const { ticket, workers } = await withRedis(redisUrl, async (redis) => {
    const queues = new Queues(redis, files.establish().id);
    const workers = await queues.dream.getWorkersCount();
    // Write the ticket before adding the job, because a job that finds no ticket does nothing.
    const ticket = inbox.add(options);
    await queues.addOnDemand(namespace.name, dir);
    return { ticket, workers };
  });

  const queued = { namespace: namespace.name, workers };
  let shown: string | undefined;
  for (; wait && !files.stopped(); await sleep(POLL_MS)) {
    const isOpen = inbox.isOpen(ticket);
    const { answer, doing = workers > 0 ? 'Queued' : 'Queued, but no worker is running' } = inbox.collect(ticket) ?? {};
    if (answer) return { ...queued, ...answer };
    if (!isOpen) return { ...queued, error: 'Its state folder was removed before it was dreamed. Enqueue it again.' };
    if (doing !== shown) onProgress?.(doing);
    shown = doing;
  }
  return { ...queued, stopped: files.stopped()?.message };
}
