import { join } from 'node:path';
import { shortDigest } from '../text/digest.ts';
import { statOf } from './disk.ts';
import { RecordFile } from './record-file.ts';
import { schemaOf } from './records.ts';
import type { StatePlace } from './state-place.ts';

/** All that a hook may say about a memory, computed beforehand so that the hook need not read the state. It is redacted. */
export interface Bulletin {
  /** The `basisOf` the state that it was computed from. */
  basis: string;
  /** When the notes were read, in milliseconds. */
  readAt: number;
  /** A paused memory's bulletin is empty. */
  isPaused: boolean;
  /** The notes that may be wrong, riskiest first. */
  warnings: Warning[];
  /** The latest dreams with a change that is still in force, newest first. */
  dreams: DreamNews[];
  waiting: { id: string; kind: 'change' | 'doubt'; note: string }[];
}

export interface Warning {
  path: string;
  /** The digest of the text that the warning is about. */
  hash: string;
  status: string;
  reason: string;
}

export interface DreamNews {
  id: number;
  time: string;
  changes: number;
  /** The changed files. */
  files: string[];
}

export const BULLETIN_FILE = 'bulletin.json';

const haveText = <T>(list: T[] | undefined, ...keys: (keyof T)[]): boolean =>
  Array.isArray(list) && list.every((item) => keys.every((key) => typeof item?.[key] === 'string'));

const schema = schemaOf<Bulletin>(
  ({ warnings, waiting, dreams }) =>
    haveText(warnings, 'path', 'hash', 'status', 'reason') &&
    haveText(waiting, 'id', 'kind', 'note') &&
    haveText(dreams, 'time') &&
    dreams?.every(({ files }) => Array.isArray(files)) === true,
);

export function bulletinFile(place: StatePlace): RecordFile<Bulletin> {
  return new RecordFile(join(place.path('dir'), BULLETIN_FILE), schema);
}

/** Returns the bulletin unless a run, a pause, a `forget` or an `erase` has come after it. */
export function currentBulletin(place: StatePlace): Bulletin | undefined {
  const bulletin = bulletinFile(place).read();
  return bulletin?.basis === basisOf(place) ? bulletin : undefined;
}

export function basisOf(place: StatePlace): string {
  const own = ['state.json', 'consent.json'].map((name) => join(place.path('dir'), name));
  return stampOf([...own, place.path('consentCopy'), place.path('tombstone')]);
}

/** A value that changes when one of these files is written, replaced or removed. No file is opened. */
export function stampOf(paths: string[]): string {
  return shortDigest(
    paths
      .map(statOf)
      .map((stats) => stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`)
      .join(),
  );
}
