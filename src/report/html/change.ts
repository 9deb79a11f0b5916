import type { Change, HeldChange, Read } from '../../state/runs.ts';
import { count } from '../../text/wording.ts';
import { titleOf } from '../change-text.ts';
import { leftOutRows } from '../left-out.ts';
import { minute } from '../terminal.ts';
import { diffView } from './diff.ts';
import { type Content, type Html, html } from './markup.ts';
import { button, day, link, linkButton } from './parts.ts';
import { quoteView } from './quote.ts';
import type { Routes } from './routes.ts';

/** How the page that a change is on shows it. */
export interface Setting {
  /** What the page puts before the title. */
  lead?: Content;
  canEdit?: boolean;
  /** On a note's page, the names that the note has had. Its own diff is then open, and those of other files are not. */
  own?: string[];
}

/** The diffs of any further files start collapsed. */
const OPEN_FILES = 3;
const OPEN_OWN_LINES = 400;

export function heldView(change: HeldChange, routes?: Routes, setting: Setting = {}): Html {
  const edit = routes && setting.canEdit && linkButton(routes.editor(change.id), 'Edit');
  const buttons = decisionButtons(change.id, change.parts ? ' all' : '', routes, edit);
  const hint = routes && ' If you reject it, it is not proposed again.';
  return changeView(change, routes, 'held', html`<p>Held: ${change.reason}.${hint}</p>${buttons}`, setting);
}

function decisionButtons(id: string, what: string, routes: Routes | undefined, edit?: Content): Content {
  return (
    routes &&
    html`<div class="buttons">${[
      button(routes.action('accept', id), `Accept${what}`, 'primary'),
      edit,
      button(routes.action('reject', id), `Reject${what}`),
    ]}</div>`
  );
}

/** Without routes, the parts are only shown. */
function partsView({ parts = [] }: Change, routes: Routes | undefined): Content {
  return parts.map(
    ({ id, text, why }) => html`<figure class="quote"><blockquote dir="auto">${text}</blockquote>
<figcaption class="muted"><b>${id}</b> <bdi>${why}</bdi> ${id && decisionButtons(id, ` ${id}`, routes)}</figcaption></figure>`,
  );
}

export function appliedView(change: Change & { time?: string }, routes?: Routes, setting: Setting = {}): Html {
  const { id, undoneBy, time } = change;
  if (undoneBy !== undefined)
    return pastView(change, html`Undone by ${link(routes?.run(undoneBy), `run ${undoneBy}`)}.`, routes, setting);
  const undo = routes && button(routes.action('undo', change.restoredBy ?? id), `Undo ${id}`);
  return changeView(change, routes, 'applied', html`<p>Applied${time && html` on ${day(time)}`}.</p>${undo}`, setting);
}

export function rejectedView(change: HeldChange & { time: string }, routes: Routes, setting: Setting = {}): Html {
  const { id, parts, undoneBy, time } = change;
  const footer =
    undoneBy === undefined
      ? html`<p>Rejected on ${day(time)}. It is not proposed again.</p>${button(routes.action('undo', parts?.[0]?.id ?? id), 'Take back')}`
      : html`<p>Rejected on ${day(time)}, and taken back by ${link(routes.run(undoneBy), `run ${undoneBy}`)}.</p>`;
  return changeView(change, routes, 'past', footer, {
    ...setting,
    lead: html`<span class="badge unverified">rejected</span>`,
  });
}

/** A change that is no longer in effect or held. */
export function pastView(change: Change, outcome: Content, routes?: Routes, setting: Setting = {}): Html {
  return changeView(change, routes, 'past', html`<p>${outcome}</p>`, setting);
}

function changeView(change: Change, routes: Routes | undefined, kind: string, footer: Html, setting: Setting): Html {
  const { id, note, line, level, message, diffs, evidence, misled = [], undoneBy } = change;
  // A held change has an id of its own, which names no run.
  const run = id.includes('.') ? routes?.run(id) : undefined;
  const isUnwritten = !run && diffs.some(({ path, kind }) => path === note && kind === 'created');
  // Only the line of a held change is a line of the note as it is now.
  const page = isUnwritten ? undefined : routes?.note(note, kind === 'held' ? line : undefined);
  const anchor = (run || kind === 'held') && html` id="change-${id}"`;
  return html`<article class="card change ${kind}"${anchor}>
<header>${setting.lead}<h3>${titleOf(change)} · ${link(page, note)}</h3><span class="muted">${level} · ${link(run, id)}</span></header>
<p>${message}</p>${leftOutView(change)}${partsView(change, kind === 'held' ? routes : undefined)}${diffsView(change, setting)}${evidence.map(quoteView)}${undoneBy === undefined && misledView(misled)}<footer>${footer}</footer></article>`;
}

function diffsView({ diffs, parts }: Change, { own }: Setting): Content {
  const first = diffs.filter(({ path }) => own?.includes(path));
  if (first.length === 0) return diffs.map((diff, i) => diffView(diff, i < OPEN_FILES && !parts));
  const others = diffs.filter((diff) => !first.includes(diff)).map((diff, i) => diffView(diff, i < OPEN_FILES));
  return [
    first.map((diff) => diffView(diff, true, OPEN_OWN_LINES)),
    others.length > 0 &&
      html`<details class="others"><summary>${count(others.length, 'other file')}</summary>${others}</details>`,
  ];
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
