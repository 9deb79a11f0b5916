import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempDir, writeFiles } from '../../support/files.ts';
import { agent, human, session, tool } from '../../support/logs.ts';
import { jsonl, read, readLog } from './read.ts';

/** What a second reading gives, after these files have been written over the first ones. */
async function reread(before, after) {
  const dir = tempDir(before);
  const { cursors } = await read(dir);
  writeFiles(dir, after);
  return read(dir, cursors);
}

const LOG = session('s', human('One'), agent('Two'));

test('a log that has not changed gives no window', async () => {
  expect((await reread({ 's.jsonl': LOG }, {})).windows).toEqual([]);
});

test('a half-written line waits, and is read once when it is whole', async () => {
  const dir = tempDir({ 's.jsonl': LOG.slice(0, -20) });
  const first = await read(dir);
  expect(first).toMatchObject({ said: ['human: One'], badLines: [] });
  expect(first.coverage.waiting).toBe(LOG.length - 20 - (LOG.indexOf('\n') + 1));
  appendFileSync(join(dir, 's.jsonl'), LOG.slice(-20));
  expect(await read(dir, first.cursors)).toMatchObject({ said: ['agent: Two'], coverage: { read: LOG.length } });
});

test('line numbers stay right after a last line that lacked its line end', async () => {
  const longer = session('s', human('One'), agent('Two'), human('Three'));
  expect((await reread({ 's.jsonl': LOG.trim() }, { 's.jsonl': longer })).turns).toMatchObject([{ line: 3 }]);
});

test.each([
  ['shorter', [human('Uno')]],
  ['as long', [human('Uno'), agent('Two')]],
  ['longer', [human('Uno'), agent('Two'), agent('Tres')]],
])('a log replaced by one that is %s is read from its start', async (_, records) => {
  const { said, coverage } = await reread({ 's.jsonl': LOG }, { 's.jsonl': session('s', records) });
  expect([said[0], coverage.waiting]).toEqual(['human: Uno', 0]);
});

test("a rotated log that opens with yesterday's words gives them again", async () => {
  const chat = (timestamp) => ({ 'chat.jsonl': jsonl([{ role: 'user', content: 'Use 8081', timestamp }]) });
  expect((await reread(chat('2026-11-10 09:00'), chat('2026-11-11 09:00'))).said).toEqual(['human: Use 8081']);
});

test('a result that comes after the cursor is still known as a note, and no call text is stored', async () => {
  const [note, secret] = [
    tool('Read', { file_path: '/x/memory/a.md' }, 'Port 8080'),
    tool('Bash', { command: 'canary' }, ''),
  ];
  const { said } = await reread({ 's.jsonl': session('s', note[0]) }, { 's.jsonl': session('s', note) });
  expect(said).toEqual([]);
  expect(JSON.stringify((await readLog(session('s', secret[0]))).cursors)).not.toContain('canary');
});

test('bad lines are named, and the rest is read', async () => {
  const { said, badLines, coverage } = await readLog(`Starting up\n${LOG.replace('\n', '\n{"type":\n\nnull\n')}`);
  expect(said).toEqual(['human: One', 'agent: Two']);
  expect(badLines.map(({ line }) => line)).toEqual([1, 3]);
  expect(coverage.skipped).toEqual({ 'lines that are not JSON': 21, 'blank lines': 1, 'untyped records': 5 });
});

test('a line over the limit is named, and the rest is read', async () => {
  const { said, badLines } = await readLog(Buffer.concat([Buffer.alloc(2 ** 26, 'x'), Buffer.from(`\n${LOG}`)]));
  expect(said).toEqual(['human: One', 'agent: Two']);
  expect(badLines).toMatchObject([{ line: 1, reason: 'lines over 64 MB' }]);
});

describe.each([
  ['keeps the uuids', (log) => log],
  ['gives new uuids', (log) => log.replaceAll('"uuid":"', '"uuid":"new-')],
])('a fork that %s', (_, copy) => {
  const history = [human('One'), tool('Read', { file_path: '/x/memory/a.md' }, 'Port 8080'), agent('Two')];
  const [original, fork] = [session('original', history), copy(session('original', history, human('One')))];

  test('adds only what is new', async () => {
    const { said, accesses, coverage } = await read(tempDir({ 'a.jsonl': original, 'b.jsonl': fork }));
    expect([said, accesses.length]).toEqual([['human: One', 'agent: Two', 'human: One'], 1]);
    expect(coverage.skipped).toEqual({ 'copies of earlier turns': copy(original).length });
  });

  test('adds only what is new in a later run', async () => {
    expect(await reread({ 'a.jsonl': original }, { 'b.jsonl': fork })).toMatchObject({
      said: ['human: One'],
      accesses: [],
    });
  });
});
