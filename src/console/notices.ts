import { randomUUID } from 'node:crypto';
import { type Content, html } from '../report/html/markup.ts';
import { link } from '../report/html/parts.ts';
import type { Routes } from '../report/html/routes.ts';
import type { ActionResult } from './actions.ts';

const MAX_UNSEEN = 100;

/** Carries a result across a redirect, to be shown once. The URL holds only an id, so a link cannot forge a message. */
export class Notices {
  readonly #unseen = new Map<string, ActionResult>();

  add(result: ActionResult): string {
    const id = randomUUID().slice(0, 8);
    const [oldest = ''] = this.#unseen.keys();
    if (this.#unseen.size >= MAX_UNSEEN) this.#unseen.delete(oldest);
    this.#unseen.set(id, result);
    return id;
  }

  take(id: string, routes: Routes): Content {
    const result = this.#unseen.get(id);
    if (!result) return undefined;
    this.#unseen.delete(id);
    const { ok, message, run } = result;
    const failure = run?.changes.length ? 'Partly done.' : 'Not done.';
    return html`<p class="notice ${ok ? 'fresh' : 'failed'}" role="${ok ? 'status' : 'alert'}"><b>${ok ? 'Done.' : failure}</b> ${message} ${
      run?.id && link(routes.run(run.id), `See run ${run.id}`)
    }</p>`;
  }
}
