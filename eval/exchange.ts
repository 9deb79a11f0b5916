import { z } from 'zod';
import type { ReplyStore } from '../src/model/model.ts';
import { likelyCase, promptTokens } from '../src/model/prices.ts';
import type { Reply } from '../src/model/reply.ts';
import type { Request } from '../src/model/request.ts';

/** Resolves to undefined if no reply is available yet. */
export type Answerer = (request: Request) => Promise<Reply | undefined>;

export interface Usage {
  requests: number;
  input: number;
  output: number;
  /** The number of requests whose replies report no usage. Their tokens are estimated from their size in bytes. */
  estimated: number;
}

const BYTES_PER_TOKEN = 3;
const screening = z.object({ contradicted: z.array(z.object({ note: z.string() })) });

/** Records the requests that one system makes for one namespace, and their replies. */
export class Exchange {
  readonly waiting: Request[] = [];
  readonly answered: { request: Request; reply: Reply }[] = [];
  readonly #answer: Answerer;

  constructor(answer: Answerer) {
    this.#answer = answer;
  }

  async ask(request: Request): Promise<Reply | undefined> {
    const reply = await this.#answer(request);
    if (reply) this.answered.push({ request, reply });
    else this.waiting.push(request);
    return reply;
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
    const { requests, input, output, estimated } = this.usage;
    return {
      requests,
      'requests with tokens estimated from bytes': estimated,
      'tokens in': input,
      'tokens out': output,
    };
  }

  get usage(): Usage {
    const usage = { requests: this.answered.length, input: 0, output: 0, estimated: 0 };
    for (const { request, reply } of this.answered) {
      const reported = promptTokens(reply.tokens);
      const bytes = 'data' in reply ? Buffer.byteLength(JSON.stringify(reply.data)) : 0;
      usage.input += reported || likelyCase(request).input;
      usage.output += reported ? reply.tokens.output : Math.ceil(bytes / BYTES_PER_TOKEN);
      if (!reported) usage.estimated++;
    }
    return usage;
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
