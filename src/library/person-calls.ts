import { erase as eraseNamespace } from '../actions/erase.ts';
import * as consent from '../actions/pause.ts';
import { batchesFor } from '../model/access.ts';
import { copyLine } from '../privacy/elsewhere.ts';
import type { CheckOptions, EraseOptions, EraseResult } from './contract.ts';
import { checkOptions, eraseOptions, validate } from './options.ts';
import { open, openOrCreate } from './target.ts';

/** Until `resume`, nothing is learned, served or recorded. */
export async function pause(target: string, options: CheckOptions = {}): Promise<void> {
  validate(target, options, checkOptions);
  const { namespace, store, settings } = openOrCreate(target, options);
  await consent.pause(namespace, store, settings);
}

/** Ends a pause, or gives the first consent. What was said until now stays unread. */
export async function resume(target: string, options: CheckOptions = {}): Promise<void> {
  validate(target, options, checkOptions);
  const { namespace, store, settings } = openOrCreate(target, options);
  await consent.resume(namespace, store, settings);
}

/** Whether the person has paused their memory, or has yet to consent. */
export async function isPaused(target: string, options: CheckOptions = {}): Promise<boolean> {
  validate(target, options, checkOptions);
  const { store, settings } = openOrCreate(target, options);
  return consent.isPaused(store, settings);
}

/** Removes the notes, the state, the recordings, queued jobs and remote batches, with no undo. */
export async function erase(target: string, options: EraseOptions = {}): Promise<EraseResult> {
  validate(target, options, eraseOptions);
  const { namespace, store, fleet } = open(target, options);
  const { survivors, unfinished } = await eraseNamespace(namespace, store, await batchesFor(process.env));
  if (fleet) {
    const { withdrawFromFleet } = await import('../queue/withdraw.ts');
    unfinished.push(...(await withdrawFromFleet(fleet, namespace.name, options.redisUrl ?? process.env.REDIS_URL)));
  }
  return { survivors: survivors.map(copyLine), unfinished };
}
