import type { WaitingDoubt } from '../../actions/doubts.ts';
import type { Waiting } from '../../actions/waiting.ts';
import { heldView, type Setting } from './change.ts';
import { type Content, type Html, html } from './markup.ts';
import { button, link, linkButton } from './parts.ts';
import type { Routes } from './routes.ts';

/** The result of an action, and the position in a queue of the item that it was for. */
export interface PlacedNotice {
  view: Html;
  at: number | undefined;
}

/** `text` is the note as it reads now, which a person needs in order to settle a doubt. */
export function waitingView(item: Waiting & { text?: string }, routes?: Routes, setting: Setting = {}): Html {
  return item.kind === 'change'
    ? heldView(item.change, routes, { ...setting, canEdit: item.canEdit })
    : doubtView(item, routes, setting);
}

/** The notice takes the place of the item that was decided, so the next item comes right after it. */
export function withNotice(cards: Html[], notice: PlacedNotice | undefined): Content {
  return notice?.at === undefined ? cards : cards.toSpliced(notice.at, 0, notice.view);
}

const OPEN_CHARS = 1200;

function doubtView(doubt: WaitingDoubt & { text?: string }, routes: Routes | undefined, { lead }: Setting): Html {
  const { id, note, reasons, text, canConfirm, canArchive } = doubt;
  const present =
    text !== undefined &&
    html`<details class="diff" ${text.length <= OPEN_CHARS && 'open'}><summary><bdi>${note}</bdi> <span class="muted">as it reads now</span></summary><div class="hunk"><p dir="auto">${text.replaceAll('\r\n', '\n').trim()}</p></div></details>`;
  const footer =
    routes &&
    html`<footer><p>It may be wrong, and there is no correction to offer.</p><div class="buttons">${[
      canConfirm && button(routes.action('still-true', id), 'Still true', 'primary'),
      linkButton(routes.editor(id), 'Edit'),
      canArchive && button(routes.action('archive', id), 'Archive'),
    ]}</div></footer>`;
  return html`<article class="card change doubtful" id="doubt-${id}">
<header>${lead}<h3>Doubt · ${link(routes?.note(note), note)}</h3><span class="muted">${id}</span></header>
${reasons.map((reason) => html`<p>${reason}</p>`)}${present}${footer}</article>`;
}
