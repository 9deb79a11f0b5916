import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Run, runSchema } from '../state/runs.ts';
import { namesIn, statOf } from '../store/disk.ts';
import { folderIdsOf, type Home, homeFile } from '../store/home.ts';
import { ifReadable, type Neighbour, Neighbours } from '../store/neighbours.ts';
import { readRecord } from '../store/records.ts';
import { holdsHistory, keyOfMemory } from '../store/state-place.ts';
import { Store } from '../store/store.ts';
import { countLogsOf, hasNotesOf, hasSameNotes, type Sighting, sight } from './likeness.ts';
import type { Namespace } from './namespace.ts';
import { realIfExists } from './paths.ts';

/**
 * Lets the store of a memory that has moved use the state that it had. A memory with a state of its own costs three
 * `stat` calls. Nothing is written here, unless a new folder has taken the path of one that was renamed.
 */
export function followMove(namespace: Namespace, store: Store): Store {
  if (store.isHosted) return store;
  store.place.recordHome = () => ifReadable(() => recordHome(namespace, store));
  ifReadable(() => returnToRenamed(namespace, store));
  const former = holdsHistory(store.dir) ? undefined : ifReadable(() => formerState(namespace, store));
  if (former) store.place.follow(former.files);
  return store;
}

/** A new tenant under a renamed tenant's old name must not see that one's state, even in a command that only reads. */
function returnToRenamed(namespace: Namespace, { dir, memory, place }: Store): void {
  const recordedAt = statOf(join(dir, 'home.json'))?.mtimeMs;
  const isNewer = (path: string): boolean => recordedAt !== undefined && (statOf(path)?.birthtimeMs ?? 0) > recordedAt;
  const home = isNewer(memory) ? homeFile(dir).read() : undefined;
  if (!home || isStillAt(home, sight({ ...namespace, transcripts: home.sources }))) return;
  const renamed = renamedNearby(memory, ancestorsOf(memory).findLast(isNewer) ?? memory, home.folderIds[0]);
  if (renamed === undefined) return;
  const owner = new Store(renamed, place.root);
  if (holdsHistory(owner.dir)) return;
  owner.place.follow(place.own);
  owner.place.finishMove();
}

/** Whether the folder at a home's path is that memory, or a copy that was put in its place. */
function isStillAt(home: Home, there: Sighting): boolean {
  if (there.home.folderIds[0] === home.folderIds[0]) return true;
  return hasNotesOf(home, there.home) && (home.logs.length === 0 || countLogsOf(home, there.logs) > 0);
}

/** A command that was given no transcripts keeps the ones that the last command recorded. */
function recordHome(namespace: Namespace, { dir }: Store): void {
  const file = homeFile(dir);
  const [last, { home }] = [file.read(), sight(namespace)];
  const next = last && home.logs.length === 0 ? { ...home, logs: last.logs, sources: last.sources } : home;
  if (home.sources.length > 0) next.sources = home.sources;
  if (!isDeepStrictEqual(last, next)) file.write(next);
}

function formerState(namespace: Namespace, store: Store): Neighbour | undefined {
  const tombstone = store.consent.tombstone();
  const ids = folderIdsOf(store.memory);
  if (tombstone && (tombstone.folderIds?.some((id) => ids.includes(id)) ?? true)) return undefined;
  const neighbours = Neighbours.in(store.place.root);
  if (neighbours.size === 0 || !existsSync(store.memory)) return undefined;

  const now = sight(namespace);
  const withholding = neighbours.withholding(now.logs);
  const candidates = [...new Set([...neighbours.resembling(now.home), ...withholding])].filter(
    ({ files }) => files.key !== store.place.own.key,
  );
  // The folder's own id comes first, and outranks its place in its parent.
  const [renamed] = ids.flatMap((id) => candidates.filter((each) => each.folderIds.includes(id)));
  if (renamed) return isRenamed(renamed, now) ? renamed : undefined;
  const carried = candidates.filter((each) => isCarriedOver(each, now, withholding.includes(each)));
  return carried.length === 1 ? carried[0] : undefined;
}

/** The folder is the same one, so it keeps its state unless all that it held was replaced, or a copy took its place. */
function isRenamed({ home }: Neighbour, now: Sighting): boolean {
  const hasOtherLogs = home.logs.length > 0 && now.logs.length > 0 && countLogsOf(home, now.logs) === 0;
  if (hasOtherLogs && !hasNotesOf(home, now.home)) return false;
  if (home.memory === undefined || !existsSync(home.memory)) return true;
  return !isStillAt(home, sight({ memory: home.memory, transcripts: home.sources }));
}

/** On another disk only the content shows a move. Notes alone never do, unless they are as a run of this state left them. */
function isCarriedOver(candidate: Neighbour, now: Sighting, hasItsWithheldLogs: boolean): boolean {
  const { home, files } = candidate;
  const origin = originOf(candidate, now);
  if (origin === undefined || existsSync(origin) || !hasNotesOf(home, now.home)) return false;
  const isSame =
    home.logs.length > 0 && now.logs.length > 0
      ? countLogsOf(home, now.logs) * 2 > home.logs.length
      : hasItsWithheldLogs || (hasSameNotes(home, now.home) && wasWrittenByRun(files.dir));
  // If the original lives on under another name, this folder is a copy.
  const gone = ancestorsOf(origin).findLast((folder) => !existsSync(folder)) ?? origin;
  return isSame && renamedNearby(origin, gone, home.folderIds[0]) === undefined;
}

/** An older state does not record its memory's path. Its name has a digest of the path, against which a guess is checked. */
export function originOf({ home, files }: Neighbour, now: Sighting): string | undefined {
  if (home.memory !== undefined) return home.memory;
  const words = basename(files.dir).split('-').slice(0, -1);
  const tails = words.flatMap((_, i) =>
    ['-', '_', ' ', '.'].flatMap((gap) => {
      const [parent, name] = [words.slice(0, i).join(gap), words.slice(i).join(gap)];
      return [name, join(parent, name), join(`-${parent}`, name), join(`.${parent}`, name)];
    }),
  );
  const { memory } = now.home;
  const endings = ancestorsOf(memory).map((folder) => relative(folder, memory));
  const folders = new Set([memory, ...home.logs.map(({ path }) => path)].flatMap(ancestorsOf));
  return [...folders]
    .flatMap((folder) => [...new Set([...tails, ...endings])].map((tail) => join(folder, tail)))
    .find((path) => keyOfMemory(path) === files.key);
}

/** An undo may have brought back the starter notes, which every tenant has. */
function wasWrittenByRun(dir: string): boolean {
  const newestFirst = namesIn(join(dir, 'runs')).sort((a, b) => Number.parseInt(b, 10) - Number.parseInt(a, 10));
  for (const name of newestFirst) {
    const run = ifReadable(() => readRecord<Run>(join(dir, 'runs', name), runSchema));
    if (run?.changes.length) return run.kind !== 'undo';
  }
  return false;
}

/** Looks for the folder with this id at `memory` under each other name that its ancestor `renamed` may have now. */
function renamedNearby(memory: string, renamed: string, id: string | undefined): string | undefined {
  const [parent, rest] = [dirname(renamed), relative(renamed, memory)];
  const paths = id === undefined ? [] : namesIn(parent).map((name) => join(parent, name, rest));
  const found = paths.find((path) => folderIdsOf(path)[0] === id);
  return found && realIfExists(found);
}

/** Innermost first. */
function ancestorsOf(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...ancestorsOf(dirname(path))];
}
