import type { Fleet } from '../namespace/fleet.ts';
import type { FleetHealth } from '../report/status-text.ts';
import { minute } from '../report/terminal.ts';
import { FleetFiles } from '../store/fleet-files.ts';
import type { Reported } from '../store/fleet-reports.ts';
import { Queues } from './queues.ts';
import { withRedis } from './redis.ts';
import { isScheduled, sweepDueAt, tickAfter } from './schedule.ts';
import { findTroubles } from './troubles.ts';

/** A sweep of many namespaces takes a while to record itself. */
const SWEEP_OVERDUE_MS = 300_000;

export interface FleetStatus extends FleetHealth {
  /** `path` is the HTML file. The JSON and the Markdown are beside it. */
  lastReport: (Reported & { path: string }) | null;
}

/** Writes no file, so read access to the state is enough. */
export async function statusOf(fleet: Fleet, redisUrl: string | undefined): Promise<FleetStatus> {
  const files = new FleetFiles(fleet);
  const { workers, queue, scheduled, queuedAt, reportError } = await withRedis(redisUrl, (redis) =>
    askRedis(fleet, new Queues(redis, files.identity()?.id ?? 'unstarted')),
  );
  const namespaces = await findTroubles(fleet, queuedAt);
  const stop = files.stopped();
  const dueAt = sweepDueAt(fleet, files);
  const attention = [
    stop && `The fleet has been stopped since ${minute(stop.time)}. ${stop.message} Restart the workers to resume.`,
    workers === 0 && 'No worker is running for this config file and state folder. Start one: memdream worker',
    !scheduled && "Redis lacks this config's schedule. A worker sets it within seconds; if not, see its log.",
    Date.now() - dueAt > SWEEP_OVERDUE_MS &&
      `The sweep is overdue: it was due at ${minute(new Date(dueAt).toISOString())}. A worker catches up by itself; if not, see its log.`,
    reportError && `The fleet's report could not be written, and will be tried again. ${reportError}`,
  ].filter((text) => typeof text === 'string');

  const lastSweep = files.lastSweep.read() ?? null;
  const days = [...new Set([fleet.day(), lastSweep?.night ?? fleet.day()])];
  const { cron, tz } = fleet.config.schedule;
  return {
    ok: attention.length === 0 && namespaces.troubles.every(({ state }) => state === 'behind'),
    attention,
    workers,
    schedule: { cron, tz, next: new Date(tickAfter(fleet, Date.now())).toISOString() },
    lastSweep,
    lastReport: files.reports.last() ?? null,
    queue,
    spend: { budget: fleet.config.nightBudget, days: days.map((day) => ({ day, ...fleet.allowance.balance(day) })) },
    namespaces,
  };
}

async function askRedis(
  fleet: Fleet,
  queues: Queues,
): Promise<
  Pick<FleetHealth, 'workers' | 'queue'> & { scheduled: boolean; queuedAt: Map<string, number>; reportError?: string }
> {
  const [report] = await queues.named('report').getJobs(['delayed', 'waiting', 'active']);
  return {
    workers: await queues.dream.getWorkersCount(),
    queue: { ...(await queues.depth()), backOffMs: await queues.backOffMs() },
    scheduled: await isScheduled(fleet, queues),
    queuedAt: await queues.queuedAt(),
    reportError: report?.failedReason,
  };
}
