import type { ConsentSettings } from '../actions/pause.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { LockedError } from '../store/lock.ts';
import type { Committer, Store } from '../store/store.ts';

/** The namespace that an agent works in. */
export interface Served {
  namespace: Namespace;
  store: Store;
  settings?: ConsentSettings | undefined;
}

/** The lock keeps no queue, so in a crowd one writer can be passed over for longer than a command would wait. */
const LOCK_WAITS = 5;

/** Runs `work` under the short lock that every writer shares. */
export async function writing<T>(store: Store, work: (commit: Committer) => Promise<T>): Promise<T> {
  for (let waits = 1; ; waits++) {
    try {
      return await store.withWriteLock(work);
    } catch (error) {
      if (!(error instanceof LockedError) || waits === LOCK_WAITS) throw error;
    }
  }
}

/** Never sees half a commit. Taking the lock would give an erased namespace a state directory again. */
export async function reading<T>(store: Store, read: () => T): Promise<T> {
  return store.isErased() ? read() : writing(store, async () => read());
}
