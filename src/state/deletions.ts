import { latest } from '../text/lists.ts';
import { follow, type NoteListing } from './ledger.ts';
import type { State } from './state.ts';

const KEPT_DELETIONS = 500;

/**
 * Notes what someone removed by hand, so that no lesson brings it back. `written` are the notes that the transcripts
 * show being written: one may have come and gone between two dreams. Call it once the ledger is up to date.
 */
export function noteDeletions(state: State, stored: State, written: Iterable<string>, listing: NoteListing): void {
  const isGone = (path: string): boolean =>
    follow(state.moves, path, (next) => next in state.ledger) === undefined && !listing.unread.includes(path);
  const vanished = Object.keys(stored.ledger).filter(isGone);
  const noted = state.deleted.filter(({ path }) => isGone(path));
  const added = [...new Set([...vanished, ...written])].filter(
    (path) => isGone(path) && !noted.some((each) => each.path === path),
  );
  state.deleted = [...noted, ...added.map((path) => ({ path, time: listing.time }))].slice(-KEPT_DELETIONS);
  if (vanished.length > 0)
    state.minedUntil = latest([
      stored.minedUntil ?? '',
      ...Object.values(stored.cursors).map((cursor) => cursor.lastTime),
    ]);
}
