import { setTimeout as sleep } from 'node:timers/promises';
import type { FleetReport } from '../fleet/summaries.ts';
import { WORST_FIRST } from '../fleet/troubles.ts';
import type { JobContext } from './job-type.ts';
import type { GaugeValue } from './metrics.ts';
import { survey } from './status.ts';

const REDIS_MS = 2000;

/** The counts that need a visit to every namespace. They are taken periodically, never during a scrape. */
export interface Census {
  time: string;
  namespaces: number;
  troubles: Record<string, number>;
  totals: FleetReport['totals'];
}

export async function takeCensus(context: JobContext): Promise<Census> {
  const { fleet, queues } = context;
  const queuedAt = await unlessDown(context, () => queues.queuedAt());
  const { report, namespaces } = await survey(fleet, { queuedAt });
  const [{ time, totals }, { total, troubles }] = [report, namespaces];
  const counts = WORST_FIRST.map((state) => [state, troubles.filter((trouble) => trouble.state === state).length]);
  return { time, namespaces: total, troubles: Object.fromEntries(counts), totals };
}

/** The fleet's gauges, the same from every worker. They cost four small files and one question to Redis. */
export async function readingsOf(context: JobContext, census: Census | undefined): Promise<GaugeValue[]> {
  const { fleet, files, queues } = context;
  const depth = await unlessDown(context, () => queues.depth());
  const seconds = (time: string | undefined): number | undefined => (time ? Date.parse(time) / 1000 : undefined);
  const today = { ...fleet.allowance.balance(fleet.day()) };
  const swept = seconds(files.lastSweep.read()?.time);
  const reported = seconds(files.reports.last()?.time);
  const counted = seconds(census?.time);
  return [
    { name: 'redis_up', help: 'Whether Redis answers this worker.', value: Number(depth !== undefined) },
    { name: 'queue_dreams', help: 'Dreams in the queue.', label: 'state', value: depth },
    { name: 'fleet_stopped', help: 'Whether a refusal has stopped the fleet.', value: files.stopped() ? 1 : 0 },
    { name: 'budget_usd', help: "The fleet's cap for a day.", value: fleet.config.nightBudget },
    { name: 'today_usd', help: "The fleet's spend and holds today.", label: 'state', value: today },
    { name: 'last_sweep_timestamp_seconds', help: 'When the last sweep began.', value: swept },
    { name: 'last_report_timestamp_seconds', help: 'When the last report was written.', value: reported },
    { name: 'last_census_timestamp_seconds', help: 'When namespaces and notes were counted.', value: counted },
    { name: 'namespaces', help: 'Configured namespaces.', value: census?.namespaces },
    { name: 'troubled_namespaces', help: 'Namespaces that status lists.', label: 'state', value: census?.troubles },
    { name: 'notes', help: 'Notes, by the stored summaries.', label: 'status', value: census?.totals.statuses },
    { name: 'held_changes', help: 'Changes that wait for a review.', value: census?.totals.held },
  ];
}

/** Returns undefined if Redis is down or slow. A worker's commands would otherwise hang for the whole outage. */
async function unlessDown<T>({ queues }: JobContext, ask: () => Promise<T>): Promise<T | undefined> {
  if (queues.redis.status !== 'ready') return undefined;
  return Promise.race([ask().catch(() => undefined), sleep(REDIS_MS, undefined, { ref: false })]);
}
