import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bulletinOf } from '../../src/actions/bulletin.ts';
import { search } from '../../src/agent/search.ts';
import { readIndex } from '../../src/index.ts';
import { PRESETS } from '../../src/memory/layout.ts';
import { AGENT_SAYS, SHOP, UPGRADE } from '../dream/shop.ts';
import { tempDir } from '../support/files.ts';
import { opened, tempNamespace } from '../support/namespace.ts';
import { ownMemory } from './own-memory.ts';

const WORKSPACE = { 'SOUL.md': 'Be kind.\n', 'skills/a.md': 'A skill.\n', 'memory/a.md': 'A note.\n' };

test("readIndex takes the layout's index and budget", async () => {
  const dir = tempDir({
    'memdream.yaml': `state: ./state\nnamespaces:\n  shop: { memory: ./m, layout: { index: INDEX.md, budget: { lines: 20 } } }\n`,
    'm/INDEX.md': '- line\n'.repeat(30),
  });
  expect(await readIndex('shop', { config: join(dir, 'memdream.yaml') })).toBe(
    `${'- line\n'.repeat(19)}(The index goes on in /memories/INDEX.md.)\n`,
  );
});

test.each([
  ['view', { path: '/memories/SOUL.md' }],
  ['str_replace', { path: '/memories/SOUL.md', old_str: 'kind', new_str: 'rude' }],
  ['create', { path: '/memories/b.md', file_text: 'New.' }],
  ['delete', { path: '/memories/skills' }],
  ['rename', { old_path: '/memories/memory/a.md', new_path: '/memories/skills/b.md' }],
])("the memory tool refuses to %s outside a workspace's memory", async (command, fields) => {
  const { call, files } = ownMemory(WORKSPACE);
  expect(await call(command, fields)).toContain('no part of the memory. Use /memories/MEMORY.md, or a file in');
  expect(files()).toEqual(WORKSPACE);
});

test("the memory tool lists and writes a workspace's memory, daily logs too", async () => {
  const { call, files } = ownMemory(WORKSPACE);
  const added = { 'MEMORY.md': 'A fact.\n', 'memory/2026-01-05.md': 'Rain.\n' };
  for (const [path, text] of Object.entries(added))
    await call('create', { path: `/memories/${path}`, file_text: text });
  expect(files()).toEqual({ ...WORKSPACE, ...added });
  const listing = await call('view', { path: '/memories' });
  expect(listing).toContain('/memories/memory/a.md');
  expect(listing).not.toMatch(/SOUL|skills/);
});

test('search reads the folder by the layout that was chosen', async () => {
  const { namespace, store } = tempNamespace({
    'MEMORY.md': '- [Pets](pets.md)\n',
    'pets.md': 'A quokka.\n',
    'memory/2026-01-05.md': 'Another quokka.\n',
  });
  const shop = opened({ namespace: { ...namespace, layout: PRESETS['claude-code'] }, store });
  expect((await search(shop, 'person', 'quokka', 5)).notes).toMatchObject([{ file: 'pets.md' }]);
});

test('the hook does not warn of a file that is no longer part of the memory', async () => {
  const shop = tempNamespace(SHOP, AGENT_SAYS);
  await shop.dream(UPGRADE);
  expect((await bulletinOf(opened(shop))).warnings).toMatchObject([{ path: 'staging.md' }]);
  shop.write(WORKSPACE);
  expect((await bulletinOf(opened(shop))).warnings).toEqual([]);
});
