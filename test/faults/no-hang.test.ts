import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { readConfigFile } from '../../src/config/file.ts';
import { parseTime } from '../../src/evidence/transcripts/time.ts';
import { blocksOf } from '../../src/memory/blocks.ts';
import { readHeader } from '../../src/memory/header.ts';
import { Note } from '../../src/memory/note.ts';
import { tempDir } from '../support/files.ts';

const SPACES = ' '.repeat(1_000_000);

/** At these sizes quadratic work takes many minutes, and the test runner cannot interrupt it. */
const ended = (work) => runInNewContext('work()', { work }, { timeout: 60_000 });

test('a rule followed by a long line is no header', () => {
  expect(ended(() => readHeader(`---\na${SPACES}b`))).toMatchObject({ end: 0, unclosed: false });
});

test('a long indent is no table rule', () => {
  expect(ended(() => blocksOf(new Note('a.md', `a\n${SPACES}b`))).map(({ kind }) => kind)).toEqual(['text']);
});

test('a date followed by a long text is no timestamp', () => {
  expect(ended(() => parseTime(`2026-01-01 1:00${SPACES}x`))).toBeUndefined();
});

test('a config with many aliases is refused', () => {
  const lines = Array.from({ length: 30_000 }, (_, i) => `  n${i}: *a\n`);
  const dir = tempDir({ 'memdream.yaml': `namespaces:\n  a: &a { memory: a }\n${lines.join('')}` });
  expect(() => ended(() => readConfigFile(join(dir, 'memdream.yaml')))).toThrow(/without aliases/);
});
