import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { markOf, silenceIn } from '../../../src/evidence/transcripts/exclusions.ts';
import { gunzip } from '../../../src/evidence/transcripts/gzip.ts';
import { listTranscripts } from '../../../src/evidence/transcripts/listing.ts';
import { expectAtRest, HUMAN_SAYS, SHOP, UPGRADE } from '../../dream/shop.ts';
import { tempDir, writeFiles } from '../../support/files.ts';
import { tempNamespace } from '../../support/namespace.ts';
import { jsonl, read, readLog } from './read.ts';

const says = (...texts) => jsonl(texts.map((content) => ({ role: 'user', content })));

function gzip(dir, name, more = '') {
  writeFiles(dir, { [`${name}.gz`]: gzipSync(readFileSync(join(dir, name)) + more) });
  rmSync(join(dir, name));
}

test('an archive comes in small chunks however far it expands, and however it is fed', () => {
  const packed = gzipSync(Buffer.alloc(2 ** 23));
  for (const input of [[packed], Array.from(packed, (byte) => Buffer.of(byte))]) {
    const sizes = Array.from(gunzip(input), ({ length }) => length);
    expect(sizes.reduce((a, b) => a + b)).toBe(2 ** 23);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(2 ** 17);
  }
});

test('joined and padded archives are read wherever the input is cut, and a wrong checksum is noticed', () => {
  const packed = Buffer.concat([gzipSync('one '), gzipSync('two'), Buffer.alloc(3)]);
  const unpack = (...input) => {
    const chunks = gunzip(input);
    for (let text = ''; ; ) {
      const { done, value } = chunks.next();
      if (done) return value && text;
      text += value;
    }
  };
  for (const at of packed.keys()) expect(unpack(packed.subarray(0, at), packed.subarray(at))).toBe('one two');
  packed[packed.length - 10] ^= 1;
  expect(unpack(packed)).toBe(false);
});

test('joined archives are read, and their unpacked bytes counted', async () => {
  const { said, coverage } = await readLog(
    Buffer.concat([gzipSync(says('A')), gzipSync(`\n${says('B')}`)]),
    'a.jsonl.gz',
  );
  expect(said).toEqual(['human: A', 'human: B']);
  expect(coverage).toEqual({ files: 1, read: says('A', 'B').length, skipped: { 'blank lines': 1 }, waiting: 0 });
});

test.each([
  ['a.jsonl.gz', gzipSync(says('A')).subarray(0, -5), 'cut short'],
  ['a.jsonl.gz', says('A'), 'damaged'],
  ['a.jsonl.zst', 'packed', 'zstd -dc'],
])('%s that cannot be unpacked is named (%#)', async (name, content, words) => {
  expect(await readLog(content, name)).toMatchObject({
    said: [],
    problems: [{ message: expect.stringContaining(words) }],
    coverage: { read: 0 },
  });
});

test('a log that is gzipped gives only what had not been read, even once its turns are forgotten', async () => {
  const dir = tempDir({ 'a.jsonl': says('A') });
  const { cursors } = await read(dir);
  cursors[join(dir, 'a.jsonl')].seen = '';
  gzip(dir, 'a.jsonl', says('B'));
  expect((await read(dir, cursors)).turns).toMatchObject([{ text: 'B', line: 2, session: 'a' }]);
});

test('gzipping a log that was dreamt costs nothing, then or later', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  await shop.dream(UPGRADE);
  gzip(shop.logs, 'upgrade.jsonl');
  expect((await shop.dream(UPGRADE)).prompts).toEqual([]);
  await expectAtRest(shop, UPGRADE);
});

test('what was said while paused stays withheld in the archive', () => {
  const dir = tempDir({ 'a.jsonl': says('A') });
  const mark = () => markOf(listTranscripts([dir], '').files);
  const from = mark();
  gzip(dir, 'a.jsonl', says('B'));
  const silenceAt = silenceIn(join(dir, 'a.jsonl.gz'), [{ reason: 'paused', from, to: mark() }]);
  expect([says('A'), says('A', 'B')].map(({ length }) => silenceAt(length))).toEqual([undefined, 'paused']);
});
