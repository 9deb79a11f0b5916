import { setImmediate } from 'node:timers/promises';
import type { Job } from 'bullmq';
import { refreshSummary } from '../src/actions/summary.ts';
import { fleetReport } from '../src/fleet/summaries.ts';
import { tickAfter } from '../src/fleet/ticks.ts';
import type { OpenNamespace } from '../src/namespace/open.ts';
import { delayJob } from '../src/queue/delays.ts';
import type { JobContext, JobType } from '../src/queue/job-type.ts';
import { renderReport } from '../src/queue/renderings.ts';
import type { Summary } from '../src/state/summary.ts';
import type { Reported } from '../src/store/fleet-reports.ts';
import { LockedError } from '../src/store/lock.ts';

const MAX_CRASHES = 3;

/** Writes the fleet's report after each night. A second run finds the night reported, and does nothing. */
export const reportJob: JobType = {
  name: 'report',
  slots: () => 1,
  isDue: async (context) => (await unreported(context)) !== undefined,

  async run(job, context) {
    try {
      await context.files.reports.withReportLock(() => report(job, context));
    } catch (error) {
      if (error instanceof LockedError)
        await delayJob(job, { why: 'Waiting for another report to end', ms: context.waits.locked }, context);
      if (context.signal.aborted)
        await delayJob(job, { why: 'Handed back by a worker that is stopping', ms: 0 }, context);
      throw error;
    }
  },
};

async function report(job: Job, context: JobContext): Promise<void> {
  const { fleet, files, log, signal } = context;
  const began = Date.now();
  const due = await unreported(context);
  if (!due) return;
  // After repeated crashes, use the stored summaries, so that one namespace cannot keep crashing workers.
  const keepsCrashing = job.stalledCounter >= MAX_CRASHES;
  if (keepsCrashing)
    log.error(
      `A worker died or froze ${MAX_CRASHES} times in this report, so it uses the summaries as they are stored. Check the worker's memory limit.`,
    );
  // Notes go stale with time alone, so namespaces that no dream touched are refreshed too.
  const refreshed = async (opened: OpenNamespace): Promise<Summary> => {
    await setImmediate(undefined, { signal });
    return (await refreshSummary(opened)).summary;
  };
  const report = await fleetReport(fleet, keepsCrashing ? {} : { summaryOf: refreshed, followsMoves: true });
  signal.throwIfAborted();
  files.reports.write({ time: report.time, ...due }, renderReport(report, fleet));
  const counts = { namespaces: report.namespaces.length, errors: report.totals.errors, ms: Date.now() - began };
  log[counts.errors > 0 ? 'warn' : 'info']({ ...due, ...counts, path: files.reports.last()?.path }, 'Reported');
}

/** Returns the sweep that needs a report now, if any. State files decide this, so losing Redis only delays it. */
async function unreported({ fleet, files, queues, waits }: JobContext): Promise<Omit<Reported, 'time'> | undefined> {
  const sweep = files.lastSweep.read();
  const last = files.reports.last();
  if (!sweep || (last?.sweep === sweep.time && last.dreamsLeft === 0)) return undefined;
  const since = Date.parse(last?.time ?? files.establish().since);
  const isIntervalOver = Math.abs(Date.now() - since) >= waits.report;
  if (last && !isIntervalOver) return undefined;

  // Count before reading the mark: an empty queue means "done" only if Redis has not lost this sweep.
  const { active, waiting, delayed } = await queues.depth();
  if ((await queues.mark()) !== sweep.time) return undefined;
  const dreamsLeft = active + waiting + delayed;
  // A night that outlasts the next tick is reported as it stands, or a busy or stopped fleet would have no report.
  const nightBegan = last?.dreamsLeft ? since : tickAfter(fleet, since);
  const isOutlasted = isIntervalOver && Date.parse(sweep.time) >= tickAfter(fleet, nightBegan);
  return dreamsLeft === 0 || isOutlasted ? { night: sweep.night, sweep: sweep.time, dreamsLeft } : undefined;
}
