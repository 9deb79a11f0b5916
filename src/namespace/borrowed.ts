import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { chunksOf, readRange } from '../evidence/transcripts/bytes.ts';
import { type Mark, markOf, type Silence, WHILE_PAUSED } from '../evidence/transcripts/exclusions.ts';
import { listTranscripts } from '../evidence/transcripts/listing.ts';
import { printUpTo } from '../evidence/transcripts/prints.ts';
import type { LogFile } from '../evidence/transcripts/transcript.ts';
import { type Borrowed, silencesOf } from '../store/consent.ts';
import { ifReadable, type Neighbour, Neighbours } from '../store/neighbours.ts';
import { STATE_FILE } from '../store/state-files.ts';
import { labelOf } from '../store/state-place.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../text/lists.ts';
import { countLogsOf, hasSameNotes, type Sighting, sight } from './likeness.ts';
import type { Namespace } from './namespace.ts';

const OPENING_BYTES = 24;

/**
 * Finds what other namespaces withhold in these logs: a turn stays withheld wherever its log turns up. The result
 * includes what this namespace has borrowed before, and holds nothing else of the others' state.
 */
export function borrowedBy(namespace: Namespace, store: Store, logs: LogFile[]): Borrowed {
  const borrowed = { ...store.consent.choices().borrowed };
  if (store.isHosted || logs.length === 0) return borrowed;
  const neighbours = Neighbours.in(store.place.root);
  const isOther = ({ files }: Neighbour): boolean => !store.place.keys.includes(files.key);
  const withholding = neighbours.withholding(logs).filter(isOther);
  // A pause that goes on has not marked the logs that began in it, so a new memory is compared with its lookalikes.
  const now = neighbours.size > 0 && !existsSync(join(store.dir, STATE_FILE)) ? sight(namespace) : undefined;
  const lookalikes = now ? neighbours.resembling(now.home).filter(isOther) : [];

  for (const other of new Set([...withholding, ...lookalikes])) {
    const { turns = [] } = other.choices ?? {};
    const silences = silencesOf(other.choices, other.tombstone);
    const pause = pauseOf(other);
    if (turns.length + silences.length === 0) continue;
    const sharesLogs = withholding.includes(other) || countLogsOf(other.home, logs) > 0;
    const { key } = other.files;
    const closed = silences.filter(({ to }) => to).map((silence) => ({ ...silence, isBorrowed: true }));
    if (sharesLogs) borrowed[key] = { silences: closed, turns };
    if (!pause) continue;

    const pauseKey = `${key} ${pause.from?.time ?? ''}`;
    const { memory, sources } = other.home;
    const originals = memory && existsSync(memory) ? listTranscripts(sources, memory).files : [];
    const shared = sharedParts(logs, originals);
    const earlier = borrowed[pauseKey]?.silences ?? [];
    if (Object.keys(shared.logs).length > 0) {
      const to = { ...shared, logs: { ...earlier.find((each) => each.isBorrowed)?.to?.logs, ...shared.logs } };
      // Only the bytes count: the period is empty, so that turns which the copy gains later are read.
      const silence = { ...pause, to: { ...to, time: pause.from?.time ?? '' }, isBorrowed: true };
      borrowed[pauseKey] = { silences: [...earlier.filter((each) => !each.isBorrowed), silence], turns: [] };
    } else if (earlier.length === 0 && (sharesLogs || (now && mayHaveMoved(other, now)))) {
      // Without the original to compare with, all that was said from the pause until now is withheld.
      borrowed[pauseKey] = { silences: [{ ...pause, to: markOf(logs) }], turns: [] };
    }
  }
  return borrowed;
}

function pauseOf({ choices, tombstone }: Neighbour): Silence | undefined {
  if (choices?.paused === undefined && tombstone?.paused) return { reason: WHILE_PAUSED, from: tombstone.mark };
  return choices?.silences.find(({ to }) => !to);
}

/** Starter notes are the same for every tenant, so the folder's name or the notes' times must agree too. */
function mayHaveMoved({ home, files, folderIds }: Neighbour, now: Sighting): boolean {
  if (folderIds.some((id) => now.home.folderIds.includes(id))) return true;
  if (!home.memory || existsSync(home.memory) || home.logs.length > 0 || !hasSameNotes(home, now.home)) return false;
  const hasSameTimes = home.notes.every(({ mtime }, i) => mtime === now.home.notes[i]?.mtime);
  return hasSameTimes || basename(files.dir) === `${labelOf(now.home.memory)}-${files.key}`;
}

/** Marks the beginning that each log has in common with one of the originals, if that holds a whole record. */
function sharedParts(logs: LogFile[], originals: LogFile[]): Mark {
  const opening = ({ path }: LogFile): string => ifReadable(() => readRange(path, 0, OPENING_BYTES).toString()) ?? '';
  const byOpening = groupBy(originals, opening);
  const prints = logs.flatMap((log) => {
    const alike = byOpening.get(opening(log)) ?? [];
    const named = alike.filter(({ path }) => basename(path) === basename(log.path));
    const lengths = (named.length > 0 ? named : alike).map(({ path }) =>
      ifReadable(() => commonLength(log.path, path)),
    );
    const size = Math.max(0, ...lengths.map((length) => length ?? 0));
    const print = size > 0 ? printUpTo(log.path, size) : undefined;
    return print ? [[`${print.tail}`, print]] : [];
  });
  return { time: '', logs: Object.fromEntries(prints) };
}

/** The length of the common beginning, cut back to the last byte that can end a record. */
function commonLength(path: string, other: string): number {
  let [offset, whole] = [0, 0];
  for (const chunk of chunksOf(path, 0, Infinity)) {
    const theirs = readRange(other, offset, offset + chunk.length);
    const differsAt = chunk.equals(theirs) ? -1 : chunk.findIndex((byte, i) => byte !== theirs[i]);
    const same = differsAt === -1 ? chunk : chunk.subarray(0, differsAt);
    const end = Math.max(same.lastIndexOf('\n'), same.lastIndexOf('}')) + 1;
    if (end > 0) whole = offset + end;
    if (differsAt !== -1) return whole;
    offset += chunk.length;
  }
  return offset;
}
