import type { Cap } from './budget.ts';
import { reservedFor, type Tariff } from './prices.ts';
import type { Reply } from './reply.ts';
import type { Request } from './request.ts';
import type { ReplySource } from './source.ts';
import type { Halt } from './transport.ts';

/** The Message Batches API. Each call throws a `BatchError` when the service does not answer it. */
export interface Batches {
  create(requests: Request[]): Promise<string>;
  /** A batch that the service no longer knows counts as ended, with no results. */
  hasEnded(id: string): Promise<boolean>;
  /** Results are unordered. `reply` is missing if the request expired, was cancelled or has an `error`. */
  results(id: string): AsyncIterable<{ id: string; reply?: Reply; error?: Halt }>;
  /** The batches of this size that were created around that time. */
  createdAround(time: string, size: number): Promise<string[]>;
  cancel(id: string): Promise<void>;
  remove(id: string): Promise<void>;
}

export class BatchError extends Error {
  override readonly name: string = 'BatchError';
  readonly halt: Halt;
  /** True if the service definitely did not carry out the call. Otherwise the call may have taken effect. */
  readonly turnedDown: boolean;

  constructor(halt: Halt, turnedDown: boolean) {
    super(halt.message);
    this.halt = halt;
    this.turnedDown = turnedDown;
  }
}

export function atBatchPrice(tariff: Tariff): Tariff {
  return (tokens) => tariff(tokens) / 2;
}

/** Well within the service's 100,000 requests and 256 MB, and little enough to hold in memory. */
const FULL_BATCH = { requests: 10_000, chars: 30e6 };

/** Collects requests for one batch. Each is added only after its worst-case cost is reserved under the cap. */
export class BatchGatherer implements ReplySource {
  halt: Halt | undefined;
  /** The total reserved for the requests, in USD. */
  reserved = 0;
  readonly requests = new Map<string, Request>();
  readonly #tariff: Tariff;
  readonly #cap: Cap;
  readonly #capped = new Set<unknown>();
  #chars = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(tariff: Tariff, cap: Cap) {
    this.#tariff = tariff;
    this.#cap = cap;
  }

  get deferred(): boolean {
    return this.requests.size > 0;
  }

  async get(request: Request): Promise<undefined> {
    this.#queue = this.#queue.then(() => this.#take(request));
    await this.#queue;
  }

  async #take(request: Request): Promise<void> {
    const isFull = this.requests.size === FULL_BATCH.requests || this.#chars > FULL_BATCH.chars;
    if (isFull || this.requests.has(request.id) || this.#capped.has(request.params.system)) return;
    const cost = this.#tariff(reservedFor(request));
    const reservation = await this.#cap(cost);
    if ('kind' in reservation) {
      this.halt ??= reservation;
      this.#capped.add(request.params.system);
      return;
    }
    this.reserved += cost;
    this.#chars += JSON.stringify(request.params).length;
    this.requests.set(request.id, request);
  }
}
