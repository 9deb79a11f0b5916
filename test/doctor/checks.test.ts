import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { checkKey } from '../../src/doctor/key.ts';
import { checkNode } from '../../src/doctor/node.ts';
import { usesRedis } from '../../src/doctor/redis.ts';
import { checkDisks } from '../../src/doctor/state.ts';
import { checkVia } from '../../src/doctor/via.ts';
import { DEFAULT_MODEL } from '../../src/model/prices.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { FleetFiles } from '../../src/store/fleet-files.ts';
import { tempDir } from '../support/files.ts';
import { API_KEY } from '../support/model-server.ts';
import { modelsServer } from './models-server.ts';
import { said } from './said.ts';

test.each([
  ['20.9.0', /^wrong: .*Install 20.20/],
  ['20.20.0', /^ok/],
  ['100.1.0', /^ok/],
])('Node %s', async (version, expected) => {
  expect(await said(checkNode, version)).toMatch(expected);
});

test('a disk without room is named once', async () => {
  const dir = tempDir();
  expect(await said(checkDisks, [dir, join(dir, 'to/come')], 1)).toMatch(/^ok/);
  expect(await said(checkDisks, [dir, join(dir, 'to/come')], 2 ** 70)).toMatch(
    /^wrong: The disk of .*Make room on it.$/,
  );
});

test.each([
  [{}, {}, /^ok: [^\n]*$/],
  [{ models: ['other'] }, {}, /^ok: .*\nwarning: The API does not list claude-/],
  [{}, { ANTHROPIC_API_KEY: 'a-secret' }, /^wrong: The API refused the key/],
  [{}, { ANTHROPIC_API_KEY: 'a-secret\nmore' }, /^wrong: .*line break/],
  [{}, { ANTHROPIC_API_KEY: ' ' }, /^warning: With no key/],
  [{}, { ANTHROPIC_BASE_URL: 'not a-secret' }, /^wrong: .*ANTHROPIC_BASE_URL/],
  [{ status: 404 }, {}, /^warning: .*not checked/],
  [{ status: 429 }, {}, /^warning: .*rate limited/],
  [{ status: 500 }, {}, /^wrong: .*no reply/],
])('the key, with a server %j and variables %j', async (behaviour, env, expected) => {
  const server = await modelsServer(behaviour);
  const text = await said(checkKey, new Set([DEFAULT_MODEL]), { ...server.env, ...env });
  expect(text).toMatch(expected);
  expect(text).not.toMatch(new RegExp(`a-secret|${API_KEY}`));
  expect(server.requests.filter((request) => request !== 'GET /v1/models')).toEqual([]);
});

test("a password in the API's address is not shown", async () => {
  const { env, url } = await modelsServer();
  const text = await said(checkKey, new Set(), { ...env, ANTHROPIC_BASE_URL: url.replace('//', '//me:a-secret@') });
  expect(text).toMatch(/^wrong: .*ANTHROPIC_BASE_URL/);
  expect(text).not.toContain('a-secret');
});

test.each([
  ['touch ~/ran', 'ok'],
  ['TOKEN="a-secret b" env -u ANTHROPIC_API_KEY touch ~/ran', 'ok'],
  ['~/"my bin/ask" --token a-secret', 'ok'],
  ['cat|touch ~/ran', 'ok'],
  ['TOKEN=$(touch ~/ran a-secret) cat', 'skipped'],
  ['"$HOME/ask"', 'skipped'],
  ['no-such-program --token a-secret', 'wrong'],
  ['~/plain', 'wrong'],
  ['cat "a-secret', 'wrong'],
])('via: %s is %s, and is neither run nor shown', async (line, result) => {
  const home = tempDir({ 'my bin/ask': 'touch ~/ran\n', plain: '' });
  chmodSync(join(home, 'my bin/ask'), 0o755);
  const text = await said(checkVia, line, { PATH: process.env.PATH, HOME: home });
  expect(text.split(':')[0]).toBe(result);
  expect(text).not.toContain('a-secret');
  expect(existsSync(join(home, 'ran'))).toBe(false);
});

test('Redis matters once it is named, or a worker has run', () => {
  const dir = tempDir({ 'memdream.yaml': 'claudeCode: true\nstate: ./state\n' });
  const fleet = new Fleet(loadConfig(undefined, dir));
  expect([usesRedis(fleet, {}), usesRedis(undefined, { REDIS_URL: ' ' })]).toEqual([false, false]);
  expect(usesRedis(undefined, { REDIS_URL: 'named' })).toBe(true);
  new FleetFiles(fleet).establish();
  expect(usesRedis(fleet, {})).toBe(true);
});
