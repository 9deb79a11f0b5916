import type { Waiting } from '../../actions/waiting.ts';
import { count } from '../../text/wording.ts';
import { type Content, type Html, html } from './markup.ts';
import { type Page, pager, type Query } from './paging.ts';
import { badge, empty, heading, link, list } from './parts.ts';
import { type Origin, queryOf, Routes } from './routes.ts';
import { type PlacedNotice, waitingView, withNotice } from './waiting.ts';

/** `text` is the present text of a doubt's note, redacted. */
export type QueueItem = Waiting & { namespace: string; text?: string };

export interface Queue extends Page<QueueItem> {
  /** The namespaces whose items are missing from the queue, because they cannot be read. */
  unread: { namespace: string; error: string }[];
  /** How many namespaces have no summary yet, so that nothing is known of them. */
  uncounted: number;
}

interface Showing {
  query: Query;
  origin: Origin;
  notice: PlacedNotice | undefined;
  isFleet: boolean;
}

const KINDS = { '': 'Everything', change: 'Held changes', doubt: 'Doubts' };

export function queueView(queue: Queue, { query, origin, notice, isFleet }: Showing): Html {
  const { items, total, unread, uncounted } = queue;
  const isFiltered = Boolean(query.q?.trim() || query.kind);
  const cards = items.map((item, i) => {
    const routes = new Routes(item.namespace, origin).at(i);
    const lead = [
      checkbox(item),
      isFleet && html`<span class="owner">${link(routes.namespace, item.namespace)}</span>`,
    ];
    return waitingView(item, routes, { lead });
  });
  const troubles = unread.map(
    ({ namespace, error }) => html`${badge('failed', 'not read')}<span><b><bdi>${namespace}</bdi></b>: ${error}</span>`,
  );
  return html`${heading('Queue', [
    `${count(total, 'decision')} ${isFiltered ? 'found' : 'waiting'}`,
    uncounted > 0 && ` · ${count(uncounted, 'namespace')} not counted yet`,
  ])}
<section id="queue" class="queue">${filterForm(query, isFleet)}${list(troubles)}${withNotice(cards, notice)}
${total === 0 && empty(isFiltered ? 'Nothing matches.' : 'No change or doubt waits for a decision.')}
${pager(queue, query, 'queue')}${items.length > 0 && selectionForm(origin)}</section>`;
}

function filterForm({ q, kind }: Query, isFleet: boolean): Html {
  const label = isFleet ? 'Search by namespace' : 'Search the queue';
  return html`<form class="search" role="search">
<input type="search" name="q" value="${q}" placeholder="${label}" aria-label="${label}">
<select name="kind" aria-label="Kind">${Object.entries(KINDS).map(
    ([value, text]) => html`<option value="${value}" ${value === kind && 'selected'}>${text}</option>`,
  )}</select><button>Filter</button></form>`;
}

/** The value is the id, a space, and the namespace, whose name may hold any character. */
function checkbox({ kind, id, note, namespace }: QueueItem): Content {
  return html`<label class="pick"><input type="checkbox" form="selected" name="${kind}" value="${id} ${encodeURIComponent(namespace.toWellFormed())}" aria-label="Select ${note}"></label>`;
}

/** The stylesheet shows this once something is selected, with only the buttons that fit the selection. */
function selectionForm(origin: Origin): Html {
  const submit = (decision: string, label: string, kind: Waiting['kind']): Html =>
    html`<button name="decision" value="${decision}" class="for-${kind}">${label}</button>`;
  return html`<form id="selected" method="post" action="/review${queryOf({ ...origin, at: 0 })}" aria-label="Decide on the selected"><b>selected</b>${[
    submit('accept', 'Accept them', 'change'),
    submit('reject', 'Reject them', 'change'),
    submit('still-true', 'All still true', 'doubt'),
    submit('archive', 'Archive them', 'doubt'),
  ]}</form>`;
}
