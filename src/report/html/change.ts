import { basename } from 'node:path';
import type { Quote } from '../../evidence/quotes.ts';
import type { Change, HeldChange, Read } from '../../state/runs.ts';
import { count } from '../../text/wording.ts';
import { repoOrigin, titleOf } from '../change-text.ts';
import { leftOutRows } from '../left-out.ts';
import { minute } from '../terminal.ts';
import { diffView } from './diff.ts';
import { type Content, type Html, html } from './markup.ts';
import { button, day, link } from './parts.ts';
import type { Routes } from './routes.ts';

/** The diffs of any further files start collapsed. */
const OPEN_FILES = 3;

export function heldView(change: HeldChange, routes?: Routes): Html {
  const buttons = decisionButtons(change.id, change.parts ? ' all' : '', routes);
  const hint = routes && ' If you reject it, it is not proposed again.';
  return changeView(change, routes, 'held', html`<p>Held: ${change.reason}.${hint}</p>${buttons}`);
}

function decisionButtons(id: string, what: string, routes: Routes | undefined): Content {
  return (
    routes && [
      button(routes.action('accept', id), `Accept${what}`, 'primary'),
      button(routes.action('reject', id), `Reject${what}`),
    ]
  );
}

/** Without routes, the parts are only shown. */
function partsView({ parts = [] }: Change, routes: Routes | undefined): Content {
  return parts.map(
    ({ id, text, why }) => html`<figure class="quote"><blockquote dir="auto">${text}</blockquote>
<figcaption class="muted"><b>${id}</b> <bdi>${why}</bdi> ${id && decisionButtons(id, ` ${id}`, routes)}</figcaption></figure>`,
  );
}

export function appliedView(change: Change & { time?: string }, routes?: Routes): Html {
  const { id, undoneBy, time } = change;
  if (undoneBy !== undefined)
    return pastView(change, html`Undone by ${link(routes?.run(undoneBy), `run ${undoneBy}`)}.`, routes);
  const undo = routes && button(routes.action('undo', change.restoredBy ?? id), `Undo ${id}`);
  return changeView(change, routes, 'applied', html`<p>Applied${time && html` on ${day(time)}`}.</p>${undo}`);
}

/** A change that is no longer in effect or held. */
export function pastView(change: Change, outcome: Content, routes?: Routes): Html {
  return changeView(change, routes, 'past', html`<p>${outcome}</p>`);
}

function changeView(change: Change, routes: Routes | undefined, kind: string, footer: Html): Html {
  const { id, note, level, message, diffs, evidence, misled = [], undoneBy } = change;
  // A held change has an id of its own, which names no run.
  const run = id.includes('.') ? routes?.run(id) : undefined;
  const files = diffs.map((diff, i) => diffView(diff, i < OPEN_FILES && !change.parts));
  return html`<article class="card change ${kind}" id="change-${id}">
<header><h3>${titleOf(change)} · ${link(routes?.note(note), note)}</h3><span class="muted">${level} · ${link(run, id)}</span></header>
<p>${message}</p>${leftOutView(change)}${partsView(change, kind === 'held' ? routes : undefined)}${files}${evidence.map(quoteView)}${undoneBy === undefined && misledView(misled)}<footer>${footer}</footer></article>`;
}

export function quoteView(quote: Quote): Html {
  const { text, speaker, time, file, line } = quote;
  const origin = repoOrigin(quote);
  const caption = origin
    ? html`<b>${origin.kind}</b> · <bdi>${origin.place}</bdi>`
    : html`<b>${speaker}</b> · ${time ? minute(time) : 'date unknown'} · <bdi title="${file}">${basename(file)}:${line}</bdi>`;
  return html`<figure class="quote"><blockquote dir="auto">${text}</blockquote>
<figcaption class="muted">${caption}</figcaption></figure>`;
}

function leftOutView(change: Change): Content {
  const rows = leftOutRows(change).map(
    ({ text, source }) => html`<li><bdi>${text}</bdi> <span class="muted">${source}</span></li>`,
  );
  return (
    rows.length > 0 &&
    html`<details class="misled"><summary>Left out as passing state: ${count(rows.length, 'statement')}, the rarest first</summary><ul>${rows}</ul></details>`
  );
}

function misledView(reads: Read[]): Content {
  return (
    reads.length > 0 &&
    html`<details class="misled"><summary>${count(reads.length, 'session')} read it while it was wrong</summary><ul>${reads.map(
      (read) => html`<li>${readView(read)}</li>`,
    )}</ul></details>`
  );
}

export function readView({ session, time }: Read): Html {
  return html`<code>${session}</code> <span class="muted">${time ? minute(time) : 'date unknown'}</span>`;
}
