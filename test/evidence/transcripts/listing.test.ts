import { rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { listTranscripts, openUnread } from '../../../src/evidence/transcripts/listing.ts';
import { windowsOf } from '../../../src/evidence/transcripts/windows.ts';
import { tempDir, writeFiles } from '../../support/files.ts';
import { human, session } from '../../support/logs.ts';
import { read } from './read.ts';

test('lists each log once, and nothing from the memory or through a symlink', () => {
  const others = ['memory/a.json', 'a/tool-results/b.json', 'README.md'];
  const dir = tempDir(Object.fromEntries(['a.JSONL', 'a/subagents/b.jsonl', ...others].map((path) => [path, ''])));
  symlinkSync(tempDir({ 'other.jsonl': '' }), join(dir, 'linked'));
  const { files } = listTranscripts([dir, join(dir, 'a')], join(dir, 'memory'));
  expect(files.map(({ path }) => relative(dir, path))).toEqual(['a.JSONL', 'a/subagents/b.jsonl']);
});

test('the oldest session is read first', async () => {
  const dir = tempDir({
    'a.jsonl': session('a', human('November', '2026-11-01T09:00:00Z')),
    'b.jsonl': session('b', human('March', '2026-03-01T09:00:00Z')),
  });
  expect((await read(dir)).said).toEqual(['human: March', 'human: November']);
});

test.each([
  ['other dialogue', '{\n  "speaker": "Ann", "text": "Hi"\n}\n'],
  ['UTF-16', Buffer.from(`\ufeff${session('s', human('Hi'))}`, 'utf16le')],
  ['CR line ends', session('s', human('Hi'), human('Ho')).replaceAll('\n', '\r')],
  ['plain text', 'user: hello\n'],
])('%s is named, and the other logs are read', async (_, content) => {
  const dir = tempDir({
    'a.json': content,
    'b.jsonl': session('b', human('Hi')),
    'empty.jsonl': '',
    'empty.json': '[]',
  });
  expect(await read(dir)).toMatchObject({
    said: ['human: Hi'],
    problems: [{ rule: 'unknown-format', file: join(dir, 'a.json') }],
  });
});

test('what is written after the pin waits, and a log deleted at any point since stops nothing', async () => {
  const dir = tempDir(Object.fromEntries(['a', 'b', 'c'].map((id) => [`${id}.jsonl`, session(id, human(id))])));
  const { files } = listTranscripts([dir], '');
  writeFiles(dir, { 'c.jsonl': session('c', human('c'), human('Later')) });
  rmSync(join(dir, 'a.jsonl'));
  const { unread, problems } = openUnread(files, {}, '');
  rmSync(join(dir, 'b.jsonl'));
  const { value } = await windowsOf(unread, () => 1).next();
  expect([value.turns.map(({ text }) => text), problems]).toEqual([['c'], []]);
});
