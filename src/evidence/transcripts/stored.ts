import { closeSync, openSync, readSync } from 'node:fs';
import { errorCode } from '../../errors.ts';

const CHUNK = 2 ** 17;
/** Most readings that stop early, as that of a log's format does, need only a few records. */
const FIRST_CHUNK = 2 ** 14;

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

export function* storedChunks(path: string, start: number, end: number): Generator<Buffer> {
  for (let offset = start; offset < end; ) {
    const chunk = readStored(path, offset, Math.min(end, offset + (offset === start ? FIRST_CHUNK : CHUNK)));
    if (chunk.length === 0) return;
    yield chunk;
    offset += chunk.length;
  }
}
