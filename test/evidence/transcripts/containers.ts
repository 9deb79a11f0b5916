import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { onTestFinished } from 'vitest';

/** A Zstandard frame of uncompressed blocks. Node 20 has no encoder. */
export function zstd(text) {
  const content = Buffer.from(text);
  const frame = [Buffer.from('28b52ffd0038', 'hex')];
  for (let at = 0; at < content.length; at += 1000) {
    const block = content.subarray(at, at + 1000);
    const header = Buffer.alloc(3);
    header.writeUIntLE(block.length * 8 + Number(at + 1000 >= content.length), 0, 3);
    frame.push(header, block);
  }
  return Buffer.concat(frame);
}

/** OpenClaw's database, held open by a writer whose commits stay in the write-ahead log. */
export function openClawDatabase(path) {
  mkdirSync(dirname(path), { recursive: true });
  const database = new sqlite.Database(path);
  onTestFinished(() => void (database.isOpen && database.close()));
  database.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0;
    CREATE TABLE transcript_events (session_id TEXT NOT NULL, seq INTEGER NOT NULL, event_json TEXT,
      created_at INTEGER NOT NULL, event_zstd BLOB, event_utf8_bytes INTEGER, PRIMARY KEY (session_id, seq))`);
  let seq = 0;
  const insert = (session, json, packed = null, bytes = null) =>
    database.run('INSERT INTO transcript_events VALUES (?, ?, ?, 1, ?, ?)', [session, ++seq, json, packed, bytes]);
  const said = (content) => {
    const timestamp = new Date(Date.UTC(2026, 10, 10, 9, seq)).toISOString();
    return JSON.stringify({ type: 'message', id: `m${seq}`, timestamp, message: { role: 'user', content } });
  };
  return {
    database,
    insert,
    begin: (id) => insert(id, JSON.stringify({ type: 'session', id, cwd: '/work' }, null, 1)),
    say: (session, text) => insert(session, said(text)),
    sayPacked: (session, text) => insert(session, null, zstd(said(text)), Buffer.byteLength(said(text))),
  };
}
