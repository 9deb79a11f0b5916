import { z } from 'zod';
import type { ReplyStore } from '../src/model/model.ts';
import type { Reply } from '../src/model/reply.ts';
import type { Request } from '../src/model/request.ts';
import { type Answered, type DreamRecord, spendingOf } from './spending.ts';

/** Resolves to undefined if no reply is available yet. */
export type Answerer = (request: Request) => Promise<Reply | undefined>;

/** If a dream waits for the request, `share` is the request's share of the dream's estimate, in USD. */
export type Waiting = Request & { share?: number };

const screening = z.object({ contradicted: z.array(z.object({ note: z.string() })) });

/** Records the requests that one system makes for one namespace, and their replies. */
export class Exchange {
  readonly waiting: Waiting[] = [];
  readonly answered: Answered[] = [];
  /** The dreams that have ended. The baseline has none. */
  readonly dreams: DreamRecord[] = [];
  readonly #answer: Answerer;

  constructor(answer: Answerer) {
    this.#answer = answer;
  }

  async ask(request: Request): Promise<Reply | undefined> {
    const reply = await this.#answer(request);
    if (reply) this.answered.push({ request, reply });
    else this.waiting.push({ ...request });
    return reply;
  }

  /** Divides the estimate of what is still to come among the requests that wait. */
  expect(cost: number): void {
    for (const request of this.waiting) request.share = cost / this.waiting.length;
  }

  /** The notes that a screening reply named. */
  get suspected(): string[] {
    return this.answered.flatMap(({ reply }) => {
      const named = 'data' in reply ? screening.safeParse(reply.data).data?.contradicted : undefined;
      return named?.map(({ note }) => note) ?? [];
    });
  }

  /** The usage, under the labels that a report shows. */
  get spent(): Record<string, number> {
    return spendingOf(this.answered, this.dreams);
  }
}

/** Caches successful replies, so that a run that stopped at its cost cap can resume without paying twice. */
export function withReplyCache(cache: ReplyStore, ask: Answerer): Answerer {
  return async (request) => {
    const earlier = cache.get(request.id);
    if (earlier) return earlier;
    const reply = await ask(request);
    if (reply && 'data' in reply) cache.put(request.id, reply);
    return reply;
  };
}
