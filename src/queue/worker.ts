import { setTimeout as sleep } from 'node:timers/promises';
import { DelayedError, type Job, RateLimitError, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { JOB_TYPES } from '../../jobs/all.ts';
import { errorMessage } from '../errors.ts';
import { hasModel } from '../model/access.ts';
import type { Fleet } from '../namespace/fleet.ts';
import { VERSION } from '../package.ts';
import { FleetFiles } from '../store/fleet-files.ts';
import { reloadingFleet } from './current-fleet.ts';
import type { JobContext, JobType } from './job-type.ts';
import { Metrics } from './metrics.ts';
import { monitor } from './monitor.ts';
import { LIMITER, Queues } from './queues.ts';
import { connect, explain } from './redis.ts';
import { settingsIn } from './shared-model.ts';
import { keepUp } from './upkeep.ts';
import { type Waits, waitsFrom } from './waits.ts';

export interface WorkerOptions {
  /** Called again whenever the config file changes. */
  openFleet: () => Fleet;
  env: NodeJS.ProcessEnv;
  log: Logger;
  stopping: AbortSignal;
}

const HAND_BACK_MS = 8000;
/** Time for Redis to record that the last job ended. If it misses that, the job reruns and finds nothing to do. */
const ACKNOWLEDGE_MS = 2000;
/** The job lock is never scaled below this, or a busy worker would be mistaken for a dead one. */
const SHORTEST_JOB_LOCK_MS = 3000;

/** Runs jobs until `stopping`. Returns false if a job could not be requeued; it is then recovered as after a crash. */
export async function work(setting: WorkerOptions): Promise<boolean> {
  const fleet = setting.openFleet();
  const waits = waitsFrom(setting.env);
  const redis = await connect(setting.env.REDIS_URL, { lasting: true });
  logOutages(redis, setting.log);
  try {
    return await workOn(redis, fleet, waits, setting);
  } finally {
    redis.disconnect();
  }
}

async function workOn(redis: Redis, first: Fleet, waits: Waits, setting: WorkerOptions): Promise<boolean> {
  const { openFleet, env, log, stopping } = setting;
  const files = new FleetFiles(first);
  const queues = new Queues(redis, files.establish().id);
  const fleet = reloadingFleet(first, openFleet, log);
  const graceOver = new AbortController();
  const shared = { files, queues, log, metrics: new Metrics(), env, waits, signal: graceOver.signal };
  const current = (): JobContext => ({ ...shared, fleet: fleet() });
  // Listen first, so that a worker whose port is taken fails before it changes the queue.
  const listening = await monitor(current, stopping);

  // A restart tells us that the operator has fixed the key. If not, the first request stops the fleet again.
  files.clearStop();
  if (!settingsIn(first.config).every((settings) => hasModel(settings, env)))
    log.warn('No model: set ANTHROPIC_API_KEY, or via in the config. Until then, dreams make only structural repairs.');
  const running = new Set<Promise<void>>();
  const workers = JOB_TYPES.map((type) => ({ type, worker: startWorker(type, current, running) }));
  const where = { config: first.config.path, state: first.stateRoot, keys: queues.prefix, listening };
  log.info({ version: VERSION, ...where }, 'Started');

  const updateWorkers = async (): Promise<void> => {
    for (const { type, worker } of workers) {
      worker.concurrency = type.slots(fleet());
      if (await type.isDue?.(current())) await queues.addOnce(type.name, waits.longestRetry);
    }
  };
  await keepUp(current, updateWorkers, stopping);

  log.info('Stopping');
  const grace = setTimeout(() => graceOver.abort(), waits.grace);
  const isClean = await Promise.race([
    Promise.all(workers.map(({ worker }) => worker.close())).then(() => true),
    // `close` hangs while Redis is down, so stop as well once no job is running.
    drained(running).then(() => true),
    sleep(waits.grace + HAND_BACK_MS, false, { ref: false }),
  ]);
  clearTimeout(grace);
  if (isClean) log.info('Stopped');
  else log.warn('Stopped before every job was handed back. The next worker resumes them.');
  return isClean;
}

async function drained(running: Set<Promise<void>>): Promise<void> {
  do {
    await Promise.allSettled(running);
    await sleep(ACKNOWLEDGE_MS, undefined, { ref: false });
  } while (running.size > 0);
}

function startWorker(type: JobType, current: () => JobContext, running: Set<Promise<void>>): Worker {
  const { fleet, queues, log, waits } = current();
  const process = async (job: Job): Promise<void> => {
    const jobLog = log.child({ job: type.name, namespace: job.data.namespace, night: job.data.night });
    const run = type.run(job, { ...current(), log: jobLog });
    running.add(run);
    try {
      await run;
    } catch (error) {
      if (error instanceof DelayedError || error instanceof RateLimitError) throw error;
      // Replace the error, because BullMQ stores its message and stack in Redis, and they could quote a note.
      const message = explain(error);
      jobLog.error(message);
      throw new Error(message);
    } finally {
      running.delete(run);
    }
  };
  const worker = new Worker(type.name, process, {
    connection: queues.redis,
    prefix: queues.prefix,
    concurrency: type.slots(fleet),
    lockDuration: Math.max(waits.stalled, SHORTEST_JOB_LOCK_MS),
    stalledInterval: Math.ceil(waits.stalled / 2),
    runRetryDelay: waits.locked,
    // A job decides for itself when to give up, so that it can say why.
    maxStalledCount: 100,
    limiter: LIMITER,
    maximumRateLimitDelay: waits.upkeep,
    removeOnComplete: { count: 0 },
    removeOnFail: { count: 100 },
  });
  return worker.on('error', (error) => {
    if (queues.redis.status === 'ready') log.warn({ job: type.name }, errorMessage(error));
  });
}

/** Logs once for each outage, and not for each attempt to reconnect. */
function logOutages(redis: Redis, log: Logger): void {
  redis.once('reconnecting', () => {
    log.error('Lost the connection to Redis, and will keep trying');
    redis.once('ready', () => {
      log.info('Redis is back');
      logOutages(redis, log);
    });
  });
}
