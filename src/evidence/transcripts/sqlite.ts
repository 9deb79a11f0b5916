// Even a read-only SQLite connection takes locks and creates files beside a database, so only a copy is ever opened.
import { chmodSync, constants, copyFileSync, lstatSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Database } from 'node-sqlite3-wasm';
import { errorCode, errorMessage } from '../../errors.ts';
import { readStored } from './stored.ts';

const require = createRequire(import.meta.url);
const MAGIC = 'SQLite format 3\0';
const WAL_HEADER_BYTES = 32;
const ATTEMPTS = 8;
/** File times advance in ticks, so a file that changed this recently can change again and keep its time. */
const TICK_MS = 20;

/** It has a `code` so that it is handled wherever a file that cannot be read is. */
export class DatabaseError extends Error {
  readonly code = 'SQLITE';
}

export function isSqlite(path: string): boolean {
  return readStored(path, 0, MAGIC.length).toString() === MAGIC;
}

/** A value that changes with every commit, or undefined if the last commit is too recent to tell. */
export function versionOf(path: string): string | undefined {
  const files = [path, `${path}-wal`].map((file) => lstatSync(file, { throwIfNoEntry: false }));
  if (files.some((stats) => stats && Math.abs(Date.now() - stats.ctimeMs) < TICK_MS)) return undefined;
  return files.map((stats) => `${stats?.size} ${stats?.ctimeMs}`).join();
}

/** Opens a private copy with every committed row. Its files are unlinked at once, so they go when it is closed. */
export function openCopy(path: string): Database {
  const sqlite = require('node-sqlite3-wasm') as typeof import('node-sqlite3-wasm');
  const folder = mkdtempSync(join(tmpdir(), 'memdream-'));
  let database: Database | undefined;
  try {
    const copy = join(folder, 'copy');
    copyWhole(path, copy);
    return querying(() => {
      database = new sqlite.Database(copy);
      // This build has no shared memory, and without that SQLite reads a write-ahead log only in exclusive mode.
      database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY; SELECT count(*) FROM sqlite_schema');
      return database;
    });
  } catch (error) {
    database?.close();
    if (errorCode(error) !== 'ENOSPC') throw error;
    throw new DatabaseError(`There is no room in ${tmpdir()} for a copy of this database. Free some, or set TMPDIR.`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Runs queries, and turns SQLite's errors into a message with a next step. */
export function querying<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Error) || error.name !== 'SQLite3Error') throw error;
    throw new DatabaseError(
      `This database is damaged, or its layout is unknown (${errorMessage(error)}), so it was not read. Restore it from a backup, or update memdream.`,
    );
  }
}

/**
 * The write-ahead log is copied last, so it holds every page that a checkpoint changed while the main file was being
 * copied. That fails only if the log was restarted meanwhile, which gives it a new header.
 */
function copyWhole(path: string, copy: string): void {
  const isFile = (file: string): boolean => lstatSync(file, { throwIfNoEntry: false })?.isFile() === true;
  const generation = (): string =>
    (isFile(`${path}-wal`) && readStored(`${path}-wal`, 0, WAL_HEADER_BYTES).toString('hex')) ||
    `${lstatSync(path).ctimeMs} ${readStored(path, 0, 100).toString('hex')}`;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const before = generation();
    try {
      for (const ending of ['', '-wal', '-journal']) {
        rmSync(copy + ending, { force: true });
        if (!isFile(path + ending)) continue;
        copyFileSync(path + ending, copy + ending, constants.COPYFILE_FICLONE);
        chmodSync(copy + ending, 0o600);
      }
      if (generation() === before) return;
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  }
  throw new DatabaseError('This database was rewritten each time that it was copied, so it was not read. Run again.');
}
