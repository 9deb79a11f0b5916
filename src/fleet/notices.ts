import { withoutText } from '../errors.ts';
import type { Fleet } from '../namespace/fleet.ts';
import { FleetFiles } from '../store/fleet-files.ts';
import { Heartbeats } from '../store/heartbeat.ts';
import { count, minute, usd } from '../text/wording.ts';
import type { FleetRow } from './summaries.ts';
import { sweepDueAt } from './ticks.ts';

/** Something that holds back the fleet as a whole, with its next step. It names no namespace. */
export interface Notice {
  /** A warning is about the last dreams, and the next night may pass without anyone acting on it. */
  level: 'error' | 'warning';
  message: string;
}

/** A sweep of many namespaces takes a while to record itself. */
const SWEEP_OVERDUE_MS = 300_000;

/** `workers` is Redis's count, if it was asked. Otherwise the workers' heartbeats stand in for it. */
export function noticesOf(fleet: Fleet, rows: FleetRow[], workers?: number): Notice[] {
  const files = new FleetFiles(fleet);
  const [stop, ...others] = [
    () => whyStopped(files),
    () => whyNoSpending(fleet),
    () => whyNoWorker(files, workers),
    () => whyNoSweep(fleet, files),
  ].map(orItsError);
  const warnings = [!stop && whyRefused(rows), whyCapped(fleet, rows)];
  return [
    ...[...new Set([stop, ...others])].flatMap((message) => (message ? { level: 'error' as const, message } : [])),
    ...warnings.flatMap((message) => (message ? { level: 'warning' as const, message } : [])),
  ];
}

/** A file of the fleet's that cannot be read is itself the notice. */
function orItsError(check: () => string | undefined): string | undefined {
  try {
    return check();
  } catch (error) {
    return withoutText(error);
  }
}

function whyStopped(files: FleetFiles): string | undefined {
  const stop = files.stopped();
  return (
    stop && `The fleet has been stopped since ${minute(stop.time)}. ${stop.message} Restart the workers to resume.`
  );
}

function whyNoSpending({ allowance }: Fleet): string | undefined {
  const error = orItsError(() => void allowance.days());
  return error && `The fleet's spend is unknown, so no dream can ask the model. ${error}`;
}

/** A fleet without an identity has never had a worker, and may be dreamed from cron. */
function whyNoWorker(files: FleetFiles, workers: number | undefined): string | undefined {
  const isAbsent = workers === undefined ? files.identity() && !new Heartbeats(files).isAliveAnywhere() : workers === 0;
  return isAbsent
    ? 'No worker is running for this config file and state folder. Start one: memdream worker'
    : undefined;
}

function whyNoSweep(fleet: Fleet, files: FleetFiles): string | undefined {
  const dueAt = files.identity() ? sweepDueAt(fleet, files) : Infinity;
  if (Date.now() - dueAt <= SWEEP_OVERDUE_MS) return undefined;
  return `The sweep is overdue: it was due at ${minute(new Date(dueAt).toISOString())}. A worker catches up by itself; if not, see its log.`;
}

/** `run --all` ends its night at a refusal, and leaves no stop behind. */
function whyRefused(rows: FleetRow[]): string | undefined {
  const refused = rows.filter(({ trouble, attempt }) => trouble && attempt?.halt?.kind === 'refused');
  const message = refused[0]?.attempt?.halt?.message;
  return message && `The last dream of ${count(refused.length, 'namespace')} was refused. ${message}`;
}

/** A halt's message names the cap and its amount, so the notice ends as soon as the cap is raised. */
function whyCapped({ config }: Fleet, rows: FleetRow[]): string | undefined {
  const cap = `The fleet's budget.night of ${usd(config.nightBudget)} `;
  const capped = rows.filter(({ trouble, attempt }) => trouble && attempt?.halt?.message.startsWith(cap));
  const message = capped[0]?.attempt?.halt?.message;
  return message && `A spend cap has held back ${count(capped.length, 'namespace')}. ${message}`;
}
