import { STATUSES } from '../../state/statuses.ts';
import type { Summary } from '../../state/summary.ts';
import { number } from '../terminal.ts';
import { type Html, html } from './markup.ts';
import { badge } from './parts.ts';

/* Sizes are SVG attributes, because the content security policy allows no style attribute. */

type Statuses = Summary['statuses'];

export function statusBar(statuses: Statuses): Html {
  const present = STATUSES.filter((status) => statuses[status] > 0);
  const label = present.map((status) => `${number(statuses[status])} ${status}`).join(', ') || 'no notes';
  const before = (end: number): number => present.slice(0, end).reduce((sum, status) => sum + statuses[status], 0);
  return html`<svg class="bar" viewBox="0 0 ${before(present.length) || 1} 1" preserveAspectRatio="none" role="img"><title>${label}</title>${present.map(
    (status, i) => html`<rect class="${status}" x="${before(i)}" width="${statuses[status]}" height="1"/>`,
  )}</svg>`;
}

export function statusOverview(statuses: Statuses): Html {
  const present = STATUSES.filter((status) => statuses[status] > 0);
  return html`<div class="overview">${statusBar(statuses)}<p class="badges">${present.map((status) =>
    badge(status, `${number(statuses[status])} ${status}`),
  )}</p></div>`;
}

export function gauge(label: string, used: number, limit: number, format: (n: number) => string = number): Html {
  const isOver = used > limit;
  return html`<div class="gauge"><p><span class="muted">${label}</span><span>${isOver && badge('failed', 'over budget')} ${format(used)} of ${format(limit)}</span></p>
<svg class="bar" viewBox="0 0 ${limit || 1} 1" preserveAspectRatio="none" aria-hidden="true"><rect class="${isOver && 'failed'}" width="${used}" height="1"/></svg></div>`;
}

/** A chart always has room for this many columns, so that a single run does not fill its width. */
const MIN_SLOTS = 12;

/** Draws `points`, which are oldest first, and prints the latest value as a number. */
export function columnChart(
  title: string,
  points: { label: string; value: number }[],
  format: (n: number) => string = number,
): Html {
  const peak = Math.max(0, ...points.map(({ value }) => value));
  const slots = Math.max(MIN_SLOTS, points.length);
  const columns = points.map(({ label, value }, i) => {
    const height = Math.max(2, Math.round((100 * value) / (peak || 1)));
    return html`<rect x="${10 * i + 1}" y="${100 - height}" width="8" height="${height}"><title>${label}: ${format(value)}</title></rect>`;
  });
  return html`<figure class="card chart"><figcaption><span class="muted">${title}</span><b>${format(points.at(-1)?.value ?? 0)}</b></figcaption>
<svg viewBox="0 0 ${10 * slots} 100" preserveAspectRatio="none" role="img" aria-label="${title}: ${points.map(({ value }) => format(value)).join(', ')}">${columns}</svg>
<p class="muted"><span>From ${points[0]?.label}</span><span>Peak ${format(peak)}</span></p></figure>`;
}
