import type { Fleet } from '../namespace/fleet.ts';
import type { FleetFiles } from '../store/fleet-files.ts';
import type { Queues } from './queues.ts';

const SCHEDULER = 'nightly';

/** Whether Redis was emptied, or came back from a snapshot older than the last sweep. */
export async function hasLostJobs(queues: Queues, files: FleetFiles): Promise<boolean> {
  return (await queues.mark()) !== markFor(files);
}

export function markFor(files: FleetFiles): string {
  return files.lastSweep.read()?.time ?? 'never';
}

export async function isScheduled({ config }: Fleet, queues: Queues): Promise<boolean> {
  const scheduler = await queues.sweep.getJobScheduler(SCHEDULER);
  return scheduler?.pattern === config.schedule.cron && scheduler.tz === config.schedule.tz;
}

/** Writes the schedule only if it changed, because an upsert drops an overdue tick. */
export async function keepScheduled(fleet: Fleet, queues: Queues): Promise<'kept' | 'set'> {
  if (await isScheduled(fleet, queues)) return 'kept';
  const { cron, tz } = fleet.config.schedule;
  await queues.sweep.setGlobalConcurrency(1);
  await queues.sweep.upsertJobScheduler(SCHEDULER, { pattern: cron, tz }, { name: 'sweep' });
  return 'set';
}
