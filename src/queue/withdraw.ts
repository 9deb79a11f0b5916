import { MemdreamError } from '../errors.ts';
import { type FleetReport, withoutNamespace } from '../fleet/summaries.ts';
import type { Fleet } from '../namespace/fleet.ts';
import { FleetFiles } from '../store/fleet-files.ts';
import { Queues } from './queues.ts';
import { withRedis } from './redis.ts';
import { renderReport } from './renderings.ts';

/** Takes an erased namespace out of the queue and the stored reports. Returns what it could not do, and why. */
export async function withdrawFromFleet(fleet: Fleet, name: string, redisUrl: string | undefined): Promise<string[]> {
  const files = new FleetFiles(fleet);
  const id = files.identity()?.id;
  if (id === undefined) return [];
  const revise = (json: string): ReturnType<typeof renderReport> | undefined => {
    const report: FleetReport = JSON.parse(json);
    const isNamed = report.namespaces.some((row) => row.name === name);
    return isNamed ? renderReport(withoutNamespace(report, name), fleet) : undefined;
  };
  const steps = {
    'Its jobs may still be queued': () => withRedis(redisUrl, (redis) => new Queues(redis, id).removeDreams(name)),
    "The fleet's reports may still name it": () => files.reports.revise(revise),
  };
  const unfinished: string[] = [];
  for (const [left, step] of Object.entries(steps)) {
    await step().catch((error) => {
      if (!(error instanceof MemdreamError)) throw error;
      unfinished.push(`${left}, so erase again once this is mended. ${error.message}`);
    });
  }
  return unfinished;
}
