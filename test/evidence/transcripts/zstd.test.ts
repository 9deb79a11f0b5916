import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unzstd } from '../../../src/evidence/transcripts/zstd.ts';
import { rolloutsOfRoot } from '../../../src/namespace/codex.ts';
import { expectAtRest, HUMAN_SAYS, SHOP, UPGRADE } from '../../dream/shop.ts';
import { tempDir, writeFiles } from '../../support/files.ts';
import { tempNamespace } from '../../support/namespace.ts';
import { zstd } from './containers.ts';
import { jsonl, read, readLog } from './read.ts';

const says = (...texts) => jsonl(texts.map((content) => ({ role: 'user', content })));
/** What `zstd -19` makes of "ab" a million times over. */
const PACKED = Buffer.from(
  'KLUv/QRoVAAAEGFiAQD7/+UOC0QAAAABAP3/8gsERAAAAAEA/f85AAJEAAAAAQD9/zkAAkQAAAABAP3/OQACRAAAAAEA/f85AAJEAAAAAQD9/zkAAkQAAAABAP3/OQACRAAAAAEA/f85AAJEAAAAAQD9/zkAAkQAAAABAP3/OQACRAAAAAEA/f85AAJEAAAAAQD9/zkAAkQAAAABAP3/OQACRAAAAAEA/f85AAJFAAAAAQB9BB0AAVqRxuE=',
  'base64',
);

test('an archive comes in small chunks, wherever its input is cut', () => {
  for (const at of [1, 7, 20, PACKED.length - 2]) {
    const chunks = [...unzstd([PACKED.subarray(0, at), PACKED.subarray(at)])];
    expect(Buffer.concat(chunks).equals(Buffer.from('ab'.repeat(1e6)))).toBe(true);
    expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThanOrEqual(2 ** 17);
  }
});

test('joined frames are read', async () => {
  const { said } = await readLog(Buffer.concat([zstd(says('A')), zstd(says('B'))]), 'a.jsonl.zst');
  expect(said).toEqual(['human: A', 'human: B']);
});

test.each([0, 3, 6, 500, 1009, 1010, -1])('an archive cut at byte %i is named', async (end) => {
  expect(await readLog(zstd(says('A'.repeat(1500))).subarray(0, end), 'a.jsonl.zst')).toMatchObject({
    said: [],
    problems: [{ message: expect.stringContaining('cut short') }],
  });
});

test('a log that is moved and compressed, then unpacked to be resumed, gives each turn once', async () => {
  const dir = tempDir({ 'a.jsonl': says('A') });
  let { cursors } = await read(dir);
  const replace = async (old, files) => {
    rmSync(join(dir, old));
    writeFiles(dir, files);
    for (const cursor of Object.values(cursors)) cursor.seen = '';
    const result = await read(dir, cursors);
    cursors = result.cursors;
    return result.said;
  };
  expect(await replace('a.jsonl', { 'old/a.jsonl.zst': zstd(says('A', 'B')) })).toEqual(['human: B']);
  expect(await replace('old/a.jsonl.zst', { 'old/a.jsonl': says('A', 'B', 'C') })).toEqual(['human: C']);
});

test('compressing a log that was dreamt costs nothing, then or later', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  await shop.dream(UPGRADE);
  writeFiles(shop.logs, { 'upgrade.jsonl.zst': zstd(readFileSync(join(shop.logs, 'upgrade.jsonl'))) });
  rmSync(join(shop.logs, 'upgrade.jsonl'));
  expect((await shop.dream(UPGRADE)).prompts).toEqual([]);
  await expectAtRest(shop, UPGRADE);
});

test("OpenClaw's cold archive of a session is read", async () => {
  const message = {
    type: 'message',
    id: 'm',
    timestamp: '2026-11-10T09:00:00Z',
    message: { role: 'user', content: 'A' },
  };
  const events = [{ type: 'session', id: 's', cwd: '/' }, message];
  const rows = jsonl([
    { kind: 'header', version: 1, sessionId: 's', generation: 'g' },
    ...events.map((event, seq) => ({ kind: 'event', row: { seq, event_json: JSON.stringify(event) } })),
    { kind: 'fts', row: { text: 'A', role: 'user' } },
  ]);
  expect(await readLog(zstd(rows), 'a.jsonl.zst')).toMatchObject({ said: ['human: A'], problems: [], badLines: [] });
});

test("a compressed rollout is found by its project's folder", () => {
  const [project, other] = [tempDir({}), tempDir({})];
  const rollout = (cwd) => zstd(jsonl([{ type: 'session_meta', payload: { cwd } }]));
  const codex = tempDir({
    'sessions/2026/rollout-a.jsonl.zst': rollout(project),
    'sessions/2026/rollout-b.jsonl.zst': rollout(other),
  });
  expect(rolloutsOfRoot(project, codex)).toEqual([join(codex, 'sessions/2026/rollout-a.jsonl.zst')]);
});
