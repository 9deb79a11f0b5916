// Every log is read as bytes from here, whether it is a plain file, an archive or a session in a database.
import { existsSync } from 'node:fs';
import { isArchive, unpackedChunks, unpackedSize } from './archive.ts';
import { catchUp, databaseOf, sessionChunks } from './session-database.ts';
import { readStored, storedChunks } from './stored.ts';

export function isPlainFile(path: string): boolean {
  return !isArchive(path) && !databaseOf(path);
}

/** Part of a log's content. In an archive, offsets count unpacked bytes. */
export function readRange(path: string, start: number, end: number): Buffer {
  return isPlainFile(path) ? readStored(path, start, end) : Buffer.concat([...chunksOf(path, start, end)]);
}

export function chunksOf(path: string, start: number, end: number): Generator<Buffer> {
  if (isArchive(path)) return unpackedChunks(path, start, end);
  return (databaseOf(path) ? sessionChunks : storedChunks)(path, start, end);
}

/** Returns the unpacked size of a log, or undefined if it is a truncated or damaged archive. */
export function contentSize({ path, size }: { path: string; size: number }): number | undefined {
  if (databaseOf(path)) catchUp(path, size);
  return isArchive(path) ? unpackedSize(path) : size;
}

/** Whether the file that holds a log is still there. */
export function logExists(path: string): boolean {
  return existsSync(databaseOf(path) ?? path);
}
