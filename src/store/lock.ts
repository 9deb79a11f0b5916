import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, MemdreamError } from '../errors.ts';
import { ignoring, namesIn, statOf } from './disk.ts';
import { newOwner, stateOf } from './lock-owner.ts';

/*
 * The lock is a directory, kept fresh by proper-lockfile, that holds one file named after its owner. A directory with
 * a file in it cannot be removed, so whoever frees the lock must name the owner, and cannot free a successor's.
 */

const STALE_MS = 10_000;
/** How long a holder may go without refreshing the lock. A live process may only be busy, so it gets longer. */
const PATIENCE_MS = { dead: -Infinity, elsewhere: STALE_MS, alive: 600_000 };

export class LockedError extends MemdreamError {
  override readonly name: string = 'LockedError';
}

export interface Lock {
  /** Throws if the lock was taken over or removed. Call it just before writing. */
  assertHeld(): void;
}

/** Runs `work` while holding the lock at `path`. The default wait outlasts the lock of a killed holder. */
export async function withLock<T>(
  path: string,
  work: (lock: Lock) => Promise<T>,
  { waitMs = STALE_MS + 2000 }: { waitMs?: number } = {},
): Promise<T> {
  const ownerFile = join(path, newOwner());
  let compromised = false;
  const release = await acquire(path, ownerFile, waitMs, () => {
    compromised = true;
  });
  const assertHeld = (): void => {
    if (!compromised && touch(ownerFile)) return;
    throw new MemdreamError(`The lock ${path} was removed or taken over, so this run stopped writing. Run it again.`);
  };
  try {
    return await work({ assertHeld });
  } finally {
    await release().catch(() => vacate(ownerFile));
  }
}

/** Takes the lock from its holder, whose next `assertHeld` throws. */
export function evict(path: string): void {
  for (const owner of namesIn(path)) vacate(join(path, owner));
}

async function acquire(
  path: string,
  ownerFile: string,
  waitMs: number,
  onCompromised: () => void,
): Promise<() => Promise<void>> {
  // It is slow to load, and a command that only reads takes no lock.
  const { default: lockfile } = await import('proper-lockfile');
  const options = { lockfilePath: path, realpath: false, stale: STALE_MS, onCompromised, fs: ownedFs(ownerFile) };
  const deadline = performance.now() + waitMs;
  for (let pause = 10; ; pause = Math.min(pause * 2, 250)) {
    try {
      evictAbandoned(path);
      return await lockfile.lock(ownerFile, options);
    } catch (error) {
      if (errorCode(error) !== 'ELOCKED') {
        throw new MemdreamError(`Cannot lock ${path} (${errorCode(error)}). Check that its folder can be written to.`);
      }
    }
    if (performance.now() >= deadline) {
      throw new LockedError(
        `Another memdream is working on this memory (it holds ${path}). Try again when it is done.`,
      );
    }
    await sleep(pause);
  }
}

/** Wraps `fs` for proper-lockfile, so that creating or removing the lock does the same to the owner file. */
function ownedFs(ownerFile: string): object {
  const calling = (action: (ownerFile: string) => void) => (_path: string, done: (error?: unknown) => void) => {
    const result = Promise.resolve(ownerFile).then(action);
    result.then(() => done(), done);
  };
  return { ...fs, mkdir: calling(occupy), rmdir: calling(vacate), rmdirSync: () => vacate(ownerFile) };
}

function occupy(ownerFile: string): void {
  const path = dirname(ownerFile);
  // An empty lock directory has no owner: its creator has died, or will see our owner file and back off.
  ignoring(['EEXIST'], () => fs.mkdirSync(path, { mode: 0o700 }));
  if (namesIn(path).length === 0) {
    ignoring(['ENOENT'], () => fs.writeFileSync(ownerFile, ''));
    const owners = namesIn(path);
    if (owners.length === 1 && statOf(ownerFile)) return;
    vacate(ownerFile);
  }
  throw Object.assign(new Error('The lock is held'), { code: 'ELOCKED' });
}

function vacate(ownerFile: string): void {
  ignoring(['ENOENT'], () => fs.unlinkSync(ownerFile));
  ignoring(['ENOENT', 'ENOTEMPTY', 'EEXIST'], () => fs.rmdirSync(dirname(ownerFile)));
}

function evictAbandoned(path: string): void {
  for (const owner of namesIn(path)) {
    const lastSeen = Math.max(statOf(path)?.mtimeMs ?? 0, statOf(join(path, owner))?.mtimeMs ?? 0);
    if (Date.now() - lastSeen > PATIENCE_MS[stateOf(owner)]) vacate(join(path, owner));
  }
}

/** Checks that the owner file exists and refreshes it, so that the lock cannot go stale during the next write. */
function touch(ownerFile: string): boolean {
  try {
    fs.utimesSync(ownerFile, new Date(), new Date());
    return true;
  } catch {
    return false;
  }
}
