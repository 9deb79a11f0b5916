import { expect, test } from 'vitest';
import { listTranscripts, openUnread } from '../../../src/evidence/transcripts/listing.ts';
import { windowsOf } from '../../../src/evidence/transcripts/windows.ts';
import { countingParses } from '../../support/bytes-read.ts';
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
  const facts = { accesses: [], times: [] };
  for await (const { accesses, cursors } of windowsOf(unread, () => 1, { isSkim })) {
    facts.accesses.push(...accesses);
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

test('a skim parses little of a log that does not name the memory', async () => {
  const log = session('a', Array(10).fill(CHATTER));
  const { characters } = await countingParses(() => factsIn(tempDir({ 'a.jsonl': log }), '/srv/memory', true));
  expect(characters).toBeGreaterThan(0);
  expect(characters).toBeLessThan(log.length / 5);
});
