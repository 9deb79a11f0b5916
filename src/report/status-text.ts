import type { Mark } from '../fleet/marks.ts';
import type { Trouble } from '../fleet/troubles.ts';
import type { Balance } from '../store/allowance.ts';
import { count, usd } from '../text/wording.ts';
import { marksText } from './mark-labels.ts';
import { minute, type Paint, paragraphs, safe } from './terminal.ts';

/** How a fleet is doing. It holds no text of a note or transcript. */
export interface FleetHealth {
  /** True when nothing has failed or is overdue. */
  ok: boolean;
  /** What is wrong with the fleet as a whole, each with its next step. */
  attention: string[];
  /** What held back the last dreams, and may pass by itself. */
  warnings: string[];
  /** Null, like `queue`, if Redis does not answer. */
  workers: number | null;
  schedule: { cron: string; tz: string; next: string };
  lastSweep: { time: string; night: string; namespaces: number; enqueued: number } | null;
  /** Counts of dream jobs. Delayed jobs wait for a batch, a lock, a cap or a retry. */
  queue: { active: number; waiting: number; delayed: number; backOffMs: number } | null;
  /** The fleet's daily budget, and its use today and on the last night if that was another day. No day if that is unknown. */
  spend: { budget: number; days: (Balance & { day: string })[] };
  /** The `uncounted` have no summary yet, so they lack the marks that come from one. */
  namespaces: {
    total: number;
    due: number;
    troubles: Trouble[];
    uncounted: number;
    uncountedNames: string[];
    marks: Record<Mark, number>;
  };
}

const MAX_TROUBLES = 30;
const MAX_UNCOUNTED = 5;

export function statusText(status: FleetHealth, paint: Paint): string {
  const { workers, schedule, lastSweep, queue, spend, namespaces } = status;
  const marks = marksText(namespaces.marks);
  const spent = spend.days.map(
    ({ day, spent, held }) =>
      `${day}: ${usd(spent)} of ${usd(spend.budget)}${held > 0 ? `, and ${usd(held)} held for requests under way` : ''}`,
  );
  const rows: [label: string, text: string][] = [
    ['Workers', String(workers ?? 'unknown')],
    ['Schedule', `${schedule.cron} (${schedule.tz})`],
    ['Next sweep', minute(schedule.next)],
    [
      'Last sweep',
      lastSweep
        ? `${minute(lastSweep.time)}: ${lastSweep.enqueued} of ${count(lastSweep.namespaces, 'namespace')} enqueued`
        : 'none yet',
    ],
    ['Queue', queue ? queueText(queue) : 'unknown'],
    ['Spend', spent[0] ?? 'unknown'],
    ['', spent[1] ?? ''],
    ['Namespaces', `${namespaces.total}, of which ${namespaces.due} with new work`],
    ['Marked', marks],
    ['Uncounted', uncountedText(namespaces.uncountedNames)],
  ];
  const troubles = namespaces.troubles.slice(0, MAX_TROUBLES).map(({ name, state, reason }) => {
    const colour = state === 'behind' ? paint.yellow : paint.red;
    return `${colour(state.padEnd(7))}  ${paint.bold(safe(name))}  ${safe(reason)}`;
  });
  const more = namespaces.troubles.length - troubles.length;
  return paragraphs(
    rows.filter(([, text]) => text).map(([label, text]) => `${paint.dim(label.padEnd(10))}  ${safe(text)}`),
    more > 0 ? [...troubles, `And ${more} more: --json lists them all.`] : troubles,
    status.attention.map((text) => paint.red(safe(text))),
    status.warnings.map((text) => paint.yellow(safe(text))),
    status.ok
      ? [
          marks || namespaces.uncounted > 0
            ? `Nothing has failed. For what is ${marks ? 'marked' : 'not counted yet'}: memdream report --all`
            : paint.green('Nothing needs attention.'),
        ]
      : [],
  );
}

function uncountedText(names: string[]): string {
  const more = names.length - MAX_UNCOUNTED;
  return names.slice(0, MAX_UNCOUNTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function queueText({ active, waiting, delayed, backOffMs }: NonNullable<FleetHealth['queue']>): string {
  const backOff = backOffMs > 0 ? `; the API is busy, so none starts for ${Math.ceil(backOffMs / 1000)} s` : '';
  return `${active} running, ${waiting} waiting, ${delayed} delayed${backOff}`;
}
