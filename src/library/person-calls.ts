import * as consent from '../actions/pause.ts';
import { copyLine } from '../privacy/elsewhere.ts';
import { eraseEverywhere } from '../queue/erase.ts';
import type { CheckOptions, EraseOptions, EraseResult } from './contract.ts';
import { checkOptions, eraseOptions, validate } from './options.ts';
import { openOrCreate, openToErase } from './target.ts';

/** Until `resume`, nothing is learned, served or recorded. */
export async function pause(target: string, options: CheckOptions = {}): Promise<void> {
  validate(target, options, checkOptions);
  await consent.pause(openOrCreate(target, options));
}

/** Ends a pause, or gives the first consent. What was said until now stays unread. */
export async function resume(target: string, options: CheckOptions = {}): Promise<void> {
  validate(target, options, checkOptions);
  await consent.resume(openOrCreate(target, options));
}

/** Whether the person has paused their memory, or has yet to consent. */
export async function isPaused(target: string, options: CheckOptions = {}): Promise<boolean> {
  validate(target, options, checkOptions);
  return openOrCreate(target, options).isPaused();
}

/** Removes the notes, the state, the recordings, queued jobs and remote batches, with no undo. */
export async function erase(target: string, options: EraseOptions = {}): Promise<EraseResult> {
  validate(target, options, eraseOptions);
  const { survivors, unfinished } = await eraseEverywhere(openToErase(target, options), options.redisUrl);
  return { survivors: survivors.map(copyLine), unfinished };
}
