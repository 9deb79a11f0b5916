import pLimit from 'p-limit';
import type { Cap, Reservation } from './budget.ts';
import { NO_TOKENS, reservedFor, type Tariff, type Tokens } from './prices.ts';
import type { Reply } from './reply.ts';
import { cachedPrefix, type Request } from './request.ts';
import type { ReplySource } from './source.ts';
import type { Halt, Transport } from './transport.ts';

export const CONCURRENCY = 4;

/** Sends requests in order, a few at a time. Each is sent only after its worst-case cost is reserved. */
export class Sender implements ReplySource {
  halt: Halt | undefined;
  readonly deferred = false;
  readonly #transport: Transport;
  readonly #tariff: Tariff;
  readonly #cap: Cap;
  readonly #onSpend: (tokens: Tokens, cost: number) => void;
  readonly #gate = pLimit(1);
  readonly #inFlight = new Set<Promise<unknown>>();
  /** The prompts that have hit the cap. Their later requests are not sent, but cheaper prompts may still run. */
  readonly #capped = new Set<unknown>();
  /** For each cached prefix, a promise that resolves when the first reply with that prefix begins. */
  readonly #firstReplies = new Map<string, Promise<void>>();

  constructor(transport: Transport, tariff: Tariff, cap: Cap, onSpend: (tokens: Tokens, cost: number) => void) {
    this.#transport = transport;
    this.#tariff = tariff;
    this.#cap = cap;
    this.#onSpend = onSpend;
  }

  async get(request: Request): Promise<Reply | undefined> {
    const { reply } = await this.#gate(async () => {
      const reservation = await this.#admit(request);
      if (!reservation) return { reply: undefined };
      const sending = this.#send(request, reservation).finally(() => this.#inFlight.delete(sending));
      this.#inFlight.add(sending);
      return { reply: sending };
    });
    return reply;
  }

  async #admit(request: Request): Promise<Reservation | undefined> {
    // The first request goes alone, so that a bad key fails only once. So does the first to fill each prompt cache.
    await (this.#firstReplies.get(cachedPrefix(request)) ?? this.#firstReplies.get(''));
    while (!this.halt || (this.halt.kind === 'cost-cap' && !this.#capped.has(request.params.system))) {
      if (this.#inFlight.size < CONCURRENCY) {
        const nothingToWaitFor = this.#inFlight.size === 0;
        const reservation = await this.#cap(this.#tariff(reservedFor(request)));
        if (!('kind' in reservation)) return reservation;
        if (nothingToWaitFor) {
          this.halt ??= reservation;
          this.#capped.add(request.params.system);
        }
      }
      if (this.#inFlight.size > 0) await Promise.race(this.#inFlight);
    }
    return undefined;
  }

  async #send(request: Request, reservation: Reservation): Promise<Reply | undefined> {
    let started = (): void => {};
    const start = new Promise<void>((resolve) => {
      started = resolve;
    });
    for (const prefix of ['', cachedPrefix(request)]) {
      if (!this.#firstReplies.has(prefix)) this.#firstReplies.set(prefix, start);
    }
    try {
      const delivery = await this.#transport(request, started);
      const tokens = ('reply' in delivery ? delivery.reply.tokens : delivery.tokens) ?? NO_TOKENS;
      const cost = this.#tariff(tokens);
      // A refusal outranks whatever the other requests in flight meet, since it alone rules out a retry.
      if ('halt' in delivery && this.halt?.kind !== 'refused') this.halt = delivery.halt;
      if ('reply' in delivery || cost > 0) this.#onSpend(tokens, cost);
      await reservation.charge(cost);
      return 'reply' in delivery ? delivery.reply : undefined;
    } finally {
      started();
    }
  }
}
