import { statusText } from '../report/status-text.ts';
import { minute, paintFor, safe } from '../report/terminal.ts';
import { FleetFiles } from '../store/fleet-files.ts';
import { Heartbeats } from '../store/heartbeat.ts';
import { type ExitCode, print } from './output.ts';
import { openFleet, type TargetFlags } from './target.ts';

export default async function statusCommand(flags: TargetFlags & { alive?: boolean }): Promise<ExitCode> {
  const fleet = openFleet(flags);
  if (flags.alive) {
    const alive = new Heartbeats(new FleetFiles(fleet)).isAliveHere();
    const text = `${alive ? 'A' : 'No'} worker on this host has reached Redis in the last minute.\n`;
    print(flags.json, { alive }, () => text);
    return alive ? 0 : 1;
  }
  // BullMQ is loaded only here, because `--alive` runs all day as a health check and does not need it.
  const { statusOf } = await import('../queue/status.ts');
  const status = await statusOf(fleet, process.env.REDIS_URL);
  const { lastReport } = status;
  const report = lastReport ? `\nThe report of ${minute(lastReport.time)}: ${safe(lastReport.path)}\n` : '';
  print(flags.json, status, () => statusText(status, paintFor(process.stdout, process.env)) + report);
  return status.ok ? 0 : 1;
}
