import { createRequire } from 'node:module';
import type { Fleet } from '../namespace/fleet.ts';
import type { FleetFiles } from '../store/fleet-files.ts';

/** BullMQ's scheduler asks the same parser, so the two agree. */
export function tickAfter({ config }: Pick<Fleet, 'config'>, time: number): number {
  // The parser is slow to load, and a report on one namespace imports this file without needing it.
  const { CronExpressionParser }: typeof import('cron-parser') = createRequire(import.meta.url)('cron-parser');
  const ticks = CronExpressionParser.parse(config.schedule.cron, { currentDate: time, tz: config.schedule.tz });
  return ticks.hasNext() ? ticks.next().getTime() : Infinity;
}

/** The first scheduled time after the last sweep. It comes from files, so many missed ticks cause only one sweep. */
export function sweepDueAt(fleet: Fleet, files: FleetFiles): number {
  const since = files.lastSweep.read()?.time ?? files.identity()?.since;
  return tickAfter(fleet, since ? Date.parse(since) : Date.now());
}
