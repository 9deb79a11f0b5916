import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { sweepDueAt } from '../fleet/ticks.ts';
import { Heartbeats } from '../store/heartbeat.ts';
import type { JobContext } from './job-type.ts';
import { explain } from './redis.ts';
import { hasLostJobs, keepScheduled } from './schedule.ts';

/** Redis can lose data silently, so each worker keeps comparing it with the state files until `stopping`. */
export async function keepUp(
  current: () => JobContext,
  onRound: () => Promise<void>,
  stopping: AbortSignal,
): Promise<void> {
  const { queues, files, log, waits } = current();
  const heartbeats = new Heartbeats(files);
  // Catch up after every reconnect: jobs added since Redis last saved can be lost without any other sign.
  let isNewConnection = true;
  queues.redis.on('ready', () => {
    isNewConnection = true;
  });

  const round = async (): Promise<void> => {
    const { fleet } = current();
    if ((await keepScheduled(fleet, queues)) === 'set') log.info(fleet.config.schedule, 'Set the schedule');
    const isStopped = files.stopped() !== undefined;
    if (isStopped !== (await queues.dream.isPaused())) await (isStopped ? queues.dream.pause() : queues.dream.resume());
    const isLate = sweepDueAt(fleet, files) + waits.upkeep < Date.now();
    const isSweeping = (await queues.sweep.getActiveCount()) > 0;
    if (isNewConnection || (!isSweeping && (isLate || (await hasLostJobs(queues, files))))) {
      isNewConnection = false;
      await queues.addCatchUp();
    }
    if (!stopping.aborted) heartbeats.beat();
    await onRound();
  };

  const rounds = async (): Promise<void> => {
    while (!stopping.aborted) {
      await round().catch((error) => log.error(`Upkeep failed. ${explain(error)}`));
      await sleep(waits.upkeep, undefined, { signal: stopping }).catch(() => {});
    }
  };
  // A round hangs while Redis is down, so do not wait for it once the worker is stopping.
  await Promise.race([rounds(), once(stopping, 'abort')]);
  heartbeats.end();
}
