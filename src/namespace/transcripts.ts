import { listTranscripts, openUnread } from '../evidence/transcripts/listing.ts';
import type { Unread } from '../evidence/transcripts/windows.ts';
import type { Store } from '../store/store.ts';
import type { Namespace } from './namespace.ts';

/** A namespace's logs: its own sources, and what memdream recorded for it. */
export function transcriptsOf(namespace: Namespace, store: Store): ReturnType<typeof listTranscripts> {
  return listTranscripts([...namespace.transcripts, store.recordings], namespace.memory);
}

/** Every log from its start. Reading it leaves out what the person has withheld. */
export function readableTranscripts(namespace: Namespace, store: Store): Unread {
  const { unread } = openUnread(transcriptsOf(namespace, store).files, {}, namespace.memory);
  return { ...unread, exclusions: store.consent.exclusions() };
}
