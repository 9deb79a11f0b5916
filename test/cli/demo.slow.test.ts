import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addSampleRepo, SAMPLE_REPLIES } from '../../src/dream/sample.ts';
import { memdream } from '../support/cli.ts';
import { readFiles, tempDir } from '../support/files.ts';
import { sampleCopy } from '../support/sample.ts';

test('the stored replies are exactly those that the sample asks for (to renew them, see docs/architecture.md)', async () => {
  const cwd = sampleCopy();
  const requests = join(tempDir(), 'requests.jsonl');
  const result = await memdream(['run', 'memory', '--save-requests', requests, '--replies', SAMPLE_REPLIES], { cwd });
  expect(result).toMatchObject({ code: 0, stderr: '' });
});

test('the same holds for the sample with its repository', async () => {
  const cwd = sampleCopy();
  const { repo, replies } = await addSampleRepo(cwd);
  const flags = ['--repo', repo, '--save-requests', join(tempDir(), 'requests.jsonl'), '--replies', replies];
  expect(await memdream(['run', 'memory', '--state', tempDir(), ...flags], { cwd })).toMatchObject({
    code: 0,
    stderr: '',
  });
});

test('the demo repairs a moved folder, and corrects a note from the code', async () => {
  const run = (await memdream(['demo', '--json'], { env: { TMPDIR: tempDir() } })).json();
  const after = readFiles(run.memory);
  expect(after['map-tools.md']).toContain('`maps/draw_map.py`');
  expect(after['long-walks.md']).toMatch(/40 screens.*WALK_LIMIT/);
  expect(Object.values(after).join('')).not.toMatch(/tools\/|12 screens/);
  const correction = run.changes.find(({ note }) => note === 'long-walks.md');
  expect(correction.evidence.map(({ source }) => source)).toContain('code');
});

test('without git, the demo dreams the sample alone', async () => {
  const { code, json } = await memdream(['demo', '--json'], { env: { TMPDIR: tempDir(), PATH: tempDir() } });
  expect(code).toBe(0);
  expect(readdirSync(join(json().memory, '..')).sort()).toEqual(['memory', 'state', 'transcripts']);
  expect(readFiles(json().memory)['save-slot.md']).toMatch(/slot 3/);
  expect(readFiles(json().memory)).not.toHaveProperty(['map-tools.md']);
});

test('the demo corrects, holds, merges, repairs and fits, and says that it replays', async () => {
  const env = { TMPDIR: tempDir(), ANTHROPIC_API_KEY: 'unused', ANTHROPIC_BASE_URL: 'not a URL' };
  const { code, stdout } = await memdream(['demo'], { env });
  expect(code).toBe(0);
  expect(stdout).toContain('Stored replies are replayed');

  const run = (await memdream(['demo', '--json'], { env })).json();
  const [before, after] = [readFiles(join(sampleCopy(), 'memory')), readFiles(run.memory)];
  expect(after['route-to-town.md']).toMatch(/north/);
  expect(after['save-slot.md']).toMatch(/slot 3/);
  expect(after['lantern-slot.md']).toBe(before['lantern-slot.md'].replace('[[bag', '[[inventory'));
  expect(['lantern-oil.md', 'refilling-the-lamp.md'].filter((path) => path in after)).toHaveLength(1);
  expect(Object.values(after).join('')).not.toMatch(/\[\[bag|\(bag\.md/);
  expect(run.held.map(({ note }) => note)).toContain('ferry-pass.md');
  expect(after['ferry-pass.md']).toContain('not yet obtained');
  expect(run.after.index.lines).toBeLessThanOrEqual(200);
  expect(run.spend.requests).toBe(0);
});
