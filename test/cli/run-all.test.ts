import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/files.ts';
import { human, session } from '../support/logs.ts';
import { modelServer } from '../support/model-server.ts';
import { upgrade } from './project.ts';
import { CORRECTED, STALE, tenants } from './tenants.ts';

const SIX = ['a', 'b', 'c', 'd', 'e', 'f'];
const namesOf = (list) => list.map(({ name }) => name).sort();

test('a night dreams what changed, says so in a line each, and --full dreams everything', async () => {
  const { run, dir, staging } = tenants(['a', 'b']);
  const { env, requests } = await modelServer(upgrade);
  const first = await run('run --all', { env });
  expect(first).toMatchObject({ code: 0, stderr: '' });
  expect(first.stdout).toMatch(
    /^a {2}run 1, 1 change, \$.*\nb {2}run 1, .*\nNight of ([\d-]+): 2 namespaces dreamed\. 2 changes, .*\nUndo: memdream undo --night \1\n$/,
  );
  expect(staging()).toEqual([CORRECTED, CORRECTED]);

  expect((await run('run --all', { env })).stdout).toMatch(/^Night of .*0 namespaces dreamed, 2 with nothing new.*\n$/);
  expect(requests).toHaveLength(4);

  writeFiles(dir, { 'tenants/b/transcripts/two.jsonl': session('two', human('Hello', '2026-11-12T09:00:00Z')) });
  expect(namesOf((await run('run --all --json', { env })).json().dreamed)).toEqual(['b']);
  expect(namesOf((await run('run --all --json --full', { env })).json().dreamed)).toEqual(['a', 'b']);
});

test('a broken namespace stops no other, and is reported every time', async () => {
  const { run, dir, notesOf } = tenants(['a', 'b']);
  const { env } = await modelServer(upgrade);
  rmSync(join(dir, 'tenants/a/memory'), { recursive: true });
  symlinkSync(dir, join(dir, 'tenants/a/memory'));
  for (const _ of [1, 2])
    expect(await run('run --all', { env })).toMatchObject({ code: 1, stdout: expect.stringMatching(/^a {2}failed: /) });
  expect(notesOf('b')['staging.md']).toBe(CORRECTED);
});

test('a refused key stops all with one message, and the next run does the work', async () => {
  const { run, staging } = tenants(SIX);
  const { env, refused } = await modelServer(upgrade);
  const { code, stdout, stderr } = await run('run --all', { env: { ...env, ANTHROPIC_API_KEY: 'wrong' } });
  expect(code).toBe(1);
  expect((stdout + stderr).match(/refused the key/g)).toHaveLength(1);
  expect(stdout).toContain('3 not reached');
  expect(refused).toHaveLength(3);

  expect((await run('run --all', { env })).code).toBe(0);
  expect(staging()).toEqual(SIX.map(() => CORRECTED));
});

test("one namespace's missing command stops no other's key", async () => {
  const { run, dir, staging } = tenants(SIX, '  "0": { memory: ./own, transcripts: ./own.jsonl, via: ./missing }');
  writeFiles(dir, { 'own/note.md': STALE, 'own.jsonl': session('own', human('Hello')) });
  const { env } = await modelServer(upgrade);
  expect(await run('run --all', { env })).toMatchObject({ code: 1, stderr: expect.stringContaining('not found') });
  expect(staging()).toEqual(SIX.map(() => CORRECTED));
});

test('with no model it says so each time, unless it was told --offline', async () => {
  const { run, staging } = tenants(['a']);
  for (const dreamed of [1, 0]) {
    const { code, stderr, json } = await run('run --all --json');
    expect([code, json().dreamed.length]).toEqual([1, dreamed]);
    expect(stderr).toContain('No model was asked for 1 namespace (a)');
  }
  expect(await run('run --all --offline')).toMatchObject({ code: 0, stderr: '' });
  await run('run --all', await modelServer(upgrade));
  expect(staging()).toEqual([CORRECTED]);
});

test('a paused namespace is counted as paused, not as having nothing new', async () => {
  const { run } = tenants(['a', 'b']);
  const served = await modelServer(upgrade);
  await run('pause b');
  await run('run --all', served);
  expect((await run('run --all', served)).stdout).toContain(': 0 namespaces dreamed, 1 with nothing new, 1 paused.');
});

test('a dry run changes nothing, and the night after it is free', async () => {
  const { run, staging } = tenants(['a']);
  const { env, requests } = await modelServer(upgrade);
  expect((await run('run --all --dry-run', { env })).stdout).toMatch(/^a {2}1 change.*\nDry run, .*\n$/);
  expect(staging()).toEqual([STALE]);
  await run('run --all', { env });
  expect([staging(), requests.length]).toEqual([[CORRECTED], 2]);
});

test('flags beat the config, even where no file changed', async () => {
  const { run, staging } = tenants(['a'], 'apply: structure\nbudget: { dream: 0.001 }');
  const { env } = await modelServer(upgrade);
  expect(await run('run --all', { env })).toMatchObject({ code: 1, stdout: expect.stringContaining('cost cap') });
  expect((await run('run --all --max-cost 1', { env })).stdout).toContain('1 held');
  await run('run --all --apply stated', { env });
  expect(staging()).toEqual([CORRECTED]);
});

test.each(['run --all', 'run a'])("%s keeps to the fleet's cap", async (line) => {
  const { run } = tenants(['a'], 'budget: { night: 0.001 }');
  const { env, requests } = await modelServer(upgrade);
  expect(await run(line, { env })).toMatchObject({ code: 1, stdout: expect.stringContaining('budget.night') });
  expect(requests).toEqual([]);
});

test('an estimate gives both prices beside the caps, and calls and stores nothing', async () => {
  const { run, dir } = tenants(['a', 'b'], 'budget: { night: 0.001, day: 0.002 }');
  const { env, requests } = await modelServer(upgrade);
  const [one, all, text] = await Promise.all(
    ['run a --estimate --json', 'run --all --estimate --json', 'run --all --estimate'].map((line) =>
      run(line, { env }),
    ),
  );
  const { cost } = one.json();
  expect(all.json()).toMatchObject({
    live: { cost: expect.closeTo(2 * cost, 4), withinCaps: 0.001, capped: ['a', 'b'] },
    batch: { cost: expect.closeTo(cost, 4) },
  });
  expect(text.stdout).toContain('the caps stop it at $0.0010');
  expect([requests, existsSync(join(dir, 'state'))]).toEqual([[], false]);
});

test.each([
  ['run --all a', 'Leave out either --all or a'],
  ['run --all --transcripts tenants', '--transcripts'],
  ['run --all --save-requests out.jsonl', '--save-requests'],
  ['run --all --replies in.jsonl', '--replies'],
  ['run --all --config none.yaml', 'There is no config'],
])('%s is refused', async (line, message) => {
  expect(await tenants(['a']).run(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
