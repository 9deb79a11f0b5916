import { closeSync, openSync, readSync } from 'node:fs';
import { errorCode } from '../../errors.ts';
import { gunzip, isGzip } from './gzip.ts';

const CHUNK = 2 ** 17;

/** Part of a log's content. In a gzipped log, offsets count unpacked bytes. */
export function readRange(path: string, start: number, end: number): Buffer {
  return isGzip(path) ? Buffer.concat([...chunksOf(path, start, end)]) : readStored(path, start, end);
}

/** Returns the unpacked size of a log, or undefined if it is a truncated or damaged gzip file. */
export function contentSize({ path, size }: { path: string; size: number }): number | undefined {
  if (!isGzip(path)) return size;
  const chunks = gunzip(storedChunks(path, 0, Infinity));
  for (let total = 0; ; ) {
    const next = chunks.next();
    if (next.done) return next.value ? total : undefined;
    total += next.value.length;
  }
}

/** Reads raw bytes. A missing file reads as empty, because Claude Code deletes old logs at any time. */
export function readStored(path: string, start: number, end: number): Buffer {
  let fd: number | undefined;
  try {
    fd = openSync(path, 'r');
    const buffer = Buffer.allocUnsafe(Math.max(0, end - start));
    return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, start));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return Buffer.alloc(0);
    throw error;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

export function chunksOf(path: string, start: number, end: number): Generator<Buffer> {
  return isGzip(path) ? unpackedChunks(path, start, end) : storedChunks(path, start, end);
}

function* unpackedChunks(path: string, start: number, end: number): Generator<Buffer> {
  let offset = 0;
  for (const chunk of gunzip(storedChunks(path, 0, Infinity))) {
    if (offset >= end) return;
    if (offset + chunk.length > start) yield chunk.subarray(Math.max(0, start - offset), end - offset);
    offset += chunk.length;
  }
}

function* storedChunks(path: string, start: number, end: number): Generator<Buffer> {
  for (let offset = start; offset < end; ) {
    const chunk = readStored(path, offset, Math.min(end, offset + CHUNK));
    if (chunk.length === 0) return;
    yield chunk;
    offset += chunk.length;
  }
}
