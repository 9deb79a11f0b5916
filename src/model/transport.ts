import { MemdreamError } from '../errors.ts';
import type { Tokens } from './prices.ts';
import type { Reply } from './reply.ts';
import type { Request } from './request.ts';

/** Why a dream stopped sending requests. The remaining work stays queued. */
export interface Halt {
  kind: 'no-model' | 'cost-cap' | 'refused' | 'busy' | 'unavailable' | 'interrupted';
  message: string;
  /** For a temporary halt, about how long to wait before retrying. */
  retryAfterMs?: number;
  /** For a cost cap, the amount in USD that the next request needs to reserve. */
  needs?: number;
}

/** The API refused the account in a call that was not for the model. It stops other dreams as a halt does. */
export class RefusedError extends MemdreamError {
  get halt(): Halt {
    return { kind: 'refused', message: this.message };
  }
}

/** With a halt, `tokens` is what the interrupted request may have used. */
export type Delivery = { reply: Reply } | { halt: Halt; tokens?: Tokens };

/** Gets one reply now. `onStart` is called when the reply begins, which is when its prompt is in the cache. */
export type Transport = (request: Request, onStart: () => void) => Promise<Delivery>;

export const DEADLINE_MS = 600_000;
export const INTERRUPTED: Halt = { kind: 'interrupted', message: 'The dream was stopped. Run it again to go on.' };
