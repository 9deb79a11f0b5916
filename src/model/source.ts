import type { Reply } from './reply.ts';
import type { Request } from './request.ts';
import type { Halt } from './transport.ts';

/** Where the replies that are not stored yet come from. */
export interface ReplySource {
  /** Undefined: no reply for now. */
  get(request: Request): Promise<Reply | undefined>;
  /** Set once it has had to turn a request away. */
  readonly halt: Halt | undefined;
  /** It has taken a request whose reply will come later. The dream then changes nothing yet. */
  readonly deferred: boolean;
}

/** Hands each request on, once, to be answered later. */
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

/** Has no replies to give, and says why once it is asked for one. */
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
