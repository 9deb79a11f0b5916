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
import { following } from './current-fleet.ts';
import type { JobContext, JobType } from './job-type.ts';
import { Metrics } from './metrics.ts';
import { monitor } from './monitor.ts';
import { LIMITER, Queues } from './queues.ts';
import { connect, explain } from './redis.ts';
import { settingsIn } from './shared-model.ts';
import { keepUp } from './upkeep.ts';
import { type Waits, waitsFrom } from './waits.ts';

export interface WorkerSetting {
  /** Called again whenever the config file changes. */
  openFleet: () => Fleet;
  env: NodeJS.ProcessEnv;
  log: Logger;
  stopping: AbortSignal;
}

const HAND_BACK_MS = 8000;
/** For Redis to hear that the last job has ended. If it does not, that job runs again and finds nothing to do. */
const LAST_WORD_MS = 2000;
/** However the waits are scaled, a busy machine must not pass for a dead one. */
const SHORTEST_JOB_LOCK_MS = 3000;

/** Works until `stopping`. False if some job could not be handed back; it then comes back as after a crash. */
export async function work(setting: WorkerSetting): Promise<boolean> {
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

async function workOn(redis: Redis, first: Fleet, waits: Waits, setting: WorkerSetting): Promise<boolean> {
  const { openFleet, env, log, stopping } = setting;
  const files = new FleetFiles(first);
  const queues = new Queues(redis, files.establish().id);
  const fleet = following(first, openFleet, log);
  const impatience = new AbortController();
  const metrics = new Metrics();
  const current = (): JobContext => ({
    fleet: fleet(),
    files,
    queues,
    log,
    metrics,
    env,
    waits,
    signal: impatience.signal,
  });
  // First, so that a worker that cannot have its port has changed nothing.
  const listening = await monitor(current, stopping);

  // A restart is how the operator says that the key is mended. If it is not, one request finds that out.
  files.clearStop();
  if (!settingsIn(first.config).every((settings) => hasModel(settings, env)))
    log.warn('No model: set ANTHROPIC_API_KEY, or via in the config. Until then, dreams make only structural repairs.');
  const running = new Set<Promise<void>>();
  const workers = JOB_TYPES.map((type) => ({ type, worker: startWorker(type, current, running) }));
  log.info(
    { version: VERSION, config: first.config.path, state: first.stateRoot, keys: queues.prefix, listening },
    'Started',
  );

  const tend = async (): Promise<void> => {
    for (const { type, worker } of workers) {
      worker.concurrency = type.slots(fleet());
      if (await type.isDue?.(current())) await queues.addOnce(type.name, waits.longestRetry);
    }
  };
  await keepUp(current, tend, stopping);

  log.info('Stopping');
  const grace = setTimeout(() => impatience.abort(), waits.grace);
  const isClean = await Promise.race([
    Promise.all(workers.map(({ worker }) => worker.close())).then(() => true),
    // Closing takes as long as an outage does.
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
    await sleep(LAST_WORD_MS, undefined, { ref: false });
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
      // BullMQ would store the message and the stack in Redis.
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

/** Once for each outage, not for each try. */
function logOutages(redis: Redis, log: Logger): void {
  redis.once('reconnecting', () => {
    log.error('Lost the connection to Redis, and will keep trying');
    redis.once('ready', () => {
      log.info('Redis is back');
      logOutages(redis, log);
    });
  });
}
