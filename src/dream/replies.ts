import type { ModelAccess } from '../model/access.ts';
import { atBatchPrice, BatchGatherer } from '../model/batch.ts';
import type { ReplyStore } from '../model/model.ts';
import { addTokens, NO_TOKENS, type Tokens, tariffFor } from '../model/prices.ts';
import type { Reply } from '../model/reply.ts';
import { Sender } from '../model/sender.ts';
import { Collector, NoSource, type ReplySource } from '../model/source.ts';
import type { Settings } from '../namespace/settings.ts';
import type { Spend } from '../state/runs.ts';
import type { Spending } from '../store/spending.ts';
import type { Store } from '../store/store.ts';
import { capFor, type Limits } from './caps.ts';

const NO_MODEL =
  'No model was asked. Set ANTHROPIC_API_KEY, or add --via claude-login to use your Claude Code login, and run again.';

export function noSpend(): Spend {
  return { requests: 0, replayed: 0, tokens: NO_TOKENS, cost: 0 };
}

export function pay(spend: Spend, tokens: Tokens, cost: number, log: Spending | undefined): void {
  log?.add(tokens, cost);
  spend.requests++;
  spend.tokens = addTokens(spend.tokens, tokens);
  spend.cost += cost;
}

/** `spend` is what the dream has paid already, and is kept up to date. */
export function sourceFor(
  access: ModelAccess,
  store: Store,
  settings: Settings,
  spend: Spend,
  limits?: Limits,
): ReplySource {
  if (access.kind === 'export') return new Collector(access.onRequest);
  if (access.kind === 'offline' || access.kind === 'none') return new NoSource({ kind: 'no-model', message: NO_MODEL });
  const tariff = tariffFor(settings.model, settings.price);
  const cap = capFor(store, settings.maxCost, spend.cost, limits);
  if (access.kind === 'batch') return new BatchGatherer(atBatchPrice(tariff), cap);
  return new Sender(access.transport, tariff, cap, (tokens, cost) => pay(spend, tokens, cost, store.spending));
}

/** Stored replies plus those supplied in files. A supplied reply is stored only when a request uses it. */
export class Replies implements ReplyStore {
  readonly #stored: ReplyStore;
  readonly #given: Map<string, Reply>;
  readonly #unused: Set<string>;

  constructor(stored: ReplyStore, given: Map<string, Reply> = new Map()) {
    this.#stored = stored;
    this.#given = given;
    this.#unused = new Set(given.keys());
  }

  get unused(): string[] {
    return [...this.#unused];
  }

  /** Like `get`, but does not store a supplied reply or mark it as used. */
  peek(id: string): Reply | undefined {
    const stored = this.#stored.get(id);
    return stored && 'data' in stored ? stored : (this.#given.get(id) ?? stored);
  }

  get(id: string): Reply | undefined {
    const reply = this.peek(id);
    if (this.#unused.delete(id) && reply) this.#stored.put(id, reply);
    return reply;
  }

  put(id: string, reply: Reply): void {
    this.#stored.put(id, reply);
  }
}
