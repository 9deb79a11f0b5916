import { z } from 'zod';
import type { Halt } from '../model/transport.ts';

/** How a namespace's last dream went: all that the sweep and `status` read. It holds no text of a note or transcript. */
export interface Attempt {
  time: string;
  /** The night that the dream belonged to, or the day on which it was requested. */
  day: string;
  /**
   * - `done`: nothing is left that another dream could do.
   * - `waiting`: for a batch.
   * - `unfinished`: work is queued, and `halt` may say why.
   * - `failed`: it could not run, and `error` says why.
   */
  result: 'done' | 'waiting' | 'unfinished' | 'failed';
  halt?: Halt;
  error?: string;
  /** How many inputs could not be used, such as unreadable notes. */
  problems: number;
  /** Set if work is left, but none of it is a transcript or a suspect. */
  isAllRead?: boolean;
  /** A digest of the files' names, sizes and times after the dream. It is empty if a file changed during the dream. */
  fingerprint: string;
  /** When a dream last left nothing to do. */
  doneAt?: string;
  /** Since when there has been work left. */
  behindSince?: string;
  /** When the namespace last had a request answered. Among unfinished ones, the longest wait goes first. */
  servedAt?: string;
}

export const attemptSchema = z.object({
  time: z.string(),
  result: z.enum(['done', 'waiting', 'unfinished', 'failed']),
  halt: z.object({ kind: z.string(), message: z.string() }).optional(),
  error: z.string().optional(),
  problems: z.number().optional(),
  fingerprint: z.string(),
  behindSince: z.string().optional(),
});
