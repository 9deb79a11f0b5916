import { setImmediate } from 'node:timers/promises';
import { listNamespaces } from '../config/namespaces.ts';
import { isVacant } from '../dream/withdrawal.ts';
import { withoutText } from '../errors.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { Attempt } from '../state/attempt.ts';
import { STATUSES } from '../state/statuses.ts';
import type { Summary } from '../state/summary.ts';
import { type Glance, Glances } from '../store/glance.ts';
import { ifReadable } from '../store/neighbours.ts';
import { findMissing } from './listing.ts';
import { type Mark, marksOf, sortedByNeed } from './marks.ts';
import { type Notice, noticesOf } from './notices.ts';
import { type Trouble, troubleOf } from './troubles.ts';

/** One namespace of the fleet. With neither summary nor error, it has not been reported on yet. */
export interface FleetRow {
  name: string;
  summary?: Summary | undefined;
  attempt?: Attempt | undefined;
  /** The reason of a trouble that is a failure. */
  error?: string | undefined;
  trouble?: Trouble | undefined;
  paused?: true | undefined;
  /** Set for a tenant whose folder is gone. */
  missing?: true | undefined;
  /** The reasons to look at it, the most pressing first. */
  marks: Mark[];
}

/** The one source of the fleet's page, `report --all`, `status` and the metrics. */
export interface FleetReport {
  time: string;
  notices: Notice[];
  /** In order of need. */
  namespaces: FleetRow[];
  totals: Pick<
    Summary,
    'notes' | 'statuses' | 'held' | 'misled' | 'deadLinks' | 'waitingBytes' | 'expiringLogs' | 'spend'
  > & { findings: number; references: number; errors: number };
  /** USD by night, oldest first. */
  nights: { day: string; cost: number }[];
}

export interface ReportOptions {
  /** Gives a namespace's summary in place of the stored one. Without it, no note or transcript is opened. */
  summaryOf?: (opened: OpenNamespace, stored: Glance) => Promise<Summary | undefined> | Summary | undefined;
  /** Looks for the former state of every namespace that has none, which reads some of its notes. */
  followsMoves?: boolean;
  /** What the caller has found to be wrong, by namespace. */
  failures?: Map<string, string>;
  /** What Redis says: how many workers run, and since when each queued dream has waited. */
  queue?: { workers?: number; queuedAt?: Map<string, number> } | undefined;
  /** Give the same one again, and no unchanged record is read twice. */
  glances?: Glances;
  /** How many runs may be looked at for damage, in the whole fleet. Each namespace's newest ones are. */
  mostRuns?: number;
}

const NAMESPACES_BETWEEN_YIELDS = 100;

/** A namespace that cannot be read gets a row with its error, and does not fail the report. */
export async function fleetReport(fleet: Fleet, options: ReportOptions = {}): Promise<FleetReport> {
  const { summaryOf, followsMoves = false, failures, queue, glances = new Glances(), mostRuns = Infinity } = options;
  const listing = listNamespaces(fleet.config);
  const { missing, renamed } = findMissing(fleet, listing);
  const newestRuns = Math.ceil(mostRuns / listing.namespaces.length);
  const rowOf = async (opened: OpenNamespace): Promise<FleetRow> => {
    const { name } = opened.namespace;
    const stored = glances.at(opened.store, newestRuns);
    const { attempt, tickets } = stored;
    const summary = summaryOf ? await summaryOf(opened, stored) : stored.summary;
    const paused = opened.isPaused() || undefined;
    const failure = failures?.get(name);
    const trouble = paused ? undefined : troubleOf(name, attempt, tickets, queue?.queuedAt?.get(name));
    return toRow({ name, summary, attempt, paused, trouble: failure ? failed(name, failure) : trouble });
  };

  const rows = [
    ...listing.failed.map(failedRow),
    ...missing.map((each) => ({ ...failedRow(each), missing: true as const })),
  ];
  for (const [i, namespace] of listing.namespaces.entries()) {
    if (i % NAMESPACES_BETWEEN_YIELDS === 0) await setImmediate();
    try {
      const opened = fleet.open(namespace, { followsMoves: followsMoves || renamed.has(namespace.name) });
      if (!isVacant(opened)) rows.push(await rowOf(opened));
    } catch (error) {
      rows.push(failedRow({ name: namespace.name, error: withoutText(error) }));
    }
  }
  const days = ifReadable(() => fleet.allowance.days()) ?? {};
  return {
    time: new Date().toISOString(),
    notices: noticesOf(fleet, rows, queue?.workers),
    namespaces: sortedByNeed(rows),
    totals: totalsOf(rows),
    nights: Object.entries(days).map(([day, { spent }]) => ({ day, cost: spent })),
  };
}

/** The namespaces that have no summary yet, and so lack the marks that come from one. */
export function uncountedIn(rows: FleetRow[]): string[] {
  return rows.filter(({ summary, error }) => !summary && !error).map(({ name }) => name);
}

/** A report that an earlier version stored has no marks and no notices. */
export function withoutNamespace({ notices = [], ...report }: FleetReport, name: string): FleetReport {
  const namespaces = report.namespaces
    .filter((row) => row.name !== name)
    .map((row) => ({ ...row, marks: marksOf(row) }));
  return { ...report, notices, namespaces, totals: totalsOf(namespaces) };
}

function toRow({ name, summary, attempt, paused, trouble }: Omit<FleetRow, 'error' | 'marks'>): FleetRow {
  const error = trouble?.state === 'failed' ? trouble.reason : undefined;
  const row: FleetRow = { name, summary, attempt, error, trouble, paused, marks: [] };
  row.marks = marksOf(row);
  return row;
}

function failed(name: string, reason: string): Trouble {
  return { name, state: 'failed', reason };
}

function failedRow({ name, error }: { name: string; error: string }): FleetRow {
  return toRow({ name, trouble: failed(name, error) });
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
