import { randomUUID } from 'node:crypto';
import { type Html, html } from '../report/html/markup.ts';
import { button, link, withCommands } from '../report/html/parts.ts';
import { type Origin, Routes } from '../report/html/routes.ts';
import type { PlacedNotice } from '../report/html/waiting.ts';
import type { Outcome } from './outcomes.ts';

const MAX_UNSEEN = 100;
const VERDICTS = { done: 'Done.', partly: 'Partly done.', failed: 'Not done.' };

/** Carries a result across a redirect, to be shown once. The URL holds only an id, so a link cannot forge a message. */
export class Notices {
  readonly #unseen = new Map<string, { outcomes: Outcome[]; at: number | undefined }>();

  add(outcomes: Outcome[], at: number | undefined): string {
    const id = randomUUID().slice(0, 8);
    const [oldest = ''] = this.#unseen.keys();
    if (this.#unseen.size >= MAX_UNSEEN) this.#unseen.delete(oldest);
    this.#unseen.set(id, { outcomes, at });
    return id;
  }

  /** `namespace` is the one whose page shows the notice. The outcomes in any other are named. */
  take(id: string, origin: Origin, namespace: string | undefined): PlacedNotice | undefined {
    const notice = this.#unseen.get(id);
    if (!notice) return undefined;
    this.#unseen.delete(id);
    const { outcomes, at } = notice;
    const views = outcomes.map((each) =>
      outcomeView(each, new Routes(each.namespace, origin).at(at), each.namespace !== namespace),
    );
    return { at, view: html`<div id="notice">${views}</div>` };
  }
}

function outcomeView({ namespace, result, message, run }: Outcome, routes: Routes, isNamed: boolean): Html {
  const isDone = result === 'done';
  const undo = result !== 'failed' && run?.kind === 'review' && run.id && button(routes.action('undo', run.id), 'Undo');
  return html`<div class="notice ${isDone ? 'fresh' : 'failed'} outcome"><p role="${isDone ? 'status' : 'alert'}"><b>${VERDICTS[result]}</b> ${
    isNamed && namespace && html`<bdi>${namespace}</bdi>: `
  }${withCommands(message)} ${run?.id && link(routes.run(run.id), `See run ${run.id}`)}</p>${undo}</div>`;
}
