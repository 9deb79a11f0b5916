import type { Balance } from '../store/allowance.ts';
import { count, usd } from '../text/wording.ts';
import { minute, type Paint, paragraphs, safe } from './terminal.ts';

/** How a fleet is doing. It holds no text of a note or transcript. */
export interface FleetHealth {
  /** True when nothing needs attention. */
  ok: boolean;
  /** What is wrong with the fleet as a whole, each with its next step. */
  attention: string[];
  workers: number;
  schedule: { cron: string; tz: string; next: string };
  lastSweep: { time: string; night: string; namespaces: number; enqueued: number } | null;
  /** Counts of dream jobs. Delayed jobs wait for a batch, a lock, a cap or a retry. */
  queue: { active: number; waiting: number; delayed: number; backOffMs: number };
  /** The fleet's daily budget, and its use today and on the last night if that was another day. */
  spend: { budget: number; days: (Balance & { day: string })[] };
  namespaces: { total: number; due: number; troubles: Trouble[] };
}

export interface Trouble {
  name: string;
  /** Only `behind` needs no attention: it has work left, and the next sweep puts it first. */
  state: 'failed' | 'overdue' | 'partial' | 'behind';
  reason: string;
}

const MAX_TROUBLES = 30;

export function statusText(status: FleetHealth, paint: Paint): string {
  const { workers, schedule, lastSweep, queue, spend, namespaces } = status;
  const backOff =
    queue.backOffMs > 0 ? `; the API is busy, so none starts for ${Math.ceil(queue.backOffMs / 1000)} s` : '';
  const rows: [label: string, text: string][] = [
    ['Workers', String(workers)],
    ['Schedule', `${schedule.cron} (${schedule.tz})`],
    ['Next sweep', minute(schedule.next)],
    [
      'Last sweep',
      lastSweep
        ? `${minute(lastSweep.time)}: ${lastSweep.enqueued} of ${count(lastSweep.namespaces, 'namespace')} enqueued`
        : 'none yet',
    ],
    ['Queue', `${queue.active} running, ${queue.waiting} waiting, ${queue.delayed} delayed${backOff}`],
    ...spend.days.map(({ day, spent, held }, i): [string, string] => [
      i === 0 ? 'Spend' : '',
      `${day}: ${usd(spent)} of ${usd(spend.budget)}${held > 0 ? `, and ${usd(held)} held for requests under way` : ''}`,
    ]),
    ['Namespaces', `${namespaces.total}, of which ${namespaces.due} with new work`],
  ];
  const troubles = namespaces.troubles.slice(0, MAX_TROUBLES).map(({ name, state, reason }) => {
    const colour = state === 'behind' ? paint.yellow : paint.red;
    return `${colour(state.padEnd(7))}  ${paint.bold(safe(name))}  ${safe(reason)}`;
  });
  const more = namespaces.troubles.length - troubles.length;
  return paragraphs(
    rows.map(([label, text]) => `${paint.dim(label.padEnd(10))}  ${safe(text)}`),
    more > 0 ? [...troubles, `And ${more} more: --json lists them all.`] : troubles,
    status.attention.map((text) => paint.red(safe(text))),
    status.ok ? [paint.green('Nothing needs attention.')] : [],
  );
}
