// OpenClaw keeps each line of a session's log as a row. A session is presented as the JSONL file that it used to be,
// at the path DATABASE/SESSION.jsonl.
import { lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Database } from 'node-sqlite3-wasm';
import { DatabaseError, isSqlite, openCopy, querying, versionOf } from './sqlite.ts';
import { unzstd } from './zstd.ts';

export const OPENCLAW_DATABASE = 'openclaw-agent.sqlite';
const DATABASE = /\.(?:sqlite3?|db)$/i;
const SESSION = /\.(?:sqlite3?|db)[/\\][^/\\]+\.jsonl$/i;
const LONGEST_EVENT = 64 * 2 ** 20;
const IDLE_MS = 30_000;
const MOST_COPIES = 8;
const [NEWLINE, SPACE] = [0x0a, 0x20];

interface Session {
  /** Each row's `rowid`, and the offset at which its line ends. */
  rows: { id: number; end: number }[];
  size: number;
  mtimeMs: number;
}

interface Copy {
  database: Database;
  version: string | undefined;
  /** Keyed by each session's path. Undefined if the database has no table of sessions. */
  sessions: Map<string, Session> | undefined;
  selectEvent: string;
  idle: NodeJS.Timeout;
}

type Listed = { path: string; size: number; mtimeMs: number }[] | undefined;

const copies = new Map<string, Copy>();
/** A listing outlives its copy, so a sweep opens only the databases that have changed. */
const listings = new Map<string, { version: string | undefined; listed: Listed }>();

export function isDatabase(path: string): boolean {
  return DATABASE.test(path);
}

/** The database that holds this log, if it is a session in one. */
export function databaseOf(path: string): string | undefined {
  const isSession = SESSION.test(path) && lstatSync(dirname(path), { throwIfNoEntry: false })?.isFile();
  return isSession ? dirname(path) : undefined;
}

/** Lists a database's sessions as logs. Any other database is a side file, unless it was named or is OpenClaw's. */
export function sessionsIn(path: string, isNamed: boolean): NonNullable<Listed> {
  const matters = isNamed || basename(path) === OPENCLAW_DATABASE;
  if (!matters && !isSqlite(path)) return [];
  const version = versionOf(path);
  let listing = listings.get(path);
  if (version === undefined || listing?.version !== version) {
    close(path);
    const copy = copyOf(path);
    const listed = copy.sessions && Array.from(copy.sessions, ([path, { size, mtimeMs }]) => ({ path, size, mtimeMs }));
    listing = { version: copy.version, listed };
    listings.set(path, listing);
  }
  if (listing.listed || !matters) return listing.listed ?? [];
  throw new DatabaseError(
    "This database has no transcript_events table, where OpenClaw keeps its sessions, so it was not read. Name OpenClaw's agents/ID folder, or export the sessions as JSONL.",
  );
}

/** Drops a copy that is older than the listing that gave this size, which another process may have made. */
export function catchUp(path: string, size: number): void {
  const copy = copies.get(dirname(path));
  const isBehind = copy !== undefined && (copy.sessions?.get(path)?.size ?? 0) < size;
  if (isBehind && copy.version !== versionOf(dirname(path))) close(dirname(path));
}

/** A session that is gone reads as empty, as a deleted log does. */
export function* sessionChunks(path: string, start: number, end: number): Generator<Buffer> {
  let [offset, index] = [start, 0];
  let known: Session | undefined;
  while (offset < end) {
    // The copy may have been closed or replaced since the last line was yielded.
    const { database, sessions, selectEvent } = copyOf(dirname(path));
    const session = sessions?.get(path);
    if (session !== known) [known, index] = [session, session?.rows.findIndex((row) => row.end > offset) ?? 0];
    const row = session?.rows[index];
    if (!row) return;
    const from = session.rows[index++ - 1]?.end ?? 0;
    const event = querying(() => eventOf(database, selectEvent, row.id));
    yield lineOf(event, row.end - from).subarray(offset - from, end - from);
    offset = row.end;
  }
}

/** A row that cannot be unpacked becomes a line that is not JSON, which is reported as any such line is. */
function lineOf(event: Buffer | undefined, length: number): Buffer {
  const line = Buffer.alloc(length, '?');
  if (event?.length === length - 1) event.copy(line);
  for (let at = line.indexOf(NEWLINE); at >= 0; at = line.indexOf(NEWLINE, at)) line[at] = SPACE;
  line[length - 1] = NEWLINE;
  return line;
}

function eventOf(database: Database, selectEvent: string, id: number): Buffer | undefined {
  const { plain, packed } = database.get(selectEvent, [id]) ?? {};
  if (plain instanceof Uint8Array) return Buffer.from(plain);
  if (!(packed instanceof Uint8Array)) return undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  for (const chunk of unzstd([packed])) {
    size += chunk.length;
    if (size > LONGEST_EVENT) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function copyOf(path: string): Copy {
  const open = copies.get(path);
  open?.idle.refresh();
  if (open) return open;
  const version = versionOf(path);
  const database = openCopy(path);
  try {
    const index = querying(() => indexOf(database, path));
    const copy = { database, version, ...index, idle: setTimeout(() => close(path), IDLE_MS).unref() };
    for (const oldest of [...copies.keys()].slice(0, 1 - MOST_COPIES)) close(oldest);
    copies.set(path, copy);
    return copy;
  } catch (error) {
    database.close();
    throw error;
  }
}

function close(path: string): void {
  const copy = copies.get(path);
  copies.delete(path);
  clearTimeout(copy?.idle);
  copy?.database.close();
}

function indexOf(database: Database, path: string): Pick<Copy, 'sessions' | 'selectEvent'> {
  const isTable = database.get("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = 'transcript_events'");
  if (!isTable) return { sessions: undefined, selectEvent: '' };
  // The first releases with a database had no compressed rows.
  const columns = database.all("SELECT name FROM pragma_table_info('transcript_events')").map(({ name }) => name);
  const optional = (column: string): string => (columns.includes(column) ? column : 'NULL');
  const selectEvent = `SELECT CAST(event_json AS BLOB) AS plain, ${optional('event_zstd')} AS packed
    FROM transcript_events WHERE rowid = ?`;
  const rows = database.all(`SELECT rowid AS id, session_id AS session, ${optional('created_at')} AS time,
    coalesce(octet_length(event_json), ${optional('event_utf8_bytes')}) AS bytes
    FROM transcript_events ORDER BY session_id, seq`);
  const sessions = new Map<string, Session>();
  for (const row of rows) {
    const id = Number(row.id);
    const log = join(path, `${encodeURIComponent(String(row.session))}.jsonl`);
    const session = sessions.get(log) ?? { rows: [], size: 0, mtimeMs: 0 };
    const bytes = Number(row.bytes ?? eventOf(database, selectEvent, id)?.length);
    session.size += (bytes > 0 ? Math.min(Math.floor(bytes), LONGEST_EVENT) : 1) + 1;
    session.mtimeMs = Math.max(session.mtimeMs, Number(row.time) || 0);
    session.rows.push({ id, end: session.size });
    sessions.set(log, session);
  }
  return { sessions, selectEvent };
}
