import { StoredSnapshot } from '../dream/snapshot.ts';
import { type Mark, markOf, type Silence } from '../evidence/transcripts/exclusions.ts';
import type { OpenNamespace } from '../namespace/open.ts';

/** Pauses the memory, and stops a running dream from committing. Returns false if it was already paused. */
export async function pause(opened: OpenNamespace): Promise<boolean> {
  const { store } = opened;
  if (opened.isPaused()) return false;
  return store.apart().withWriteLock(async () => {
    if (opened.isPaused()) return false;
    const choices = store.consent.choices();
    const silence = { reason: 'said while paused', from: markOf(opened.listTranscripts().files) };
    store.consent.choose({ ...choices, paused: true, silences: [...choices.silences, silence] });
    store.evictDream();
    new StoredSnapshot(store, 0).clear();
    store.audit({ actor: 'person', action: 'pause' });
    return true;
  });
}

/** Resumes, or gives the first consent. What was said while paused stays unread. Returns false if not paused. */
export function resume(opened: OpenNamespace): Promise<boolean> {
  const { store } = opened;
  return store.apart().withWriteLock(async () => {
    const choices = store.consent.choices();
    const wasPaused = opened.isPaused();
    const to = markOf(opened.listTranscripts().files);
    const silences = choices.silences.map((silence) => (silence.to ? silence : closed(silence, to)));
    if (wasPaused && choices.paused === undefined) silences.push({ reason: 'said before consent', to });
    if (choices.paused === false) return false;
    store.consent.choose({ ...choices, paused: false, silences });
    store.audit({ actor: 'person', action: 'resume' });
    return wasPaused;
  });
}

/** Ends a silence. Only the logs that changed during it need their positions stored. */
function closed({ reason, from }: Silence, to: Mark): Silence {
  const hasChanged = (key: string): boolean => to.logs[key]?.size !== from?.logs[key]?.size;
  const narrowed = ({ time, logs }: Mark): Mark => ({
    time,
    logs: Object.fromEntries(Object.entries(logs).filter(([key]) => hasChanged(key))),
  });
  return { reason, from: from && narrowed(from), to: narrowed(to) };
}
