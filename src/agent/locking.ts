import { LockedError } from '../store/lock.ts';
import type { Store } from '../store/store.ts';

/** The lock has no queue, so under contention a writer can wait longer than the usual timeout. */
const LOCK_WAITS = 5;

/** Runs `work`, which takes the write lock, and retries it when waiting for the lock times out. */
export async function withLockRetries<T>(work: () => Promise<T>): Promise<T> {
  for (let waits = 1; ; waits++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof LockedError) || waits === LOCK_WAITS) throw error;
    }
  }
}

/** Reads under the lock, so as not to see half a commit. An erased namespace is not locked: that would recreate it. */
export async function readLocked<T>(store: Store, read: () => T): Promise<T> {
  return store.isErased() ? read() : withLockRetries(() => store.withWriteLock(async () => read()));
}
