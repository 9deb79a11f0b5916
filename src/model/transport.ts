import type { Tokens } from './prices.ts';
import type { Reply } from './reply.ts';
import type { Request } from './request.ts';

/** Why a dream stopped asking. What it did not ask stays queued. */
export interface Halt {
  kind: 'no-model' | 'cost-cap' | 'refused' | 'busy' | 'unavailable' | 'interrupted';
  /** The cause and the next step. */
  message: string;
  /** It will pass by itself after about this long. */
  retryAfterMs?: number;
  /** Of a cap: the USD that the next request must be able to hold. */
  needs?: number;
}

/** `tokens`, beside a halt: what a request that broke off may have cost. */
export type Delivery = { reply: Reply } | { halt: Halt; tokens?: Tokens };

/** Gets one reply now. `onStart` is called when the reply begins, which is when its prompt is in the cache. */
export type Transport = (request: Request, onStart: () => void) => Promise<Delivery>;
