import type { Staleness } from '../../actions/staleness.ts';
import { count, usd } from '../../text/wording.ts';
import { countOtherFindings, otherFindings } from '../staleness-facts.ts';
import { minute, number } from '../terminal.ts';
import { attentionRows, doubtRows } from './attention.ts';
import { appliedView, heldView } from './change.ts';
import { statusOverview } from './charts.ts';
import { deadLinksView } from './dead-links.ts';
import { findingsView } from './findings.ts';
import { type Content, type Html, html } from './markup.ts';
import { type FoundNote, notesView } from './notes.ts';
import { pager, type Query } from './paging.ts';
import { anchorOf, empty, heading, link, list, section, tiles } from './parts.ts';
import { isOpen, progressView, type Redream, redreamForm } from './progress.ts';
import type { Queue } from './queue.ts';
import type { Routes } from './routes.ts';
import { trendView, upkeepView } from './upkeep.ts';
import { type PlacedNotice, waitingView, withNotice } from './waiting.ts';

/** What the console adds to a report. */
export interface Live {
  routes: Routes;
  query: Query;
  queue: Queue;
  /** The notes that match the query. */
  found: FoundNote[];
  /** Why the last dream failed or stopped. */
  trouble: string | undefined;
  redream: Redream;
  notice: PlacedNotice | undefined;
  runs: Html;
}

export function namespaceView(report: Staleness, live?: Live): Html {
  const { namespace, summary, corrected } = report;
  const { notes, statuses, held, misled, lastDream, spend, time } = summary;
  const wrong = statuses.contradicted + statuses.doubtful;
  const dreamed = lastDream ? `last dream ${minute(lastDream)}` : 'not dreamed yet';
  const progress = live?.redream.progress;
  return html`${heading(
    html`<bdi>${namespace}</bdi>`,
    [`${count(notes, 'note')} · ${dreamed}`, !live && ` · as of ${minute(time)}`],
    live && redreamForm(live.redream, live.routes),
  )}
${progress && progressView(progress, live.routes, isOpen(progress) && link(live.routes.progress, 'Follow it'))}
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

function attentionView(report: Staleness, live?: Live): Html {
  const { summary, repo, held, doubts } = report;
  const waiting = held.length + doubts.length;
  const rows = attentionRows(report, live?.routes, live?.trouble);
  return section(
    'Needs you',
    list(rows),
    live ? decisionsView(live) : [held.map((change) => heldView(change)), list(doubtRows(report))],
    waiting + rows.length === 0 &&
      empty(summary.lastDream || repo ? 'Nothing is waiting for you.' : 'No dream has checked these notes yet.'),
  );
}

function decisionsView({ queue, routes, query, notice }: Live): Content {
  const cards = queue.items.map((item, i) => waitingView(item, routes.at(i)));
  return [
    queue.total > 1 &&
      html`<p class="muted">${number(queue.total)} decisions wait. ${link(routes.queue, 'Open the queue')} to search them, or to decide several at once.</p>`,
    withNotice(cards, notice),
    pager(queue, query, 'needs-you', 'held'),
  ];
}
