import { setImmediate } from 'node:timers/promises';
import { listNamespaces } from '../config/namespaces.ts';
import { isVacant } from '../dream/withdrawal.ts';
import { withoutText } from '../errors.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { Attempt } from '../state/attempt.ts';
import { atLeast, STATUSES } from '../state/statuses.ts';
import type { Summary } from '../state/summary.ts';
import { compareText } from '../text/lists.ts';

/** One namespace of the fleet. With neither summary nor error, it has not been reported on yet. */
export interface FleetRow {
  name: string;
  summary?: Summary | undefined;
  attempt?: Attempt | undefined;
  error?: string | undefined;
}

export interface FleetReport {
  time: string;
  /** The rows with an error come first, then the riskiest. */
  namespaces: FleetRow[];
  totals: Pick<
    Summary,
    'notes' | 'statuses' | 'held' | 'misled' | 'deadLinks' | 'waitingBytes' | 'expiringLogs' | 'spend'
  > & { findings: number; references: number; errors: number };
  /** USD by night, oldest first. */
  nights: { day: string; cost: number }[];
}

/** Builds the report from the stored summaries alone, without opening a note or a transcript. */
export function storedFleetReport(fleet: Fleet): Promise<FleetReport> {
  return fleetReport(fleet, ({ store }) => store.summary.read(), { followsMoves: false });
}

/** A namespace that cannot be read gets a row with its error, and does not fail the report. */
export async function fleetReport(
  fleet: Fleet,
  summaryOf: (opened: OpenNamespace) => Promise<Summary> | Summary | undefined,
  options?: { followsMoves: boolean },
): Promise<FleetReport> {
  const { namespaces, failed } = listNamespaces(fleet.config);
  const rows: FleetRow[] = [...failed];
  for (const [i, namespace] of namespaces.entries()) {
    if (i % 100 === 0) await setImmediate();
    try {
      const opened = fleet.open(namespace, options);
      if (isVacant(opened)) continue;
      const attempt = opened.store.lastAttempt();
      rows.push({ name: namespace.name, summary: await summaryOf(opened), attempt, error: attempt?.error });
    } catch (error) {
      rows.push({ name: namespace.name, error: withoutText(error) });
    }
  }
  const wrong = ({ summary }: FleetRow): number =>
    Number(summary !== undefined && atLeast('doubtful', summary.statuses) > 0);
  rows.sort(
    (a, b) =>
      Number(!a.error) - Number(!b.error) ||
      wrong(b) - wrong(a) ||
      (b.summary?.risk ?? 0) - (a.summary?.risk ?? 0) ||
      compareText(a.name, b.name),
  );
  const nights = Object.entries(fleet.allowance.days()).map(([day, { spent }]) => ({ day, cost: spent }));
  return { time: new Date().toISOString(), namespaces: rows, totals: totalsOf(rows), nights };
}

export function withoutNamespace(report: FleetReport, name: string): FleetReport {
  const namespaces = report.namespaces.filter((row) => row.name !== name);
  return { ...report, namespaces, totals: totalsOf(namespaces) };
}

function totalsOf(rows: FleetRow[]): FleetReport['totals'] {
  const sum = (of: (summary: Summary) => number): number =>
    rows.reduce((total, { summary }) => total + (summary ? of(summary) : 0), 0);
  const fields = [
    'notes',
    'held',
    'misled',
    'findings',
    'deadLinks',
    'references',
    'waitingBytes',
    'expiringLogs',
    'spend',
  ] as const;
  const sums = Object.fromEntries(fields.map((name) => [name, sum((summary) => summary[name] ?? 0)]));
  const statuses = Object.fromEntries(STATUSES.map((status) => [status, sum((summary) => summary.statuses[status])]));
  return { ...sums, statuses, errors: rows.filter((row) => row.error).length } as FleetReport['totals'];
}
