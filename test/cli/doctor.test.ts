import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../../src/store/store.ts';
import { readFiles, writeFiles } from '../support/files.ts';
import { project } from './project.ts';
import { tenants } from './tenants.ts';
import { wrongIn } from './wrong-checks.ts';

const results = ({ json }) => Object.fromEntries(json().checks.map(({ topic, result }) => [topic, result]));

test('a laptop with no config, key, memory or Redis is not broken, and nothing is written', async () => {
  const { dir, run } = project({});
  const ran = await run('doctor --json --state state');
  expect(ran.code).toBe(0);
  expect(results(ran)).toMatchObject({ config: 'skipped', memory: 'warning', model: 'warning', redis: 'skipped' });
  expect(readdirSync(dir)).toEqual([]);
});

test.each([
  ['doctor nowhere', {}, /^memory .*There is no folder/],
  ['doctor memory --state file/state', { file: '' }, /^state .*is a file/],
  ['doctor', { 'memdream.yaml': 'claudeCode: true\nbudgett: 1\n' }, /^config .*yaml:2: .*Did you mean budget/],
  ['doctor', { 'memdream.yaml': 'namespaces: { shop: { memory: ./gone } }' }, /^memory shop: .*Create it/],
  ['doctor', { 'memdream.yaml': 'claudeCode: true\nvia: no-such-program' }, /^model .*Install it/],
])('%s with %j exits 1 and says what to do', async (line, files, expected) => {
  const { dir, run } = project();
  writeFiles(dir, files);
  const ran = await run(`${line} --json`);
  expect(ran.code).toBe(1);
  expect(wrongIn(ran)).toEqual([expect.stringMatching(expected)]);
});

test('state that is open to others, damaged or newer is named and left', async () => {
  const { dir, run } = tenants(['damaged', 'newer', 'open', 'sound']);
  await run('run --all --offline');
  const stateOf = (id) => new Store(join(dir, 'tenants', id, 'memory'), join(dir, 'state')).dir;
  writeFileSync(join(stateOf('damaged'), 'state.json'), '{"form');
  writeFileSync(join(stateOf('newer'), 'state.json'), '{"format":99}');
  chmodSync(stateOf('open'), 0o755);
  const before = readFiles(dir);
  expect(wrongIn(await run('doctor --json'))).toEqual([
    expect.stringMatching(/^state damaged: .*Restore it/),
    expect.stringMatching(/^state newer: .*Upgrade memdream/),
    expect.stringMatching(/^state open: .*chmod 700/),
  ]);
  expect((await run('doctor sound')).code).toBe(0);
  expect(readFiles(dir)).toEqual(before);
});

test('trouble in every namespace is counted in full and listed in part', async () => {
  const ids = Array.from({ length: 40 }, (_, i) => `t${i}`);
  const { dir, run } = tenants(ids);
  for (const id of ids) {
    writeFiles(dir, { [`tenants/${id}/memory/a\u001b[2J.md`]: '\0' });
    rmSync(join(dir, 'tenants', id, 'transcripts'), { recursive: true });
  }
  const { code, stdout } = await run('doctor');
  expect(code).toBe(1);
  expect(stdout.split('\n').length).toBeLessThan(35);
  expect(stdout).toContain('And 30 others');
  expect(stdout).toContain('40 things are wrong, with 41 warnings.');
  expect(stdout).not.toContain('\u001b');
});
