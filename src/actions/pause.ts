import { isDeepStrictEqual } from 'node:util';
import { StoredSnapshot } from '../dream/snapshot.ts';
import { type Mark, markOf, type Silence, WHILE_PAUSED } from '../evidence/transcripts/exclusions.ts';
import { listTranscripts } from '../evidence/transcripts/listing.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { unlessDamaged } from '../store/damage.ts';
import { folderIdsOf } from '../store/home.ts';

/**
 * Pauses the memory, and stops a running dream from committing. Returns false if it was already paused. This is also
 * the repair for a damaged record of consent: nothing shows what it withheld, so all that was said so far is withheld.
 */
export async function pause(opened: OpenNamespace): Promise<boolean> {
  const { store } = opened;
  const isPaused = (): boolean => unlessDamaged(() => store.consent.choices() && opened.isPaused()) ?? false;
  if (store.consent.hasDamagedTombstone()) {
    store.consent.writeTombstone({ mark: markNow(opened), paused: false, unfinished: false, batches: [] });
  }
  if (isPaused()) return false;
  return store.apart().withWriteLock(async () => {
    if (isPaused()) return false;
    const known = unlessDamaged(() => store.consent.choices());
    const choices = known ?? { silences: [], turns: [] };
    const silence = { reason: WHILE_PAUSED, ...(known && { from: markNow(opened) }) };
    const folderIds = folderIdsOf(store.memory);
    store.consent.choose({ ...choices, paused: true, silences: [...choices.silences, silence], folderIds });
    store.evictDream();
    store.place.recordHome();
    new StoredSnapshot(store, 0).clear();
    store.audit({ actor: 'person', action: 'pause' });
    return true;
  });
}

function markNow(opened: OpenNamespace): Mark {
  return markOf(listTranscripts([...opened.knownSources(), opened.store.recordings], opened.store.memory).files);
}

/** Resumes, or gives the first consent. What was said while paused stays unread. Returns false if not paused. */
export function resume(opened: OpenNamespace): Promise<boolean> {
  const { store } = opened;
  return store.apart().withWriteLock(async () => {
    const choices = store.consent.choices();
    const wasPaused = opened.isPaused();
    const to = markNow(opened);
    const silences = choices.silences.map((silence) => (silence.to ? silence : closed(silence, to)));
    if (wasPaused && choices.paused === undefined) silences.push({ reason: 'said before consent', to });
    if (choices.paused === false) return false;
    store.consent.choose({ ...choices, paused: false, silences });
    store.place.recordHome();
    store.audit({ actor: 'person', action: 'resume' });
    return wasPaused;
  });
}

/** Ends a silence. Only the logs that changed during it need their positions stored. */
function closed({ reason, from }: Silence, to: Mark): Silence {
  const hasChanged = (key: string): boolean => !isDeepStrictEqual(to.logs[key], from?.logs[key]);
  const narrowed = ({ time, logs }: Mark): Mark => ({
    time,
    logs: Object.fromEntries(Object.entries(logs).filter(([key]) => hasChanged(key))),
  });
  return { reason, from: from && narrowed(from), to: narrowed(to) };
}
