import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/actions/check.ts';
import { Store } from '../../src/store/store.ts';
import { beforeWrites, failWrite } from '../support/faults.ts';
import { writeFiles } from '../support/files.ts';
import { indexed, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { HUMAN_SAYS, SHOP, UPGRADE, UPGRADED } from './shop.ts';

async function dreamed() {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  await shop.dream(UPGRADE);
  return shop;
}

test.each([
  ['state.json', '{"format":1,"lastR', 'is damaged'],
  ['state.json', '{"format":1,"lastRun":"one"}', 'is damaged'],
  ['state.json', 'null', 'is damaged'],
  ['state.json', '{"format":2}', 'was written by a newer memdream'],
  ['runs/1.json', '', 'is damaged'],
  ['undo/1.json', '{"format":1}', 'is damaged'],
])('%s holding %j is named and left as it is', async (path, text, complaint) => {
  const shop = await dreamed();
  writeFiles(shop.store.dir, { [path]: text });
  const before = shop.stateFiles();
  const commands = [shop.undo, ...(path === 'state.json' ? [shop.dream, () => check(opened(shop))] : [])];
  for (const command of commands) await expect(command()).rejects.toThrow(`${join(shop.store.dir, path)} ${complaint}`);
  expect(shop.stateFiles()).toEqual(before);
  expect(shop.notes()).toEqual(UPGRADED);
});

test('a missing state is not taken for a fresh start', async () => {
  const shop = await dreamed();
  rmSync(join(shop.store.dir, 'state.json'));
  await expect(shop.dream()).rejects.toThrow('has runs but no state.json');
});

test('a state restored from a backup overwrites no later run', async () => {
  const shop = await dreamed();
  const backup = shop.stateFiles()['state.json'];
  shop.write({ 'lunch.md': 'Lunch is at noon.\n' });
  await shop.dream({}, OFFLINE);
  writeFiles(shop.store.dir, { 'state.json': backup });
  expect(await shop.dream({}, OFFLINE)).toMatchObject({ id: 3 });
  expect((await shop.undo()).changes).toMatchObject([{ undoes: '2.1' }]);
});

test.each(['{"tok', '7', '{}'])('a stored reply damaged to %j is asked for again', async (text) => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  const { prompts } = await shop.dream(UPGRADE, { dryRun: true });
  for (const path of Object.keys(shop.stateFiles()).filter((each) => each.startsWith('replies/')))
    writeFiles(shop.store.dir, { [path]: text });
  expect(await shop.dream(UPGRADE)).toMatchObject({ prompts });
  expect(shop.notes()).toEqual(UPGRADED);
});

test('a dream whose writes stop between two notes is finished by the next, for free', async () => {
  const shop = tempNamespace(indexed({ 'staging.md': SHOP['staging.md'] }), HUMAN_SAYS);
  shop.write({ 'tags.md': SHOP['tags.md'] });
  let dead = false;
  const stop = beforeWrites((name, args) => {
    const touches = (dir) => args.some((arg) => String(arg).startsWith(dir));
    dead ||= touches(shop.memory) && shop.notes()['staging.md'] === UPGRADED['staging.md'];
    if (dead && touches(shop.memory)) failWrite(name, args, 'EIO');
  });
  await expect(shop.dream(UPGRADE).finally(stop)).rejects.toThrow('EIO');
  expect(await shop.dream(UPGRADE)).toMatchObject({ prompts: [], complete: true });
  expect(Object.keys(shop.notes())).toEqual(Object.keys(SHOP));
  expect(shop.notes()).toMatchObject({
    'staging.md': UPGRADED['staging.md'],
    'MEMORY.md': expect.stringMatching(/tags/),
  });
});

test('folders with look-alike names have separate state, and none may lie inside the memory', () => {
  const dirs = ['/srv/acme/eu/memory', '/srv/acme-eu/memory', '/eu/memory'].map(
    (memory) => new Store(memory, '/s').dir,
  );
  expect(new Set(dirs).size).toBe(3);
  expect(() => new Store('/srv/memory', '/srv/memory/state')).toThrow('inside the memory');
});
