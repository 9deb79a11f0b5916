import { z } from 'zod';
import type { Price } from '../model/prices.ts';
import type { Spend } from './runs.ts';

/** A dream that waits for the Message Batches API. Its pin is stored apart, since a poll does not need it. */
export interface Pending {
  batches: SentBatch[];
  /** What the dream's batches have cost so far. */
  spend: Spend;
  /** Batches in a row that brought no reply. */
  fruitless: number;
}

export interface SentBatch {
  /** The intent is stored before the call. After a crash in between, the batch must be looked for. */
  id?: string;
  sentAt: string;
  requestIds: string[];
  model: string;
  price?: Price | undefined;
  /** USD, and the day on which the shared caps hold it. */
  reserved: number;
  day?: string | undefined;
  /** Nobody waits for it any more, but what it cost is still to be booked. */
  abandoned?: boolean;
  /** It may hold a forgotten note, so its replies are not kept. */
  unwanted?: boolean;
}

export const pendingSchema = z.object({
  batches: z.array(z.object({ sentAt: z.string(), requestIds: z.array(z.string()), reserved: z.number() })),
  spend: z.object({ cost: z.number() }),
});
