import type { Reply } from './reply.ts';
import type { Request } from './request.ts';
import type { Halt } from './transport.ts';

export interface ReplySource {
  /** Resolves to undefined if no reply is available in this dream. */
  get(request: Request): Promise<Reply | undefined>;
  /** Set once the source has turned a request away. */
  readonly halt: Halt | undefined;
  /** True if the source has accepted a request whose reply will come later. The dream then changes nothing yet. */
  readonly deferred: boolean;
}

/** Passes each distinct request to a callback, to be answered later. */
export class Collector implements ReplySource {
  readonly halt = undefined;
  readonly #ids = new Set<string>();
  readonly #onRequest: (request: Request) => void;

  constructor(onRequest: (request: Request) => void) {
    this.#onRequest = onRequest;
  }

  get deferred(): boolean {
    return this.#ids.size > 0;
  }

  async get(request: Request): Promise<undefined> {
    if (!this.#ids.has(request.id)) this.#onRequest(request);
    this.#ids.add(request.id);
  }
}

/** A source with no replies. It halts with the given reason at the first request. */
export class NoSource implements ReplySource {
  halt: Halt | undefined;
  readonly deferred = false;
  readonly #reason: Halt;

  constructor(reason: Halt) {
    this.#reason = reason;
  }

  async get(): Promise<undefined> {
    this.halt = this.#reason;
  }
}
