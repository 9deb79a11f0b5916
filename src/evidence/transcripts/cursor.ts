import { statSync } from 'node:fs';
import { shortDigest } from '../../text/digest.ts';
import { readRange, readStored } from './bytes.ts';
import type { Call } from './calls.ts';
import { isGzip } from './gzip.ts';
import type { Position } from './records.ts';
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

function contentFingerprint(path: string, offset: number): string {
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
    skipped: {},
  };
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
