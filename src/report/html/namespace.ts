import type { Staleness } from '../../actions/staleness.ts';
import { isOver } from '../../memory/index/budget.ts';
import type { NoteStatus } from '../../staleness/status.ts';
import { count, usd } from '../../text/wording.ts';
import { beyondFindings, countOtherFindings, otherFindings } from '../staleness-facts.ts';
import { minute, number, shortPath } from '../terminal.ts';
import { appliedView, heldView } from './change.ts';
import { statusOverview } from './charts.ts';
import { findingsView } from './findings.ts';
import { type Content, type Html, html } from './markup.ts';
import { matches, pageOf, pager, type Query, searchForm } from './paging.ts';
import { anchorOf, badge, day, empty, heading, link, list, problemItem, section, table, tiles } from './parts.ts';
import type { Routes } from './routes.ts';
import { deadLinksView, trendView, upkeepView } from './upkeep.ts';

/** What the console adds to a report. */
export interface Live {
  routes: Routes;
  query: Query;
  /** Why the last dream failed or stopped. */
  trouble: string | undefined;
  runs: Html;
}

const HELD_A_PAGE = 10;

export function namespaceView(report: Staleness, live?: Live): Html {
  const { namespace, summary, corrected } = report;
  const { notes, statuses, held, misled, lastDream, spend, time } = summary;
  const wrong = statuses.contradicted + statuses.doubtful;
  const dreamed = lastDream ? `last dream ${minute(lastDream)}` : 'not dreamed yet';
  return html`${heading(
    html`<bdi>${namespace}</bdi>`,
    [`${count(notes, 'note')} · ${dreamed}`, !live && ` · as of ${minute(time)}`],
    live && redreamForm(live.routes),
  )}
${tiles(
  ['Held for review', number(held), held > 0],
  ['Notes in question', number(wrong), wrong > 0],
  ['Sessions misled', number(misled)],
  ['Spend in 30 days', usd(spend)],
)}${statusOverview(statuses)}
${contentsView(report, live)}${attentionView(report, live)}${findingsView(otherFindings(report), live?.routes)}${notesView(report, live)}${upkeepView(report, live?.routes)}${trendView(report)}
${deadLinksView(report, live?.routes)}
${live ? live.runs : corrected.length > 0 && section('Corrections', ...corrected.map((change) => appliedView(change)))}`;
}

function contentsView({ trend, deadLinks, corrected, summary }: Staleness, live?: Live): Html {
  const last = live ? 'Runs' : corrected.length > 0 && 'Corrections';
  const titles = [
    'Needs you',
    countOtherFindings(summary) > 0 && 'Findings',
    'Notes',
    'Upkeep',
    trend.length > 0 && 'Trend',
    deadLinks.length > 0 && 'Dead links',
    last,
  ];
  return html`<nav class="contents" aria-label="On this page">${titles.map((title) => title && link(`#${anchorOf(title)}`, title))}</nav>`;
}

function redreamForm(routes: Routes): Html {
  return html`<form method="post" action="${routes.action('dream')}"><label class="muted"><input type="checkbox" name="full"> Reread every transcript</label><button>Re-dream</button></form>`;
}

function attentionView(report: Staleness, live?: Live): Html {
  const { held, notes, index, pages, transcripts, problems, warnings, summary, repo } = report;
  const inDoubt = [...(index ? [index] : []), ...pages, ...notes].filter(({ status }) => status === 'doubtful');
  const doubtful = beyondFindings(inDoubt, report);
  const cited = inDoubt.length - doubtful.length;
  const items: Content[] = [
    live?.trouble && html`${badge('failed', 'last dream')}<span>${live.trouble}</span>`,
    index &&
      isOver(index) &&
      html`${badge('failed', 'over budget')}<span>The end of the index does not load. A dream fits it.</span>`,
    ...doubtful.map(
      ({ status, path, reason }) =>
        html`${badge(status)}<span>${link(live?.routes.note(path), path)}: ${reason}</span>`,
    ),
    cited > 0 &&
      html`${badge('doubtful')}<span>${count(cited, 'file')}, for the ${link('#findings', 'findings')} below.</span>`,
    ...transcripts.expiring.map(
      ({ file, daysLeft }) =>
        html`${badge('expired', 'unread log')}<span>${shortPath(file)} may be deleted in ${count(daysLeft, 'day')}. Dream before then.</span>`,
    ),
    ...transcripts.failed.map(
      ({ file, fromLine, toLine, reason }) =>
        html`${badge('failed', 'not read')}<span>${shortPath(file)}, lines ${fromLine} to ${toLine}: ${reason}</span>`,
    ),
    ...[...problems, ...warnings].map(problemItem),
  ].filter(Boolean);
  const page = live && pageOf(held, live.query.held, HELD_A_PAGE);
  return section(
    'Needs you',
    held.length + items.length === 0 &&
      empty(summary.lastDream || repo ? 'Nothing is waiting for you.' : 'No dream has checked these notes yet.'),
    (page?.items ?? held).map((change) => heldView(change, live?.routes)),
    page && pager(page, live.query, 'needs-you', 'held'),
    list(items),
  );
}

function notesView({ notes, usageUnknown }: Staleness, live?: Live): Html {
  const { q, status, page: typed } = live?.query ?? {};
  const wanted = notes.filter(
    (note) => (!status || note.status === status) && matches(`${note.path} ${note.description}`, q),
  );
  const page = live && pageOf(wanted, typed);
  const named = ({ path, description }: NoteStatus): Html =>
    html`<b>${link(live?.routes.note(path), path)}</b><p class="detail" dir="auto">${description}</p>`;
  return section(
    'Notes',
    live && searchForm(live.query, 'notes'),
    wanted.length === 0
      ? empty(notes.length === 0 ? 'There are no notes yet.' : 'No note matches.')
      : table(
          page?.items ?? wanted,
          ['Note', named, 'wide'],
          ['Status', (note) => html`${badge(note.status)}<p class="detail">${note.reason}</p>`, 'wide'],
          ['Reads', ({ reads }) => number(reads), 'figure'],
          ['Last read', ({ lastRead }) => day(lastRead, '–'), 'figure'],
          ['Verified', ({ lastVerified }) => day(lastVerified, '–'), 'figure'],
        ),
    page && pager(page, live.query, 'notes'),
    usageUnknown && html`<p class="detail">Which notes are unused is unknown: ${usageUnknown}.</p>`,
  );
}
