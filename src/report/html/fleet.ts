import type { FleetReport, FleetRow } from '../../fleet/summaries.ts';
import { gaugesOf, type IndexUse } from '../../memory/index/budget.ts';
import type { Status } from '../../state/statuses.ts';
import type { Summary } from '../../state/summary.ts';
import { count, size, usd } from '../../text/wording.ts';
import { countOtherFindings } from '../staleness-facts.ts';
import { minute, number } from '../terminal.ts';
import { columnChart, statusBar, statusOverview } from './charts.ts';
import { type Content, type Html, html } from './markup.ts';
import { matches, type Page, pageOf, pager, type Query, searchForm } from './paging.ts';
import { badge, card, day, empty, facts, heading, link, section, table, tiles } from './parts.ts';
import { Routes } from './routes.ts';
import { troubleOf } from './upkeep.ts';

const NIGHTS_SHOWN = 30;

export function fleetPage({ namespaces }: FleetReport, { q, status, page }: Query): Page<FleetRow> {
  const hasStatus = ({ summary }: FleetRow): boolean => !status || (summary?.statuses[status as Status] ?? 0) > 0;
  const matching = namespaces.filter((row) => hasStatus(row) && matches(row.name, q));
  return pageOf(matching, page);
}

/** With a query this renders one page of the console. Without one it lists every namespace. */
export function fleetView(report: FleetReport, query?: Query): Html {
  const { time, namespaces, totals, nights } = report;
  const page = query && fleetPage(report, query);
  const rows = page?.items ?? namespaces;
  const wrong = totals.statuses.contradicted + totals.statuses.doubtful;
  const uncounted = namespaces.filter(({ summary, error }) => !summary && !error).length;
  const spend = nights.slice(-NIGHTS_SHOWN).map(({ day: label, cost: value }) => ({ label, value }));
  return html`${heading('Fleet', [
    `${count(namespaces.length, 'namespace')} · ${count(totals.notes, 'note')} · ${minute(time)}`,
    uncounted > 0 && ` · ${number(uncounted)} not counted yet`,
  ])}
${tiles(
  ['Held for review', number(totals.held), totals.held > 0],
  ['Notes in question', number(wrong), wrong > 0],
  ['Failed namespaces', number(totals.errors), totals.errors > 0],
  ['Sessions misled', number(totals.misled)],
)}${statusOverview(totals.statuses)}
${section(
  'Namespaces',
  query && searchForm(query, 'namespaces'),
  rows.length > 0 ? rowsView(rows, query !== undefined) : empty('No namespace matches.'),
  page && pager(page, query, 'namespaces'),
)}
${section(
  'Upkeep',
  html`<div class="grid">${card(
    'All namespaces',
    facts(
      ['Spend in 30 days', usd(totals.spend)],
      ['Transcripts waiting', size(totals.waitingBytes)],
      ['Unread logs near deletion', number(totals.expiringLogs)],
      ['Findings', number(countOtherFindings(totals))],
      ['References checked', number(totals.references)],
      ['Dead links', number(totals.deadLinks)],
    ),
  )}${spend.length > 0 && columnChart('Spend by night', spend, usd)}</div>`,
)}`;
}

function rowsView(rows: FleetRow[], isLinked: boolean): Html {
  const counted =
    (cell: (summary: Summary) => Content) =>
    ({ summary }: FleetRow): Content =>
      summary && cell(summary);
  return table(
    rows,
    ['Namespace', ({ name }) => html`<b>${link(isLinked ? new Routes(name).namespace : undefined, name)}</b>`, 'wide'],
    ['Needs attention', attentionView, 'wide'],
    ['Health', counted(healthView), 'wide'],
    ['Notes', counted(({ notes }) => number(notes)), 'figure'],
    ['Misled', counted(({ misled }) => number(misled)), 'figure'],
    ['Index', counted(({ index }) => (index ? `${indexShare(index)}%` : 'none')), 'figure'],
    ['Spend, 30 d', counted(({ spend }) => usd(spend)), 'figure'],
    ['Last dream', counted(({ lastDream }) => day(lastDream)), 'figure'],
  );
}

function healthView({ statuses }: Summary): Html {
  return html`<div class="health">${statusBar(statuses)}<p class="detail">${number(statuses.stale)} stale, ${number(statuses.fresh)} fresh</p></div>`;
}

function indexShare(index: IndexUse): number {
  return Math.ceil(Math.max(...gaugesOf(index).map(({ used, limit }) => (100 * used) / limit)));
}

function attentionView({ summary, attempt, error }: FleetRow): Html {
  if (error) return html`${badge('failed')}<p class="detail">${error}</p>`;
  if (!summary) return html`<span class="muted">Not counted yet</span>`;
  const { held, statuses, expiringLogs, problems, index } = summary;
  const badges = [
    held > 0 && html`<span class="badge held">${number(held)} held</span>`,
    ...(['contradicted', 'doubtful', 'expired'] as const).map(
      (status) => statuses[status] > 0 && badge(status, `${number(statuses[status])} ${status}`),
    ),
    index && indexShare(index) > 100 && badge('failed', 'index over budget'),
    countOtherFindings(summary) > 0 && badge('stale', count(countOtherFindings(summary), 'finding')),
    expiringLogs > 0 && badge('failed', `${count(expiringLogs, 'log')} near deletion`),
    problems > 0 && badge('failed', count(problems, 'problem')),
  ].filter(Boolean);
  const trouble = troubleOf(attempt);
  const halt = trouble ? html`<p class="detail">${trouble}</p>` : undefined;
  if (badges.length === 0)
    return halt ?? html`<span class="muted">${summary.lastDream ? 'Nothing' : 'Not dreamed yet'}</span>`;
  return html`<p class="badges">${badges}</p>${halt}`;
}
