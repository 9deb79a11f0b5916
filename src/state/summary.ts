import { z } from 'zod';
import type { IndexUse } from '../memory/index/budget.ts';
import { STATUSES, type Status } from './statuses.ts';

/** A namespace's staleness in numbers. A view of the fleet reads only these, which hold no text. */
export interface Summary {
  time: string;
  notes: number;
  /** Notes by status. The index counts as one more while it is contradicted or doubtful. Each doubtful one waits to be settled. */
  statuses: Record<Status, number>;
  /** The sum of the notes' risks. */
  risk: number;
  held: number;
  /** How many sessions read a note while it was wrong. */
  misled: number;
  /** All findings, the dead links among them. An earlier version's summary has no such count. */
  findings?: number;
  deadLinks: number;
  /** How many references were checked, if there is a repository. */
  references?: number;
  index?: IndexUse;
  waitingBytes: number;
  /** How many unread logs will soon be deleted. */
  expiringLogs: number;
  /** The number of gaps, plus the files that could not be used. */
  problems: number;
  /** USD in the last 30 days. */
  spend: number;
  lastDream?: string;
}

const amount = z.number().nonnegative();
const time = z.string().refine((text) => !Number.isNaN(Date.parse(text)));
const limit = z.number().positive().optional();

/** Every field is checked, because the fleet's views add them up: one bad value would spoil every total. */
export const summarySchema = z.object({
  time,
  notes: amount,
  statuses: z.object(Object.fromEntries(STATUSES.map((status) => [status, amount]))),
  risk: z.number(),
  held: amount,
  misled: amount,
  findings: amount.optional(),
  deadLinks: amount,
  references: amount.optional(),
  index: z
    .object({
      lines: amount,
      bytes: amount,
      characters: amount.optional(),
      budget: z.object({ lines: limit, bytes: limit, characters: limit }).optional(),
    })
    .optional(),
  waitingBytes: amount,
  expiringLogs: amount,
  problems: amount,
  spend: amount,
  lastDream: time.optional(),
});
