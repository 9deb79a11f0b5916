import { listNamespaces } from '../config/namespaces.ts';
import { withoutText } from '../errors.ts';
import { dueNamespaces } from '../fleet/due.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Status, Trouble } from '../report/status-text.ts';
import { minute } from '../report/terminal.ts';
import { FleetFiles } from '../store/fleet-files.ts';
import { Queues } from './queues.ts';
import { withRedis } from './redis.ts';
import { isScheduled, sweepDueAt, tickAfter } from './schedule.ts';
import { troubleOf } from './troubles.ts';

/** A sweep of many namespaces takes a while to record itself. */
const SWEEP_OVERDUE_MS = 300_000;
const WORST_FIRST: Trouble['state'][] = ['failed', 'overdue', 'partial', 'behind'];

/** It writes no file, so anyone who can read the state may ask. */
export async function statusOf(fleet: Fleet, redisUrl: string | undefined): Promise<Status> {
  const files = new FleetFiles(fleet);
  const { workers, queue, scheduled, queuedAt } = await withRedis(redisUrl, (redis) =>
    askRedis(fleet, new Queues(redis, files.identity()?.id ?? 'unstarted')),
  );
  const namespaces = await lookOver(fleet, queuedAt);
  const stop = files.stopped();
  const dueAt = sweepDueAt(fleet, files);
  const attention = [
    stop && `The fleet has been stopped since ${minute(stop.time)}. ${stop.message} Restart the workers to resume.`,
    workers === 0 && 'No worker is running for this config file and state folder. Start one: memdream worker',
    !scheduled && "Redis lacks this config's schedule. A worker sets it within seconds; if not, see its log.",
    Date.now() - dueAt > SWEEP_OVERDUE_MS &&
      `The sweep is overdue: it was due at ${minute(new Date(dueAt).toISOString())}. A worker catches up by itself; if not, see its log.`,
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
    queue,
    spend: { budget: fleet.config.nightBudget, days: days.map((day) => ({ day, ...fleet.allowance.balance(day) })) },
    namespaces,
  };
}

async function askRedis(
  fleet: Fleet,
  queues: Queues,
): Promise<Pick<Status, 'workers' | 'queue'> & { scheduled: boolean; queuedAt: Map<string, number> }> {
  const { dream } = queues;
  const { active = 0, waiting = 0, prioritized = 0, delayed = 0 } = await dream.getJobCounts();
  const jobs = await dream.getJobs(['active', 'waiting', 'prioritized']);
  return {
    workers: await dream.getWorkersCount(),
    queue: { active, waiting: waiting + prioritized, delayed, backOffMs: await queues.backOffMs() },
    scheduled: await isScheduled(fleet, queues),
    // A job that ends while they are listed leaves a gap.
    queuedAt: new Map(jobs.filter(Boolean).map((job) => [job.data.namespace, job.timestamp])),
  };
}

async function lookOver(fleet: Fleet, queuedAt: Map<string, number>): Promise<Status['namespaces']> {
  const listed = listNamespaces(fleet.config);
  // Whether there is a model depends on the workers' environment, not on ours.
  const { due, failed } = await dueNamespaces(fleet, listed.namespaces, () => false);
  const troubles = new Map<string, Trouble>();
  const fail = (name: string, reason: string): unknown => troubles.set(name, { name, state: 'failed', reason });
  for (const namespace of listed.namespaces) {
    try {
      const trouble = troubleOf(fleet, namespace, queuedAt.get(namespace.name));
      if (trouble) troubles.set(namespace.name, trouble);
    } catch (error) {
      fail(namespace.name, withoutText(error));
    }
  }
  for (const { name, error } of [...listed.failed, ...failed]) fail(name, error);
  return {
    total: listed.namespaces.length + listed.failed.length,
    due: due.length,
    troubles: WORST_FIRST.flatMap((state) => [...troubles.values()].filter((trouble) => trouble.state === state)),
  };
}
