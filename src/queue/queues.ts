import { basename } from 'node:path';
import { type JobsOptions, Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { shortDigest } from '../text/digest.ts';

/** All that Redis knows of a dream. */
export interface DreamData {
  namespace: string;
  /** A nightly dream has its night. */
  night?: string;
  /** One on demand has the name of its state directory, so that it can be answered even if the namespace is gone. */
  state?: string;
  /** Looks at the pending batch, and halts in a row. Each makes the next pause longer. */
  polls?: number;
  halts?: number;
}

/** Never reached, but a back-off binds only the workers that have a limiter. */
export const LIMITER = { max: 1e9, duration: 1000 };
const JOBS_AT_ONCE = 500;
const MAX_TRIES = 100;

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
    // Its errors repeat the connection's own.
    const queue =
      this.#opened.get(name) ?? new Queue(name, { connection: this.redis, prefix: this.prefix }).on('error', () => {});
    this.#opened.set(name, queue);
    return queue;
  }

  /** Unless there is one already. One that fails keeps its place, and so the next try comes after `retryMs`. */
  async addOnce(name: string, retryMs: number): Promise<void> {
    await this.named(name).add(name, {}, { deduplication: { id: name }, attempts: MAX_TRIES, backoff: retryMs });
  }

  /** A job with no priority goes before all that have one. While one is running, the rest collapse into one more. */
  async addOnDemand(namespace: string, stateDir: string): Promise<void> {
    const deduplication = { id: `now-${shortDigest(namespace)}`, keepLastIfActive: true, reschedule: true };
    await this.dream.add('dream', { namespace, state: basename(stateDir) }, { deduplication });
  }

  /** The order is kept as a priority, so it survives a wait. A job left delayed by an earlier sweep takes its new place. */
  async addNightly(namespaces: string[], night: string): Promise<void> {
    const jobs = namespaces.map((namespace, i) => {
      const opts: JobsOptions = {
        priority: i + 1,
        deduplication: { id: `night-${shortDigest(namespace)}`, replace: true },
      };
      return { name: 'dream', data: { namespace, night }, opts };
    });
    for (let i = 0; i < jobs.length; i += JOBS_AT_ONCE) await this.dream.addBulk(jobs.slice(i, i + JOBS_AT_ONCE));
  }

  /** One that is running cannot be removed. It finds its namespace erased, and ends. */
  async removeDreams(namespace: string): Promise<void> {
    const jobs = await this.dream.getJobs(['waiting', 'prioritized', 'delayed', 'failed']);
    for (const job of jobs) {
      if (job?.id && job.data.namespace === namespace) await this.dream.remove(job.id);
    }
    // Nothing reads the events, and those of failures hold paths.
    await this.redis.del(this.dream.toKey('events'));
  }

  /** A sweep outside the schedule. It finds out for itself whether there is anything to catch up on. */
  async addCatchUp(): Promise<void> {
    await this.sweep.add('sweep', {}, { deduplication: { id: 'catch-up', keepLastIfActive: true } });
  }

  /** Dreams, counted at one instant. The delayed ones wait for a batch, a lock, a cap or a retry. */
  async depth(): Promise<Record<'active' | 'waiting' | 'delayed', number>> {
    const { active = 0, waiting = 0, prioritized = 0, delayed = 0 } = await this.dream.getJobCounts();
    return { active, waiting: waiting + prioritized, delayed };
  }

  /** By namespace, for the dreams that are running or next in line. */
  async queuedAt(): Promise<Map<string, number>> {
    const jobs = await this.dream.getJobs(['active', 'waiting', 'prioritized']);
    // A job that ends while they are listed leaves a gap.
    return new Map(jobs.filter(Boolean).map((job) => [job.data.namespace, job.timestamp]));
  }

  /** How long until a dream may start again. */
  async backOffMs(): Promise<number> {
    return Math.max(0, await this.dream.getRateLimitTtl(LIMITER.max));
  }

  /** The time of the last sweep whose jobs this Redis was given. If the files say otherwise, it has lost some. */
  async mark(): Promise<string | null> {
    return this.redis.get(`${this.prefix}:swept`);
  }

  async setMark(time: string): Promise<void> {
    await this.redis.set(`${this.prefix}:swept`, time);
  }
}
