import { redactData } from './redact.ts';
import type { Reply } from './reply.ts';
import { type ModelChoice, type Question, type Request, toRequest } from './request.ts';
import type { ReplySource } from './source.ts';

export type Answer<T> =
  | { kind: 'answered'; value: T }
  /** The model was asked and gave nothing usable. Asking the same again would not help. */
  | { kind: 'failed'; reason: string }
  /** No reply in this dream. The work stays queued. */
  | { kind: 'waiting' };

/** The only interface through which passes reach the model. */
export interface Model {
  ask<T>(question: Question<T>): Promise<Answer<T>>;
  /** True once a request has been turned away, so that long work can stop early. */
  readonly halted: boolean;
  /** True if a request will be answered later, so questions that depend on its reply must wait. */
  readonly deferred: boolean;
}

export interface ReplyStore {
  get(id: string): Reply | undefined;
  put(id: string, reply: Reply): void;
}

const INVALID = 'the reply did not follow its schema';

/** Answers from stored replies first, so that no request is paid for twice. */
export class ReplayingModel implements Model {
  /** Requests answered from the store, and those that got no reply. */
  readonly tally = { replayed: 0, waiting: 0 };
  readonly #choice: ModelChoice;
  readonly #store: ReplyStore;
  readonly #source: ReplySource;
  readonly #pending = new Map<string, Promise<Reply | undefined>>();

  constructor(choice: ModelChoice, store: ReplyStore, source: ReplySource) {
    this.#choice = choice;
    this.#store = store;
    this.#source = source;
  }

  get halted(): boolean {
    return this.#source.halt !== undefined;
  }

  get deferred(): boolean {
    return this.#source.deferred;
  }

  async ask<T>(question: Question<T>): Promise<Answer<T>> {
    const request = toRequest(question, this.#choice);
    const stored = this.#store.get(request.id);
    if (stored) this.tally.replayed++;
    const reply = stored ?? (await this.#fetchOnce(request));
    if (!reply) {
      this.tally.waiting++;
      return { kind: 'waiting' };
    }
    if ('failure' in reply) return { kind: 'failed', reason: reply.failure };
    const parsed = question.reply.safeParse(reply.data);
    if (parsed.success) return { kind: 'answered', value: parsed.data };
    this.#store.put(request.id, { tokens: reply.tokens, failure: INVALID });
    return { kind: 'failed', reason: INVALID };
  }

  /** Identical requests that are in flight at the same time share one reply. */
  #fetchOnce(request: Request): Promise<Reply | undefined> {
    const reply = this.#pending.get(request.id) ?? this.#fetch(request).finally(() => this.#pending.delete(request.id));
    this.#pending.set(request.id, reply);
    return reply;
  }

  async #fetch(request: Request): Promise<Reply | undefined> {
    const fresh = await this.#source.get(request);
    if (!fresh) return undefined;
    const reply = await redactData(fresh);
    this.#store.put(request.id, reply);
    return reply;
  }
}
