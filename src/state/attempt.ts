import { z } from 'zod';
import type { Halt } from '../model/transport.ts';

/** How a namespace's last dream went: all that the sweep and `status` read. It holds no text of a note or transcript. */
export interface Attempt {
  time: string;
  /** The night that it belonged to, or the day on which it was asked for. */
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
  /** Inputs that could not be used, such as an unreadable note. */
  problems: number;
  /** Of the files' names, sizes and times as the dream left them. Empty if some changed under it. */
  fingerprint: string;
  /** When a dream last left nothing to do. */
  doneAt?: string;
  /** Since when there has been work left. */
  behindSince?: string;
  /** When it last got a request through. Among those cut off, the longest unserved goes first. */
  servedAt?: string;
}

export const attemptSchema = z.object({ time: z.string(), result: z.string(), fingerprint: z.string() });
