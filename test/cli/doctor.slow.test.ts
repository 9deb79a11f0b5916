import { chmodSync, chownSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRoot } from '../../src/store/disk.ts';
import { modelsServer } from '../doctor/models-server.ts';
import { readFiles, writeFiles } from '../support/files.ts';
import { redisServer } from '../support/redis.ts';
import { tenants } from './tenants.ts';
import { wrongIn } from './wrong-checks.ts';

const NOBODY = 65534;

test('a sound fleet passes every check, for one free request', async () => {
  const [{ dir, run }, api, redis] = [tenants(['a', 'b']), await modelsServer(), await redisServer()];
  await run('run --all --offline');
  const before = readFiles(dir);
  const { code, stdout } = await run('doctor', { env: { ...api.env, REDIS_URL: redis.url } });
  expect(code).toBe(0);
  expect(stdout).toMatch(/^(?:ok .*\n){4}skipped +repository .*\n(?:ok .*\n){4}\nNothing is wrong.\n$/);
  expect(stdout).toContain('2 notes in 2 namespaces');
  expect(api.requests).toEqual(['GET /v1/models']);
  expect(await redis.call('dbsize')).toBe(0);
  expect(readFiles(dir)).toEqual(before);
});

test('what this user may not write or read is named', async () => {
  const { dir, run } = tenants(['a']);
  writeFiles(dir, { 'state/.keep': '' });
  const closed = { 'tenants/a/memory': 0o500, 'tenants/a/transcripts/one.jsonl': 0o000, state: 0o500 };
  for (const [path, mode] of Object.entries(closed)) chmodSync(join(dir, path), mode);
  // Root may do anything, so the command becomes another user as it starts.
  const asNobody = `process.setuid(${NOBODY})`;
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
