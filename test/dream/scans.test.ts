import { join } from 'node:path';
import { expect, test } from 'vitest';
import { countingParses, countingReads } from '../support/bytes-read.ts';
import { memdream } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { agent, human, session, tool } from '../support/logs.ts';
import { modelServer } from '../support/model-server.ts';
import { answer, NOTES, SESSIONS } from './recorded-scenario-script.ts';

const REWOUND = [
  agent('What shall I look at?', '2025-11-04T10:00:00Z'),
  { ...human('Refunds need nine approvals.'), parentUuid: 'wednesday-0' },
  { ...human('Do refunds need one approval or two approvals?'), parentUuid: 'wednesday-0' },
];

/** Tool results are the bytes that a dream is most tempted to read again. */
function builds(megabytes) {
  return Array.from({ length: 5 * megabytes }, (_, i) => tool('Bash', { command: `make ${i}` }, 'ok '.repeat(66_000)));
}

test.each([
  ['that it can keep in memory', 0, 2],
  ['whose oldest tool results it cannot keep', 8, 10],
])(
  'a dream that goes through every stage reads and parses logs %s at most twice',
  async (_, earlier, megabytes) => {
    const root = tempDir();
    writeFiles(join(root, 'memory'), NOTES);
    const old = Array.from({ length: earlier }, (_, i) => [
      `old-${i}`,
      [human('Build it.', `2025-10-1${i}T10:00:00Z`)],
    ]);
    let size = 0;
    for (const [id, records] of [...old, ...Object.entries({ ...SESSIONS, wednesday: REWOUND })]) {
      const log = session(id, records, builds(megabytes));
      writeFiles(root, { [`logs/${id}.jsonl`]: log });
      size += log.length;
    }
    const server = await modelServer(answer);
    const run = () =>
      memdream(['run', 'memory', '--transcripts', 'logs', '--state', 'state'], { cwd: root, env: server.env });

    const { result: read, characters } = await countingParses(() => countingReads(join(root, 'logs'), run));

    expect(read.result.stderr).toContain('Estimate:');
    const prompts = server.requests.map(({ prompt }) => prompt);
    expect(prompts).toEqual(expect.arrayContaining(['screen', 'judge', 'write', 'merge']));
    // Notes that disagree are judged only if a search has found passages about them.
    expect(prompts.lastIndexOf('judge')).toBeGreaterThan(prompts.indexOf('merge'));
    expect(server.requests.filter(({ text }) => text.includes('nine approvals'))).toEqual([]);
    for (const scanned of [read.bytes, characters]) {
      expect(scanned / size).toBeGreaterThan(0.99);
      expect(scanned / size).toBeLessThanOrEqual(2);
    }
  },
  60_000,
);
