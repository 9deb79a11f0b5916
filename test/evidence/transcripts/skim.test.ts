import { expect, test } from 'vitest';
import { listTranscripts, openUnread } from '../../../src/evidence/transcripts/listing.ts';
import { windowsOf } from '../../../src/evidence/transcripts/windows.ts';
import { tempDir } from '../../support/files.ts';
import { human, session, tool } from '../../support/logs.ts';

const CHATTER = Array.from({ length: 100 }, (_, i) => [
  human(`Build part ${i}.`),
  tool('Bash', { command: 'make' }, `built ${'ok '.repeat(500)}`),
]);

/** As Python and PHP write JSON. */
function escaped(log) {
  return log
    .replace(/[^\0-~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .replaceAll('/', '\\/');
}

async function factsIn(dir, folder, isSkim) {
  const { unread } = openUnread(listTranscripts([dir], folder).files, {}, folder);
  const facts = { accesses: [], badLines: [], times: [] };
  for await (const { accesses, badLines, cursors } of windowsOf(unread, () => 1, { isSkim })) {
    facts.accesses.push(...accesses);
    facts.badLines.push(...badLines);
    facts.times = Object.values(cursors).flatMap(({ firstTime, lastTime }) => [firstTime, lastTime]);
  }
  return facts;
}

test.each([
  ['/srv/memory', '/srv/memory/db.md'],
  ['/srv/notes', '/srv/notes/db.md'],
  ['/srv/notes', '/home/other/memories/db.md'],
  ['/srv/résumés', '/srv/résumés/db.md'.normalize('NFD')],
  ['/srv/résumé'.normalize('NFD'), '/srv/résumé/db.md'],
  ['/笔记', '/笔记/db.md'],
  ['/srv/c++ (notes)', '\\srv\\c++ (notes)\\db.md'],
])('for %s, a skim finds the accesses to %s and the times that a full reading does', async (folder, path) => {
  const calls = [
    tool('Read', { file_path: path }, 'Old.'),
    tool('Write', { file_path: path, content: 'New.' }, 'Done.'),
  ];
  const log = session('a', CHATTER, calls, CHATTER);
  for (const written of [log, escaped(log)]) {
    const dir = tempDir({ 'a.jsonl': written });
    const full = await factsIn(dir, folder, false);
    expect(full.accesses.map(({ kind, note }) => `${kind} ${note}`)).toEqual(['read db.md', 'write db.md']);
    expect(await factsIn(dir, folder, true)).toEqual(full);
  }
});

test.each([
  ['torn', '{"type":"user","message":{"role":"user","content":"Staging is on\n'],
  ['torn, with the next record after it', `{"type":"user","mess${session('b', human('Hi'))}`],
  ['of an unknown type', session('b', { ...human('Hi'), type: 'guest' })],
  ['without its words', session('b', { type: 'user', message: { role: 'user', words: 'Hi' } })],
])('a skim names a line that is %s, far from both ends of its log', async (_, line) => {
  const dir = tempDir({ 'a.jsonl': session('a', CHATTER) + line + session('c', CHATTER) });
  const skimmed = await factsIn(dir, '/srv/memory', true);
  expect(skimmed.badLines).toMatchObject([{ line: 301 }]);
  expect(skimmed).toEqual(await factsIn(dir, '/srv/memory', false));
});

test('a skim finds the period of a log that has no dialogue near its ends', async () => {
  const filler = Array(3).fill({ type: 'progress', data: 'x'.repeat(50_000) });
  const dir = tempDir({ 'a.jsonl': session('a', filler, CHATTER, filler) });
  expect((await factsIn(dir, '/srv/memory', true)).times).toEqual([
    '2026-11-10T12:03:00.000Z',
    '2026-11-10T17:02:00.000Z',
  ]);
});
