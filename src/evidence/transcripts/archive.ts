import { statSync } from 'node:fs';
import { gunzip, isGzip } from './gzip.ts';
import { storedChunks } from './stored.ts';
import { isZstd, unzstd } from './zstd.ts';

const LARGEST_CACHED = 16 * 2 ** 20;

interface Unpacked {
  stamp: string;
  /** Undefined if the archive is cut short or damaged. */
  size: number | undefined;
  /** Undefined if the content is too large to cache. */
  chunks: Buffer[] | undefined;
}

/** An archive cannot be read from the middle, and is compared with many cursors in a row, so the last one is cached. */
let latest: Unpacked | undefined;

export function isArchive(path: string): boolean {
  return isGzip(path) || isZstd(path);
}

/** The path that a log had before it was compressed. Its turns are known by that one. */
export function unpackedPath(path: string): string {
  return path.replace(/\.(?:gz|zst)$/i, '');
}

/** Returns undefined if the archive is cut short or damaged. */
export function unpackedSize(path: string): number | undefined {
  return unpacked(path).size;
}

export function* unpackedChunks(path: string, start: number, end: number): Generator<Buffer> {
  let offset = 0;
  for (const chunk of (start > 0 && unpacked(path).chunks) || unpack(path)) {
    if (offset + chunk.length > start) yield chunk.subarray(Math.max(0, start - offset), end - offset);
    offset += chunk.length;
    if (offset >= end) return;
  }
}

function unpacked(path: string): Unpacked {
  const stats = statSync(path, { throwIfNoEntry: false });
  const stamp = `${path} ${stats?.size} ${stats?.ctimeMs}`;
  if (latest?.stamp === stamp) return latest;
  const stream = unpack(path);
  let chunks: Buffer[] | undefined = [];
  let size = 0;
  let next = stream.next();
  for (; !next.done; next = stream.next()) {
    size += next.value.length;
    if (size > LARGEST_CACHED) chunks = undefined;
    chunks?.push(next.value);
  }
  latest = { stamp, size: next.value ? size : undefined, chunks };
  return latest;
}

function unpack(path: string): Generator<Buffer, boolean> {
  return (isGzip(path) ? gunzip : unzstd)(storedChunks(path, 0, Infinity));
}
