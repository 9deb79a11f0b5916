import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { forget } from '../../../src/actions/forget.ts';
import { readRange } from '../../../src/evidence/transcripts/bytes.ts';
import { markOf, silenceIn } from '../../../src/evidence/transcripts/exclusions.ts';
import { listTranscripts } from '../../../src/evidence/transcripts/listing.ts';
import { fingerprintOf } from '../../../src/fleet/fingerprint.ts';
import { PRESETS } from '../../../src/memory/layout.ts';
import { filesOfMemory } from '../../../src/privacy/erasable.ts';
import { expectAtRest, SHOP, UPGRADE, WE_UPGRADED } from '../../dream/shop.ts';
import { tempDir, writeFiles } from '../../support/files.ts';
import { opened, tempNamespace } from '../../support/namespace.ts';
import { openClawDatabase } from './containers.ts';
import { read } from './read.ts';

function agent() {
  const dir = tempDir({ 'agents/main/sessions/sessions.json': '{}' });
  const folder = join(dir, 'agents/main/agent');
  const path = join(folder, 'openclaw-agent.sqlite');
  const writer = openClawDatabase(path);
  writer.begin('a');
  writer.say('a', 'Café opens at 9');
  return { dir, folder, path, ...writer };
}

test('plain and compressed rows are read from the write-ahead log, and nothing there is touched', async () => {
  const { dir, folder, begin, say, sayPacked, database } = agent();
  begin('b/../c');
  say('b/../c', 'Other');
  sayPacked('a', 'Packed é');
  database.exec('BEGIN');
  say('a', 'Not committed');
  const onDisk = () =>
    readdirSync(folder).map((name) => [
      name,
      statSync(join(folder, name)).isFile() && readFileSync(join(folder, name), 'hex'),
    ]);
  const before = onDisk();
  expect(await read(dir)).toMatchObject({
    turns: [
      { speaker: 'human', text: 'Café opens at 9', session: 'a', line: 2 },
      { text: 'Packed é', session: 'a', line: 3 },
      { text: 'Other' },
    ],
    problems: [],
    badLines: [],
  });
  expect(onDisk()).toEqual(before);
});

test('each session resumes from its own cursor, before and after a checkpoint', async () => {
  const { dir, begin, say, database } = agent();
  begin('b');
  say('b', 'Other');
  const { cursors } = await read(dir);
  for (const cursor of Object.values(cursors)) cursor.seen = '';
  say('a', 'More');
  const next = await read(dir, cursors);
  expect(next.said).toEqual(['human: More']);
  database.close();
  expect((await read(dir, next.cursors)).windows).toEqual([]);
});

test('a session that was migrated from a file is not read again', async () => {
  const { dir, path } = agent();
  const old = tempDir({ 'a.jsonl': readRange(join(path, 'a.jsonl'), 0, Infinity) });
  const { cursors, said } = await read(old);
  expect([said.length, (await read(dir, cursors)).said]).toEqual([1, []]);
});

test("naming the old sessions folder finds the database, whose listing changes only with a session's rows", () => {
  const { dir, path, say, database } = agent();
  const list = () => listTranscripts([join(dir, 'agents/main/sessions')], '').files;
  const first = list();
  expect(first[0].path).toBe(join(path, 'a.jsonl'));
  database.exec('CREATE TABLE cache (key)');
  expect(list()).toEqual(first);
  say('a', 'More');
  expect(list()[0].size).toBeGreaterThan(first[0].size);
});

test('what was said while paused is withheld', () => {
  const { path, say } = agent();
  const list = () => listTranscripts([path], '').files;
  const [[before], from] = [list(), markOf(list())];
  say('a', 'Private');
  const silenceAt = silenceIn(before.path, [{ reason: 'paused', from, to: markOf(list()) }]);
  expect([before.size, list()[0].size].map((end) => silenceAt(end))).toEqual([undefined, 'paused']);
});

test('a row that cannot be unpacked is named, and the later rows are read', async () => {
  const { dir, insert, say } = agent();
  insert('a', null, Buffer.from('not zstd'), 50);
  say('a', 'Later');
  expect(await read(dir)).toMatchObject({ said: ['human: Café opens at 9', 'human: Later'], badLines: [{ line: 3 }] });
});

test('a table from before rows were compressed is read', async () => {
  const { dir, database } = agent();
  for (const column of ['event_zstd', 'event_utf8_bytes'])
    database.exec(`ALTER TABLE transcript_events DROP ${column}`);
  expect((await read(dir)).said).toEqual(['human: Café opens at 9']);
});

test.each([
  ['cut short', ({ path, database }) => [database.close(), truncateSync(path, 5000)], 'damaged'],
  [
    'no database',
    ({ folder, database }) => [database.close(), writeFiles(folder, { 'openclaw-agent.sqlite': 'x'.repeat(999) })],
    'damaged',
  ],
  [
    'of a later layout',
    ({ database }) => database.exec('ALTER TABLE transcript_events RENAME event_json TO body'),
    'event_json',
  ],
  ['without sessions', ({ database }) => database.exec('DROP TABLE transcript_events'), 'no transcript_events table'],
])('a database that is %s is named', (_, damage, words) => {
  const made = agent();
  damage(made);
  expect(listTranscripts([made.dir], '').problems).toEqual([
    { rule: 'unreadable-transcript', file: made.path, message: expect.stringContaining(words) },
  ]);
});

test('another database is a side file, unless it is named', () => {
  const dir = tempDir({ 'Thumbs.db': 'pictures' });
  openClawDatabase(join(dir, 'index.sqlite')).database.exec('DROP TABLE transcript_events');
  expect(listTranscripts([dir], '')).toEqual({ files: [], problems: [] });
  expect(listTranscripts([join(dir, 'index.sqlite')], '').problems).toHaveLength(1);
});

test('an erasure leaves a database of sessions and its write-ahead log, but not a search index', () => {
  const memory = tempDir({ 'MEMORY.md': '', 'a.md': '', 'b.md': '' });
  const { begin } = openClawDatabase(join(memory, 'chats.db'));
  begin('a');
  const index = openClawDatabase(join(memory, 'index.db')).database;
  index.exec('DROP TABLE transcript_events');
  index.close();
  const files = filesOfMemory({ memory }, PRESETS['claude-code']);
  expect(files.sort()).toEqual(['MEMORY.md', 'a.md', 'b.md', 'index.db']);
});

function shopWithDatabase() {
  const shop = tempNamespace(SHOP);
  const path = join(shop.logs, 'openclaw-agent.sqlite');
  const writer = openClawDatabase(path);
  writer.begin('a');
  writer.say('a', `${WE_UPGRADED}.`);
  return { shop, path, ...writer };
}

test('a dream pays for a session once, and a sweep notices a commit to the write-ahead log', async () => {
  const { shop, say } = shopWithDatabase();
  expect(JSON.stringify((await shop.dream(UPGRADE)).requests)).toContain(WE_UPGRADED);
  await expectAtRest(shop, UPGRADE);
  const { fingerprint } = fingerprintOf(opened(shop));
  say('a', 'More');
  expect(fingerprintOf(opened(shop)).fingerprint).not.toBe(fingerprint);
});

test('the turn behind a forgotten note is withheld, and its row stays', async () => {
  const { shop, path } = shopWithDatabase();
  await shop.dream(UPGRADE);
  await forget(opened(shop), UPGRADE.corrections[0].note);
  expect(JSON.stringify((await shop.dream({}, { full: true })).requests)).not.toContain(WE_UPGRADED);
  expect(readRange(join(path, 'a.jsonl'), 0, Infinity).toString()).toContain(WE_UPGRADED);
});

test('a dream that cannot read the database keeps its cursors', async () => {
  const { shop, path, database } = shopWithDatabase();
  await shop.dream(UPGRADE);
  database.close();
  const whole = readFileSync(path);
  truncateSync(path, 5000);
  await shop.dream(UPGRADE);
  writeFiles(shop.logs, { 'openclaw-agent.sqlite': whole });
  expect((await shop.dream(UPGRADE)).prompts).toEqual([]);
});
