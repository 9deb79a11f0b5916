import { LockedError } from '../store/lock.ts';
import type { Store } from '../store/store.ts';

/** The lock keeps no queue, so in a crowd one writer can be passed over for longer than a command would wait. */
const LOCK_WAITS = 5;

/** Runs `work`, which takes the write lock, and waits for that lock longer than a command would. */
export async function patiently<T>(work: () => Promise<T>): Promise<T> {
  for (let waits = 1; ; waits++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof LockedError) || waits === LOCK_WAITS) throw error;
    }
  }
}

/** Never sees half a commit. Taking the lock would give an erased namespace a state directory again. */
export async function reading<T>(store: Store, read: () => T): Promise<T> {
  return store.isErased() ? read() : patiently(() => store.withWriteLock(async () => read()));
}
