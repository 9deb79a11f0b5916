import { join } from 'node:path';
import { expect, test } from 'vitest';
import { countingReads } from '../support/bytes-read.ts';
import { memdream } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { agent, human, session } from '../support/logs.ts';
import { modelServer } from '../support/model-server.ts';
import { answer, NOTES, SESSIONS } from './recorded-scenario-script.ts';

const PADDING = Array.from({ length: 200 }, () => ({ type: 'progress', data: 'x'.repeat(10_000) }));
const REWOUND = [
  agent('What shall I look at?', '2025-11-04T10:00:00Z'),
  { ...human('Refunds need nine approvals.'), parentUuid: 'wednesday-0' },
  { ...human('Do refunds need one approval or two approvals?'), parentUuid: 'wednesday-0' },
];

test('a dream that goes through every stage reads its logs at most twice', async () => {
  const root = tempDir();
  writeFiles(join(root, 'memory'), NOTES);
  let size = 0;
  for (const [id, records] of Object.entries({ ...SESSIONS, wednesday: REWOUND })) {
    const log = session(id, records, PADDING);
    writeFiles(root, { [`logs/${id}.jsonl`]: log });
    size += log.length;
  }
  const server = await modelServer(answer);

  const { result, bytes } = await countingReads(join(root, 'logs'), () =>
    memdream(['run', 'memory', '--transcripts', 'logs', '--state', 'state'], { cwd: root, env: server.env }),
  );

  expect(result.stderr).toContain('Estimate:');
  const prompts = server.requests.map(({ prompt }) => prompt);
  expect(prompts).toEqual(expect.arrayContaining(['screen', 'judge', 'write', 'merge']));
  // Notes that disagree are judged only if a search has found passages about them.
  expect(prompts.lastIndexOf('judge')).toBeGreaterThan(prompts.indexOf('merge'));
  expect(server.requests.filter(({ text }) => text.includes('nine approvals'))).toEqual([]);
  expect(bytes).toBeGreaterThanOrEqual(size);
  expect(bytes).toBeLessThanOrEqual(2 * size);
});
