import { chmodSync, chownSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRoot } from '../../src/store/disk.ts';
import { Store } from '../../src/store/store.ts';
import { modelsServer } from '../doctor/models-server.ts';
import { readFiles, writeFiles } from '../support/files.ts';
import { redisServer } from '../support/redis.ts';
import { project } from './project.ts';
import { tenants } from './tenants.ts';

const NOBODY = 65534;

const results = ({ json }) => Object.fromEntries(json().checks.map(({ topic, result }) => [topic, result]));
const wrongIn = ({ json }) =>
  json()
    .checks.filter(({ result }) => result === 'wrong')
    .map(({ topic, namespace, message }) => `${topic} ${namespace}: ${message}`);

test('a laptop with no config, key, memory or Redis is not broken, and nothing is written', async () => {
  const { dir, run } = project({});
  const ran = await run('doctor --json --state state');
  expect(ran.code).toBe(0);
  expect(results(ran)).toMatchObject({ config: 'skipped', memory: 'warning', model: 'warning', redis: 'skipped' });
  expect(readdirSync(dir)).toEqual([]);
});

test('a sound fleet passes every check, for one free request', async () => {
  const [{ dir, run }, api, redis] = [tenants(['a', 'b']), await modelsServer(), await redisServer()];
  await run('run --all --offline');
  const before = readFiles(dir);
  const { code, stdout } = await run('doctor', { env: { ...api.env, REDIS_URL: redis.url } });
  expect(code).toBe(0);
  expect(stdout).toMatch(/^(?:ok .*\n){8}\nNothing is wrong.\n$/);
  expect(stdout).toContain('2 notes in 2 namespaces');
  expect(api.requests).toEqual(['GET /v1/models']);
  expect(await redis.call('dbsize')).toBe(0);
  expect(readFiles(dir)).toEqual(before);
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

test('what this user may not write or read is named', async () => {
  const { dir, run } = tenants(['a']);
  writeFiles(dir, { 'state/.keep': '' });
  const closed = { 'tenants/a/memory': 0o500, 'tenants/a/transcripts/one.jsonl': 0o000, state: 0o500 };
  for (const [path, mode] of Object.entries(closed)) chmodSync(join(dir, path), mode);
  // Root may do anything, so the command becomes another user once its code is loaded.
  const code = new URL('../../dist/src/cli/doctor.js', import.meta.url);
  const asNobody = `import '${code}'; process.setuid(${NOBODY})`;
  if (isRoot()) {
    for (const path of ['', ...readdirSync(dir, { recursive: true })]) chownSync(join(dir, path), NOBODY, NOBODY);
  }
  const nodeArgs = isRoot() ? ['--import', `data:text/javascript,${encodeURIComponent(asNobody)}`] : [];
  const ran = await run('doctor --json', { nodeArgs, env: { HOME: dir } });
  for (const path of Object.keys(closed)) chmodSync(join(dir, path), 0o700);
  expect(wrongIn(ran)).toEqual([
    expect.stringMatching(/^memory a: .*cannot write.*chmod u\+rwx/),
    expect.stringMatching(/^transcripts a: .*one.jsonl.*permissions/),
    expect.stringMatching(/^state .*cannot write/),
  ]);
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
