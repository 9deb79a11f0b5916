import { countMarks, MARKS, type Mark } from '../../fleet/marks.ts';
import type { Notice } from '../../fleet/notices.ts';
import { type FleetReport, type FleetRow, uncountedIn } from '../../fleet/summaries.ts';
import type { Trouble } from '../../fleet/troubles.ts';
import { gaugesOf, type IndexUse } from '../../memory/index/budget.ts';
import type { Status } from '../../state/statuses.ts';
import type { Summary } from '../../state/summary.ts';
import { count, size, usd } from '../../text/wording.ts';
import { MARK_LABELS } from '../mark-labels.ts';
import { countOtherFindings } from '../staleness-facts.ts';
import { minute, number } from '../terminal.ts';
import { columnChart, statusBar, statusOverview } from './charts.ts';
import { type Content, type Html, html } from './markup.ts';
import { matches, type Page, pageOf, pager, type Query, searchForm } from './paging.ts';
import { badge, card, day, empty, facts, heading, link, section, table, tiles } from './parts.ts';
import { Routes } from './routes.ts';

const NIGHTS_SHOWN = 30;
/** The filter's labels. Misled sessions are history and no mark, but their tile leads to them too. */
const FILTERS = { ...MARK_LABELS, misled: 'with misled sessions' };

export function fleetPage({ namespaces }: FleetReport, { q, status, mark, page }: Query): Page<FleetRow> {
  const hasStatus = ({ summary }: FleetRow): boolean => !status || (summary?.statuses[status as Status] ?? 0) > 0;
  const hasMark = ({ marks, summary }: FleetRow): boolean =>
    !mark || (mark === 'misled' ? Boolean(summary?.misled) : marks.includes(mark as Mark));
  const matching = namespaces.filter((row) => hasMark(row) && hasStatus(row) && (!q || matches(row.name, q)));
  return pageOf(matching, page);
}

/** With a query this renders one page of the console. Without one it lists every namespace. */
export function fleetView(report: FleetReport, query?: Query): Html {
  const { time, notices, namespaces, totals, nights } = report;
  const page = query && fleetPage(report, query);
  const rows = page?.items ?? namespaces;
  const uncounted = uncountedIn(namespaces).length;
  const spend = nights.slice(-NIGHTS_SHOWN).map(({ day: label, cost: value }) => ({ label, value }));
  return html`${heading('Fleet', [
    `${count(namespaces.length, 'namespace')} · ${count(totals.notes, 'note')} · ${minute(time)}`,
    uncounted > 0 && ` · ${number(uncounted)} not counted yet`,
  ])}
${notices.map(noticeView)}${tilesView(totals, query !== undefined)}${statusOverview(totals.statuses)}
${section(
  'Namespaces',
  query && [filterForm(query), marksView(namespaces, query)],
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

function noticeView({ level, message }: Notice): Html {
  return html`<p class="notice ${level === 'error' ? 'failed' : 'warning'}" role="alert">${message}</p>`;
}

function tilesView({ held, statuses, errors, misled }: FleetReport['totals'], isLinked: boolean): Html {
  const tile = (label: string, value: number, href: string, isAlarming = value > 0): [string, Content, boolean] => [
    label,
    isLinked ? html`<a href="${href}" aria-label="${label}: ${number(value)}">${number(value)}</a>` : number(value),
    isAlarming,
  ];
  return tiles(
    tile('Waiting for you', held + statuses.doubtful, '/queue'),
    tile('Notes in question', statuses.contradicted + statuses.doubtful, filtered({ mark: 'questioned' })),
    tile('Failed namespaces', errors, filtered({ mark: 'failed' })),
    tile('Sessions misled', misled, filtered({ mark: 'misled' }), false),
  );
}

function filtered({ q, status, mark }: Query): string {
  const fields = Object.entries({ q, status, mark }).filter((field): field is [string, string] => Boolean(field[1]));
  return `?${new URLSearchParams(fields)}#namespaces`;
}

function filterForm(query: Query): Html {
  const { mark } = query;
  return searchForm(query, 'namespaces', mark ? html`<input type="hidden" name="mark" value="${mark}">` : undefined);
}

/** Links to each mark that some namespace has, and shows the chosen one even if none has. */
function marksView(rows: FleetRow[], query: Query): Content {
  const counts = { ...countMarks(rows), misled: rows.filter(({ summary }) => summary?.misled).length };
  const shown = [...MARKS, 'misled' as const].filter(
    (mark) => mark === query.mark || (mark !== 'misled' && counts[mark] > 0),
  );
  const choice = (mark: string, label: string): Html =>
    html`<a class="button" href="${filtered({ ...query, mark })}"${mark === (query.mark ?? '') && html` aria-current="true"`}>${label}</a>`;
  return (
    (shown.length > 0 || Boolean(query.mark)) &&
    html`<nav class="marks" aria-label="Marks">${choice('', 'All')}${shown.map((mark) => choice(mark, `${number(counts[mark])} ${FILTERS[mark]}`))}</nav>`
  );
}

function rowsView(rows: FleetRow[], isLinked: boolean): Html {
  const counted =
    (cell: (summary: Summary) => Content) =>
    ({ summary }: FleetRow): Content =>
      summary && cell(summary);
  return table(
    rows,
    [
      'Namespace',
      ({ name, missing }) => html`<b>${link(isLinked && !missing ? new Routes(name).namespace : undefined, name)}</b>`,
      'wide',
    ],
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

function attentionView({ summary, trouble, paused }: FleetRow): Html {
  const badges = [
    trouble && troubleBadge(trouble),
    paused && html`<span class="badge paused">paused</span>`,
    ...(summary ? summaryBadges(summary) : []),
  ].filter(Boolean);
  const calm = summary ? (summary.lastDream ? 'Nothing' : 'Not dreamed yet') : 'Not counted yet';
  if (badges.length === 0) return html`<span class="muted">${calm}</span>`;
  return html`<p class="badges">${badges}</p>${trouble && html`<p class="detail">${trouble.reason}</p>`}`;
}

function troubleBadge({ state }: Trouble): Html {
  const tone = { failed: 'failed', overdue: 'failed', partial: 'warning', behind: 'unverified' }[state];
  return html`<span class="badge ${tone}">${state}</span>`;
}

function summaryBadges(summary: Summary): Content[] {
  const { held, statuses, expiringLogs, problems, index } = summary;
  return [
    expiringLogs > 0 && badge('failed', `${count(expiringLogs, 'log')} near deletion`),
    held > 0 && html`<span class="badge held">${number(held)} held</span>`,
    ...(['contradicted', 'doubtful', 'expired'] as const).map(
      (status) => statuses[status] > 0 && badge(status, `${number(statuses[status])} ${status}`),
    ),
    index && indexShare(index) > 100 && badge('failed', 'index over budget'),
    countOtherFindings(summary) > 0 && badge('stale', count(countOtherFindings(summary), 'finding')),
    problems > 0 && badge('failed', count(problems, 'problem')),
  ];
}
