import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { memories } from '../config/configured.ts';
import { tempDir } from '../support/files.ts';
import { project } from './project.ts';

test('init names what it finds, and passes over code', async () => {
  const { dir, run } = project({
    ...memories(
      'shop/memory',
      'old/shop/memory',
      'a: #b/memory',
      'tenants/acme/memories',
      'tenants/bolt/memories',
      'node_modules/x/memory',
    ),
    'src/memory/README.md': '',
    'src/memory/heap.ts': '',
  });
  const result = await run('init --json', {
    env: { CLAUDE_CONFIG_DIR: tempDir(memories('projects/-srv-api/memory')) },
  });
  expect(result.json()).toMatchObject({ namespaces: ['a-b', 'acme', 'bolt', 'shop', 'shop-2', 'srv-api'], failed: [] });
  expect(readFileSync(join(dir, 'memdream.yaml'), 'utf8')).toContain('memory: "./tenants/{id}/memories"');
});

test('two trees with the same ids stay apart, also in a config that is written elsewhere', async () => {
  const { run } = project(memories('eu/users/a/memory', 'us/users/a/memory'));
  const result = await run(['init', '--json', '--config', join(tempDir(), 'fleet.yaml')]);
  expect(result.json().namespaces).toEqual(['users-2.a', 'users.a']);
});

test('with nothing to find, init says so and its config loads', async () => {
  const { dir, run } = project({});
  expect(await run('init')).toMatchObject({ code: 0, stdout: expect.stringContaining('found no memory') });
  expect(loadConfig(undefined, dir).nightBudget).toBe(20);
});

test('init never overwrites', async () => {
  const { dir, run } = project({ 'memdream.yaml': 'mine' });
  expect(await run('init')).toMatchObject({ code: 2, stderr: expect.stringContaining('left as it is') });
  expect(readFileSync(join(dir, 'memdream.yaml'), 'utf8')).toBe('mine');
});
