import { StoredSnapshot } from '../dream/snapshot.ts';
import { type Mark, markOf, type Silence } from '../evidence/transcripts/exclusions.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { transcriptsOf } from '../namespace/transcripts.ts';
import type { Store } from '../store/store.ts';

export interface ConsentSettings {
  /** The namespace is paused until its first `resume`. */
  startPaused?: boolean | undefined;
}

/** While it is, nothing may be learned, served or recorded. */
export function isPaused(store: Store, settings?: ConsentSettings): boolean {
  return store.consent.isPaused(settings);
}

/** A dream that is under way commits nothing. False if it was paused already. */
export async function pause(namespace: Namespace, store: Store, settings?: ConsentSettings): Promise<boolean> {
  if (isPaused(store, settings)) return false;
  return store.apart().withWriteLock(async () => {
    if (isPaused(store, settings)) return false;
    const choices = store.consent.choices();
    const silence = { reason: 'said while paused', from: markOf(transcriptsOf(namespace, store).files) };
    store.consent.choose({ ...choices, paused: true, silences: [...choices.silences, silence] });
    store.evictDream();
    new StoredSnapshot(store, 0).clear();
    store.audit({ actor: 'person', action: 'pause' });
    return true;
  });
}

/** Also gives the first consent. What was said until now stays unread. False if it was not paused. */
export function resume(namespace: Namespace, store: Store, settings?: ConsentSettings): Promise<boolean> {
  return store.apart().withWriteLock(async () => {
    const choices = store.consent.choices();
    const wasPaused = isPaused(store, settings);
    const to = markOf(transcriptsOf(namespace, store).files);
    const silences = choices.silences.map((silence) => (silence.to ? silence : closed(silence, to)));
    if (wasPaused && choices.paused === undefined) silences.push({ reason: 'said before consent', to });
    if (choices.paused === false) return false;
    store.consent.choose({ ...choices, paused: false, silences });
    store.audit({ actor: 'person', action: 'resume' });
    return wasPaused;
  });
}

/** Only the logs that changed meanwhile need remembering. */
function closed({ reason, from }: Silence, to: Mark): Silence {
  const hasChanged = (key: string): boolean => to.logs[key]?.size !== from?.logs[key]?.size;
  const narrowed = ({ time, logs }: Mark): Mark => ({
    time,
    logs: Object.fromEntries(Object.entries(logs).filter(([key]) => hasChanged(key))),
  });
  return { reason, from: from && narrowed(from), to: narrowed(to) };
}
