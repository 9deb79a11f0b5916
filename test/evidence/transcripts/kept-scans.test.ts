import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { resume } from '../../../src/evidence/transcripts/cursor.ts';
import { KeptScans } from '../../../src/evidence/transcripts/kept-scans.ts';
import { listTranscripts, openUnread } from '../../../src/evidence/transcripts/listing.ts';
import { rankedWindowsOf } from '../../../src/evidence/transcripts/ranked-windows.ts';
import { windowsOf } from '../../../src/evidence/transcripts/windows.ts';
import { countingReads } from '../../support/bytes-read.ts';
import { tempDir } from '../../support/files.ts';
import { agent, human, session, tool } from '../../support/logs.ts';
import { read } from './read.ts';

const ROOMS = {
  'room for everything': { recentBytes: Infinity, packedBytes: Infinity },
  'room for some results': { recentBytes: 200_000, packedBytes: Infinity },
  'room for one stretch': { recentBytes: 200_000, packedBytes: 1 },
  'no room': { recentBytes: 0, packedBytes: 0 },
};
const byLength = ({ text }) => text.length % 17;

function work(id, tasks = 150) {
  const task = (i) => [
    human(`Build part ${i} of ${id}. <pasted_content id="p">pasted ${i}</pasted_content id="p">`),
    tool('Bash', { command: `make ${i}` }, `built ${i} é😀\ud800 ${'ok '.repeat(1000 + i)}`, { failed: i % 9 === 0 }),
    tool('Bash', { command: 'true' }, ' '),
    tool('Read', { file_path: '/srv/memory/db.md' }, 'The note.'),
    { type: 'robot', message: { role: 'robot', content: 'Beep.' } },
    agent(`Part ${i} of ${id} is built. ${'So it goes. '.repeat(50)}`),
  ];
  return session(
    id,
    Array.from({ length: tasks }, (_, i) => task(i)),
  );
}

function open(dir, room, cursors = {}) {
  const memory = join(dir, 'memory');
  const { unread } = openUnread(listTranscripts([dir], memory).files, cursors, memory);
  return { ...unread, scans: room && new KeptScans(unread, room) };
}

async function all(windows) {
  const list = [];
  for await (const window of windows) list.push(window);
  return list;
}

function fromStart(unread) {
  return {
    ...unread,
    cursors: Object.fromEntries(unread.transcripts.map((log) => [log.path, resume(log, undefined)])),
  };
}

describe.each(Object.entries(ROOMS))('with %s', (_, room) => {
  test.each([
    ['a plain log', 'a.jsonl', String],
    ['an archive', 'a.jsonl.gz', gzipSync],
  ])('%s gives the same windows each time, from a cursor or from its start', async (_, name, stored) => {
    const dir = tempDir();
    writeFileSync(join(dir, name), stored(work('a')));
    const { cursors } = await read(dir, {}, { most: 1 });
    const [plain, kept] = [open(dir, undefined, cursors), open(dir, room, cursors)];
    for (const view of [(unread) => unread, fromStart]) {
      const expected = await all(windowsOf(view(plain), byLength));
      expect(expected.length).toBeGreaterThan(0);
      for (const _ of [1, 2]) expect(await all(windowsOf(view(kept), byLength))).toEqual(expected);
    }
  });
});

test('which results are recent depends on the logs alone, and unread bytes come first', async () => {
  const dir = tempDir({ 'a.jsonl': work('a', 10), 'b.jsonl': work('b', 10) });
  const { cursors } = await read(dir);
  writeFileSync(join(dir, 'a.jsonl'), work('a', 11));
  const recentIn = async (unread) => {
    const windows = await all(windowsOf(fromStart(unread), () => 1, { isRecent: true }));
    const built = windows.flatMap(({ turns }) => turns).filter(({ text }) => text.startsWith('built'));
    return built.map(({ session, call }) => `${session}: ${call}`);
  };
  for (const packedBytes of [0, Infinity]) {
    const unread = open(dir, { recentBytes: 9000, packedBytes }, cursors);
    for (const _ of [1, 2]) expect(await recentIn(unread)).toEqual(['a: Bash make 10', 'b: Bash make 9']);
  }
});

test('old results are read again one by one, and only once for an estimate and its dream', async () => {
  const log = work('a');
  const dir = tempDir({ 'a.jsonl': log });
  const unread = open(dir, { recentBytes: 0, packedBytes: Infinity });
  const expected = await all(windowsOf(unread, byLength));
  const screen = (ranking) => countingReads(dir, () => all(rankedWindowsOf(unread, byLength, () => ranking)));

  const [estimate, dream] = [await screen('notes'), await screen('notes')];
  expect([estimate.result, dream.result]).toEqual([expected, expected]);
  expect(estimate.bytes).toBeLessThan(0.7 * log.length);
  expect(dream.bytes).toBe(0);
  await screen('notes');
  expect((await screen('corrected notes')).bytes).toBe(estimate.bytes);
});

test.each([
  ['replaced', (path) => writeFileSync(path, work('b', 2)), 'Build part 0 of b.'],
  ['deleted', rmSync, undefined],
])('nothing that was kept is given for a log that has been %s', async (_, change, first) => {
  const dir = tempDir({ 'a.jsonl': work('a', 2) });
  const unread = open(dir, ROOMS['room for everything']);
  await all(windowsOf(unread, byLength));
  change(join(dir, 'a.jsonl'));
  const [window] = await all(windowsOf(unread, byLength));
  expect(window.turns[0]?.text).toBe(first);
});
