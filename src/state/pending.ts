import { z } from 'zod';
import type { Price } from '../model/prices.ts';
import type { Spend } from './runs.ts';

/** A dream that waits for the Message Batches API. Its snapshot is stored separately, since polling does not need it. */
export interface Pending {
  batches: SentBatch[];
  /** What the dream's batches have cost so far. */
  spend: Spend;
  /** How many consecutive batches returned no reply. */
  fruitless: number;
}

export interface SentBatch {
  /** The record is stored before the API call, so after a crash the id may be missing and must be searched for. */
  id?: string;
  sentAt: string;
  requestIds: string[];
  model: string;
  price?: Price | undefined;
  /** The USD reserved for the batch under the shared caps, on `day`. */
  reserved: number;
  day?: string | undefined;
  /** No dream waits for the batch any more, but its cost must still be charged. */
  abandoned?: boolean;
  /** The batch may contain a forgotten note, so its replies are not stored. */
  unwanted?: boolean;
}

export const pendingSchema = z.object({
  batches: z.array(z.object({ sentAt: z.string(), requestIds: z.array(z.string()), reserved: z.number() })),
  spend: z.object({ cost: z.number() }),
});
