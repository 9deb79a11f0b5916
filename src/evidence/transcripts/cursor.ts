import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { shortDigest } from '../../text/digest.ts';
import { groupBy } from '../../text/lists.ts';
import { unpackedPath } from './archive.ts';
import { readRange } from './bytes.ts';
import type { Call } from './calls.ts';
import { isGzip } from './gzip.ts';
import type { Position } from './records.ts';
import { readStored } from './stored.ts';
import type { LogFile } from './transcript.ts';

/** Records how far a transcript has been read, and which bytes were skipped. */
export interface Cursor extends Position {
  /** A digest of both ends of the part already read. It changes if the log is replaced. */
  fingerprint: string;
  /** Tool calls whose results have not been read yet. */
  open: Record<string, Call>;
  /** Concatenated digests of the turns already read, used to skip their copies in a forked session. */
  seen: string;
  /** Set for data exports: a later export repeats this one, so `seen` must never be dropped. */
  keepsSeen?: true;
  /** Skipped byte counts by reason. All other bytes before the offset were read. */
  skipped: Record<string, number>;
  /** The path that a moved log had first. Turns without ids of their own are still known by that path. */
  origin?: string;
  firstTime?: string;
  lastTime?: string;
}

/** Keyed by the transcript's real path. */
export type Cursors = Record<string, Cursor>;

const FINGERPRINT_BYTES = 512;

/** A gzip file cannot be read from the middle, so its fingerprint uses its last bytes, which hold a checksum. */
export function fingerprint(path: string, offset: number): string {
  if (!isGzip(path)) return contentFingerprint(path, offset);
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return shortDigest(readStored(path, Math.max(0, size - FINGERPRINT_BYTES), size));
}

export function contentFingerprint(path: string, offset: number): string {
  const head = readRange(path, 0, Math.min(offset, FINGERPRINT_BYTES));
  return shortDigest(Buffer.concat([head, readRange(path, Math.max(0, offset - FINGERPRINT_BYTES), offset)]));
}

/** Returns the cursor to continue from. A replaced or truncated log restarts at 0 and keeps only `seen`. */
export function resume(file: LogFile, cursor: Cursor | undefined): Cursor {
  if (cursor && cursor.offset <= file.size) {
    const current = fingerprint(file.path, cursor.offset);
    if (cursor.fingerprint === current) return cursor;
    const wasGzipped = isGzip(file.path) && cursor.fingerprint === contentFingerprint(file.path, cursor.offset);
    if (wasGzipped) return { ...cursor, fingerprint: current };
  }
  return {
    offset: 0,
    lines: 0,
    fingerprint: fingerprint(file.path, 0),
    open: {},
    seen: cursor?.seen ?? '',
    ...(cursor?.origin && { origin: cursor.origin }),
    skipped: {},
  };
}

type Place = Pick<Cursor, 'offset' | 'fingerprint'>;

/** Logs that match by neither name nor size are compared in pairs, at most this many. */
const MOST_COMPARISONS = 50_000;

/** Pairs files with the places that were recorded for them under any path. Maps each file's path to the recorded one. */
export function matchLogs(files: LogFile[], places: Record<string, Place>): Map<string, string> {
  const left = new Map(Object.entries(places).filter(([, { offset }]) => offset > 0));
  const matches = new Map<string, string>();
  const pair = (ofFile: (file: LogFile) => unknown, ofPlace: (entry: [string, Place]) => unknown): void => {
    const groups = groupBy([...left], (entry) => `${ofPlace(entry)}`);
    for (const file of files.filter(({ path }) => !matches.has(path))) {
      const group = groups.get(`${ofFile(file)}`) ?? [];
      const [former] = group.find(([path, place]) => left.has(path) && isReadUpTo(file, place)) ?? [];
      if (former !== undefined && left.delete(former)) matches.set(file.path, former);
    }
  };
  const nameOf = (path: string): string => basename(unpackedPath(path));
  pair(
    ({ path }) => nameOf(path),
    ([path]) => nameOf(path),
  );
  pair(
    ({ size }) => size,
    ([, { offset }]) => offset,
  );
  if (left.size * (files.length - matches.size) <= MOST_COMPARISONS)
    pair(
      () => '',
      () => '',
    );
  return matches;
}

/** Whether a file begins with the bytes that were read up to this place. */
export function isReadUpTo({ path, size }: LogFile, place: Place): boolean {
  if (!isGzip(path) && size < place.offset) return false;
  const isSame = place.fingerprint === fingerprint(path, place.offset);
  return isSame || (isGzip(path) && place.fingerprint === contentFingerprint(path, place.offset));
}

/** Every transcript byte is counted exactly once: as read, skipped or waiting. */
export interface Coverage {
  files: number;
  read: number;
  skipped: Record<string, number>;
  waiting: number;
}

export function coverageOf(files: LogFile[], cursors: Cursors): Coverage {
  const coverage: Coverage = { files: files.length, read: 0, skipped: {}, waiting: 0 };
  for (const file of files) {
    const { offset = 0, skipped = {} } = cursors[file.path] ?? {};
    coverage.read += offset;
    coverage.waiting += file.size - offset;
    for (const [reason, bytes] of Object.entries(skipped)) {
      coverage.skipped[reason] = (coverage.skipped[reason] ?? 0) + bytes;
      coverage.read -= bytes;
    }
  }
  return coverage;
}
