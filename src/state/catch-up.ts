import type { Folder } from '../memory/folder.ts';
import { shortDigest } from '../text/digest.ts';
import { recordDeletions } from './deletions.ts';
import { followNotes } from './follow-notes.ts';
import type { Held, State } from './state.ts';

/** Follows the notes that were renamed, removed or restored since the last dream. Returns the changes given up. */
export function catchUp(state: State, folder: Folder): Held[] {
  const before = { ...state };
  const notes = folder.files.map(({ path, text }) => ({ path, hash: shortDigest(text) }));
  const listing = { time: new Date().toISOString(), notes, unread: [...folder.unread] };
  const givenUp = followNotes(state, listing, folder);
  recordDeletions(state, before, [], listing);
  return givenUp;
}
