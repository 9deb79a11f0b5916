import { basename } from 'node:path';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { shortDigest } from '../text/digest.ts';

/** Everything that is stored in Redis about a dream. */
export interface DreamData {
  namespace: string;
  /** Only a nightly dream has a night. */
  night?: string;
  /** A dream on demand names its state directory, so that it can be answered even if the namespace is gone. */
  state?: string;
  /** How often the pending batch was polled, and how many halts came in a row. Each lengthens the next delay. */
  polls?: number;
  halts?: number;
}

/** This limit is never reached. BullMQ applies a back-off only to workers that have a limiter. */
export const LIMITER = { max: 1e9, duration: 1000 };
const JOBS_AT_ONCE = 500;
const MAX_TRIES = 100;

const onDemandId = (namespace: string): string => `now-${shortDigest(namespace)}`;

/** One fleet's part of a Redis: a queue for each job type, named after it. */
export class Queues {
  readonly redis: Redis;
  readonly prefix: string;
  readonly sweep: Queue;
  readonly dream: Queue<DreamData>;
  readonly #opened = new Map<string, Queue>();

  constructor(redis: Redis, fleetId: string) {
    this.redis = redis;
    this.prefix = `memdream:${fleetId}`;
    this.sweep = this.named('sweep');
    this.dream = this.named('dream');
  }

  named(name: string): Queue {
    // A queue's errors are ignored, because they repeat the connection's.
    const queue =
      this.#opened.get(name) ?? new Queue(name, { connection: this.redis, prefix: this.prefix }).on('error', () => {});
    this.#opened.set(name, queue);
    return queue;
  }

  /** Adds a job unless one is queued. A failed job stays queued, and is retried after `retryMs`. */
  async addOnce(name: string, retryMs: number): Promise<void> {
    await this.named(name).add(name, {}, { deduplication: { id: name }, attempts: MAX_TRIES, backoff: retryMs });
  }

  /** The job has no priority, so it runs before nightly ones. Requests made while it runs merge into one follow-up. */
  async addOnDemand(namespace: string, stateDir: string): Promise<void> {
    const deduplication = { id: onDemandId(namespace), keepLastIfActive: true, reschedule: true };
    await this.dream.add('dream', { namespace, state: basename(stateDir) }, { deduplication });
  }

  async isRunningOnDemand(namespace: string): Promise<boolean> {
    const id = await this.dream.getDeduplicationJobId(onDemandId(namespace));
    return id !== null && (await this.dream.getJobState(id)) === 'active';
  }

  /** The order is stored as priorities, so it survives delays. A delayed job from an earlier sweep is replaced. */
  async addNightly(namespaces: string[], night: string): Promise<void> {
    const jobs = namespaces.map((namespace, i) => {
      const deduplication = { id: `night-${shortDigest(namespace)}`, replace: true };
      return { name: 'dream', data: { namespace, night }, opts: { priority: i + 1, deduplication } };
    });
    for (let i = 0; i < jobs.length; i += JOBS_AT_ONCE) await this.dream.addBulk(jobs.slice(i, i + JOBS_AT_ONCE));
  }

  /** A running job cannot be removed, but it finds its namespace erased and ends. */
  async removeDreams(namespace: string): Promise<void> {
    const jobs = await this.dream.getJobs(['waiting', 'prioritized', 'delayed', 'failed']);
    for (const job of jobs) {
      if (job?.id && job.data.namespace === namespace) await this.dream.remove(job.id);
    }
    // Delete the event stream too: nothing reads it, and failure events contain paths.
    await this.redis.del(this.dream.toKey('events'));
  }

  /** Adds a sweep outside the schedule. The sweep itself decides whether there is anything to catch up on. */
  async addCatchUp(): Promise<void> {
    await this.sweep.add('sweep', {}, { deduplication: { id: 'catch-up', keepLastIfActive: true } });
  }

  /** Counts the dreams at one instant. Delayed ones are waiting for a batch, a lock, a cap or a retry. */
  async depth(): Promise<Record<'active' | 'waiting' | 'delayed', number>> {
    const { active = 0, waiting = 0, prioritized = 0, delayed = 0 } = await this.dream.getJobCounts();
    return { active, waiting: waiting + prioritized, delayed };
  }

  /** Maps each namespace whose dream is running or waiting to the time when it was queued. */
  async queuedAt(): Promise<Map<string, number>> {
    const jobs = await this.dream.getJobs(['active', 'waiting', 'prioritized']);
    // A job that ends while they are listed leaves a gap.
    return new Map(jobs.filter(Boolean).map((job) => [job.data.namespace, job.timestamp]));
  }

  /** How long until a dream may start again. */
  async backOffMs(): Promise<number> {
    return Math.max(0, await this.dream.getRateLimitTtl(LIMITER.max));
  }

  /** The time of the last sweep that this Redis knows of. If the files have another time, Redis has lost jobs. */
  async mark(): Promise<string | null> {
    return this.redis.get(`${this.prefix}:swept`);
  }

  async setMark(time: string): Promise<void> {
    await this.redis.set(`${this.prefix}:swept`, time);
  }
}
