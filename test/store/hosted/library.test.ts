import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dream } from '../../../src/actions/dream.ts';
import { resume } from '../../../src/actions/pause.ts';
import { staleness } from '../../../src/actions/staleness.ts';
import { createMemoryTool, createRecorder, erase, readIndex } from '../../../src/index.ts';
import { DEFAULT_SETTINGS } from '../../../src/namespace/settings.ts';
import { readFiles } from '../../support/files.ts';
import { indexed, OFFLINE } from '../../support/namespace.ts';
import { said, tempHosted } from './hosted.ts';

const NOTES = indexed({ 'allergy.md': 'The customer is allergic to walnuts.\n' });

async function hosted(notes: Record<string, string> = NOTES) {
  const shop = await tempHosted(notes);
  return { ...shop, options: { config: join(shop.dir, 'memdream.yaml') } };
}

test('the memory tool refuses a hosted store, and every call refuses its copy as a plain folder', async () => {
  const { namespace, fleet, options, dream } = await hosted();
  await dream();
  expect(() => createMemoryTool('shop', options)).toThrow('is a hosted store');
  const bare = { state: fleet.stateRoot };
  expect(() => createMemoryTool(namespace.memory, bare)).toThrow('only a copy');
  expect(() => createRecorder(namespace.memory, 'chat', bare)).toThrow('only a copy');
  await expect(erase(namespace.memory, bare)).rejects.toThrow('only a copy');
});

test('a recording outlasts the pulls and is dreamed, and readIndex gives what the store has now', async () => {
  const { server, model, options, dream } = await hosted();
  await createRecorder('shop', 'chat', options).record([{ role: 'user', content: 'I am allergic to pecans too.' }]);
  await dream();
  expect(model.requests.map(({ text }) => text).join()).toContain('pecans');
  server.write('MEMORY.md', 'Rewritten.\n');
  expect(await readIndex('shop', options)).toBe('Rewritten.\n');
});

test('erase empties a store that was never pulled', async () => {
  const { server, options } = await hosted();
  expect(await erase('shop', options)).toMatchObject({ unfinished: [] });
  expect(server.notes()).toEqual({});
  expect(JSON.stringify(server.versions)).not.toContain('walnuts');
});

test('erase takes only the memory of a store that is a workspace', async () => {
  const rest = { 'SOUL.md': 'Be kind.\n', 'skills/a.md': 'A skill.\n' };
  const { server, options } = await hosted({ ...rest, 'MEMORY.md': 'Walnuts.\n', 'memory/a.md': 'Walnuts.\n' });
  expect((await erase('shop', options)).survivors.join()).toContain('/SOUL.md');
  expect(server.notes()).toEqual(rest);
  expect(JSON.stringify(server.versions)).not.toContain('Walnuts');
});

test('nothing is pulled before consent, and what was said before it never is', async () => {
  const { server, namespace, fleet } = await hosted();
  server.say('sesn_1', [said('Pecans, too.')]);
  const settings = { ...DEFAULT_SETTINGS, startPaused: true };
  const shop = fleet.open({ ...namespace, settings });
  await staleness(shop);
  await dream(shop, OFFLINE);
  expect(JSON.stringify(readFiles(fleet.stateRoot))).not.toMatch(/walnuts|Pecans/);
  await resume(shop);
  await shop.store.refresh();
  expect(readFiles(namespace.memory)).toEqual(NOTES);
  expect(JSON.stringify(readFiles(fleet.stateRoot))).not.toContain('Pecans');
});
