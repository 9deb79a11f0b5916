import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { memdream } from '../support/cli.ts';
import { readFiles, tempDir } from '../support/files.ts';
import { loggedReads } from '../support/logged-reads.ts';

const CORPUS = fileURLToPath(new URL('../../../shared/corpus', import.meta.url));

test('the reads and dates of tidyup-tango agree with its logs', async ({ annotate }) => {
  const transcripts = join(CORPUS, 'transcripts/claude-code/tidyup-tango');
  const memory = tempDir(readFiles(join(CORPUS, 'memory/tidyup-tango'), null));
  const report = (
    await memdream(['report', memory, '--transcripts', transcripts, '--state', tempDir(), '--json'])
  ).json();
  const expected = ['MEMORY.md', 'patterns.md'].map(loggedReads(transcripts));
  await annotate(JSON.stringify(expected));
  expect(expected[0].reads).toBeGreaterThan(0);
  expect([report.index, ...report.notes]).toMatchObject(expected);
});
