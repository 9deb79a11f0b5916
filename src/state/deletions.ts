import { latest } from '../text/lists.ts';
import { follow, type NoteListing } from './ledger.ts';
import type { State } from './state.ts';

const KEPT_DELETIONS = 500;

/**
 * Records the notes that someone deleted by hand, so that no lesson recreates them. `written` lists the notes that the
 * transcripts show being written, since one may come and go between two dreams. Call this after `updateLedger`.
 */
export function recordDeletions(state: State, stored: State, written: Iterable<string>, listing: NoteListing): void {
  const isGone = (path: string): boolean =>
    follow(state.moves, path, (next) => next in state.ledger) === undefined && !listing.unread.includes(path);
  const vanished = Object.keys(stored.ledger).filter((path) => stored.ledger[path]?.hash && isGone(path));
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
