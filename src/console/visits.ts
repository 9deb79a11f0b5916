import { randomUUID } from 'node:crypto';
import type { Context } from 'hono';
import type { Query } from '../report/html/paging.ts';
import type { Origin } from '../report/html/routes.ts';
import type { PlacedNotice } from '../report/html/waiting.ts';
import { addressOf, localAddress } from './address.ts';
import { Notices } from './notices.ts';
import type { Outcome } from './outcomes.ts';

/** One view of a page. */
export interface Visit {
  query: Query;
  origin: Origin;
  /** Takes the notice that the address names. Call it last, so that a view which fails or is cancelled leaves it. */
  notice(): PlacedNotice | undefined;
}

const REPEAT_MS = 10_000;

/** Leads from a page through one of its forms back to that page, with a notice of what was done. */
export class Visits {
  readonly #notices = new Notices();
  #last: { form: string; result: Promise<unknown> } | undefined;

  begin(c: Context): Visit {
    const { notice = '', ...query } = c.req.query();
    const origin = { back: addressOf(c.req, 'notice'), once: newKey() };
    return { query, origin, notice: () => this.#notices.take(notice, origin, c.req.param('name')) };
  }

  /** Where a form came from. Without a page of this console to go back to, it leads to `otherwise`. */
  originOf(c: Context, otherwise: string): Origin {
    const { back, at = '' } = c.req.query();
    const position = /^\d{1,3}$/.test(at) ? Number(at) : undefined;
    return { back: localAddress(back, 'notice', 'token') ?? otherwise, once: newKey(), at: position };
  }

  /** A double click sends one form twice. The second gets the result of the first, and nothing is done again. */
  async once<T>(c: Context, action: () => Promise<T>): Promise<T> {
    const form = `${c.req.url}\n${await c.req.text()}`;
    if (c.req.query('once') && this.#last?.form === form) return this.#last.result as Promise<T>;
    const last = { form, result: action() };
    this.#last = last;
    const forget = (): void => {
      if (this.#last === last) this.#last = undefined;
    };
    return last.result.finally(() => setTimeout(forget, REPEAT_MS).unref());
  }

  goBack(c: Context, { back, at }: Origin, outcomes: Outcome[]): Response {
    if (outcomes.length === 0) return c.redirect(back, 303);
    const notice = this.#notices.add(outcomes, at);
    return c.redirect(`${back}${back.includes('?') ? '&' : '?'}notice=${notice}#notice`, 303);
  }
}

/** The fields of a posted form. */
export async function fieldsOf(c: Context): Promise<URLSearchParams> {
  return new URLSearchParams(await c.req.text());
}

function newKey(): string {
  return randomUUID().slice(0, 8);
}
