import { staleness } from '../actions/staleness.ts';
import { listNamespaces } from '../config/namespaces.ts';
import { withoutText } from '../errors.ts';
import { dueNamespaces } from '../fleet/due.ts';
import { countMarks } from '../fleet/marks.ts';
import { type FleetReport, fleetReport, type ReportOptions, uncountedIn } from '../fleet/summaries.ts';
import { tickAfter } from '../fleet/ticks.ts';
import { WORST_FIRST } from '../fleet/troubles.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { FleetHealth } from '../report/status-text.ts';
import { FleetFiles } from '../store/fleet-files.ts';
import type { Reported } from '../store/fleet-reports.ts';
import { ifReadable } from '../store/neighbours.ts';
import { Queues } from './queues.ts';
import { withRedis } from './redis.ts';
import { isScheduled } from './schedule.ts';

export interface FleetStatus extends FleetHealth {
  /** `path` is the HTML file. The JSON and the Markdown are beside it. */
  lastReport: (Reported & { path: string }) | null;
}

interface InRedis {
  workers: number;
  depth: NonNullable<FleetHealth['queue']>;
  queuedAt: Map<string, number>;
}

/** How many missing or outdated summaries `status` makes up for. It names the namespaces that are left without one. */
const MOST_RECOUNTS = 100;

/** Writes no state, so read access to the state is enough. Without Redis, the queue and the workers are unknown. */
export async function statusOf(fleet: Fleet, redisUrl: string | undefined): Promise<FleetStatus> {
  const files = new FleetFiles(fleet);
  const { known, faults } = await askRedis(fleet, files, redisUrl).catch((error) => ({
    known: undefined,
    faults: [`The queue is unknown. ${withoutText(error)}`],
  }));
  const { report, namespaces } = await survey(fleet, known, MOST_RECOUNTS);
  const noticed = (level: string): string[] =>
    report.notices.filter((notice) => notice.level === level).map(({ message }) => message);
  const attention = [...noticed('error'), ...faults];

  const lastSweep = ifReadable(() => files.lastSweep.read()) ?? null;
  const days = [...new Set([fleet.day(), lastSweep?.night ?? fleet.day()])];
  const { cron, tz } = fleet.config.schedule;
  return {
    ok: attention.length === 0 && namespaces.troubles.every(({ state }) => state === 'behind'),
    attention,
    warnings: noticed('warning'),
    workers: known?.workers ?? null,
    schedule: { cron, tz, next: new Date(tickAfter(fleet, Date.now())).toISOString() },
    lastSweep,
    lastReport: ifReadable(() => files.reports.last()) ?? null,
    queue: known?.depth ?? null,
    spend: {
      budget: fleet.config.nightBudget,
      days: ifReadable(() => days.map((day) => ({ day, ...fleet.allowance.balance(day) }))) ?? [],
    },
    namespaces,
  };
}

/** The fleet's report, with what a sweep would find now. */
export async function survey(
  fleet: Fleet,
  queue: ReportOptions['queue'],
  mostRecounts = 0,
): Promise<{ report: FleetReport; namespaces: FleetHealth['namespaces'] }> {
  // Assume no model: whether there is one depends on the workers' environment, not on this process's.
  const { due, failed } = await dueNamespaces(fleet, listNamespaces(fleet.config).namespaces, () => false);
  const failures = new Map(failed.map(({ name, error }) => [name, error]));
  let recounts = 0;
  const summaryOf: ReportOptions['summaryOf'] = async (opened, { summary, isOutdated }) =>
    isOutdated && !failures.has(opened.namespace.name) && recounts++ < mostRecounts
      ? (await staleness(opened)).summary
      : summary;
  const report = await fleetReport(fleet, { queue, failures, summaryOf });
  const rows = report.namespaces;
  const uncountedNames = uncountedIn(rows);
  const troubles = rows.flatMap(({ trouble }) => trouble ?? []);
  return {
    report,
    namespaces: {
      total: rows.length,
      due: due.length,
      troubles: WORST_FIRST.flatMap((state) => troubles.filter((trouble) => trouble.state === state)),
      uncounted: uncountedNames.length,
      uncountedNames,
      marks: countMarks(rows),
    },
  };
}

async function askRedis(
  fleet: Fleet,
  files: FleetFiles,
  url: string | undefined,
): Promise<{ known: InRedis; faults: string[] }> {
  const id = files.identity()?.id ?? 'unstarted';
  return withRedis(url, async (redis) => {
    const queues = new Queues(redis, id);
    const [report] = await queues.named('report').getJobs(['delayed', 'waiting', 'active']);
    const faults = [
      !(await isScheduled(fleet, queues)) &&
        "Redis lacks this config's schedule. A worker sets it within seconds; if not, see its log.",
      report?.failedReason &&
        `The fleet's report could not be written, and will be tried again. ${report.failedReason}`,
    ];
    const known = {
      workers: await queues.dream.getWorkersCount(),
      depth: { ...(await queues.depth()), backOffMs: await queues.backOffMs() },
      queuedAt: await queues.queuedAt(),
    };
    return { known, faults: faults.flatMap((fault) => fault || []) };
  });
}
