import { renameSync } from 'node:fs';
import { errorCode } from '../errors.ts';

/*
 * Windows refuses to rename, replace or delete a file that is open, and so do its network shares on other systems.
 * An agent, an indexer or a virus scanner has a file open only briefly, so the call is repeated.
 */

const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];
/** About three seconds in all, which is well within the time that a lock may go without a refresh. */
const PAUSES_MS = [0, 5, 10, 25, 50, 110, 200, 200, 400, 500, 500, 500, 500];

/** Repeats `attempt` while a file is in use. The file may change meanwhile, so `attempt` must hold any check of it. */
export function whenClosed<T>(attempt: (isFirst: boolean) => T, codes: string[] = IN_USE): T {
  for (let tries = 0; ; tries++) {
    try {
      return attempt(tries === 0);
    } catch (error) {
      const pause = PAUSES_MS[tries];
      if (pause === undefined || !codes.includes(errorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
}

/** Renames, and waits if either file is in use. */
export function move(from: string, to: string): void {
  whenClosed(() => renameSync(from, to));
}
