import { appendFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dream } from '../../src/actions/dream.ts';
import { loadConfig } from '../../src/config/config.ts';
import { listNamespaces, namespaceNamed } from '../../src/config/namespaces.ts';
import { withoutText } from '../../src/errors.ts';
import { dueNamespaces } from '../../src/fleet/due.ts';
import { PRESETS } from '../../src/memory/layout.ts';
import { modelAccessFor } from '../../src/model/access.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { metered } from '../dream/shop.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { human, session } from '../support/logs.ts';
import { modelServer } from '../support/model-server.ts';
import { scripted } from '../support/scripted-model.ts';

const TOMORROW = new Date(Date.now() + 25 * 3_600_000);

async function tenants(ids, settings = '', answer = scripted()) {
  const root = tempDir({
    'memdream.yaml': `state: ./state\nnamespaces:\n  "{id}": { memory: "./t/{id}/memory", transcripts: ["./t/{id}/chats"] }\n${settings}`,
    ...Object.fromEntries(
      ids.flatMap((id) => [
        [`t/${id}/memory/plan.md`, `The customer ${id} is on the small plan.\n`],
        [`t/${id}/chats/1.jsonl`, session(`${id}-1`, human(`Hello from ${id}.`))],
      ]),
    ),
  });
  const fleet = new Fleet(loadConfig(join(root, 'memdream.yaml')));
  const server = await modelServer(answer);
  return {
    fleet,
    path: (name) => join(root, 't', name),
    due: async ({ now = new Date(), hasModel = true } = {}) =>
      (await dueNamespaces(fleet, listNamespaces(fleet.config).namespaces, () => hasModel, now)).due.map(
        ({ name }) => name,
      ),
    dream: async (name, { env = server.env, ...options } = {}) =>
      dream(fleet.open(namespaceNamed(fleet.config, name)), {
        modelAccess: await modelAccessFor({}, { env }),
        ...options,
      }),
  };
}

test('only new bytes and changed notes make a namespace due again', async () => {
  const { due, dream, path } = await tenants(['ann', 'bob', 'cat']);
  expect(await due()).toEqual(['ann', 'bob', 'cat']);
  for (const name of await due()) await dream(name);
  expect(await due({ now: TOMORROW })).toEqual([]);
  appendFileSync(path('bob/memory/plan.md'), 'Billed yearly.\n');
  writeFileSync(path('cat/chats/2.jsonl'), session('cat-2', human('Hello again.')));
  expect(await due()).toEqual(['bob', 'cat']);
});

test('a sweep watches the notes of the stored layout, even in a folder that has come to look like a workspace', async () => {
  const { fleet, due, path } = await tenants(['ann']);
  const ann = namespaceNamed(fleet.config, 'ann');
  const offline = { modelAccess: { kind: 'offline' } };
  await dream(fleet.open({ ...ann, layout: PRESETS['memory-tool'] }), offline);
  writeFiles(path('ann/memory'), { 'MEMORY.md': '- [plan](plan.md)\n', 'memory/2026-01-05.md': 'A quiet day.\n' });
  await dream(fleet.open(ann), offline);
  expect(await due({ hasModel: false })).toEqual([]);
  appendFileSync(path('ann/memory/plan.md'), 'Billed yearly.\n');
  expect(await due({ hasModel: false })).toEqual(['ann']);
});

test('a note written during the dream leaves it due', async () => {
  const { due, dream, path } = await tenants(['ann'], '', (request) => {
    writeFileSync(path('ann/memory/plan.md'), 'Now on the large plan.\n');
    return scripted()(request);
  });
  await dream('ann');
  expect(await due()).toEqual(['ann']);
});

test('a session that is still going on waits for quiet', async () => {
  const { due, path } = await tenants(['ann', 'bob'], 'schedule: { quietFor: 20m }');
  const anHourAgo = new Date(Date.now() - 3_600_000);
  utimesSync(path('bob/chats/1.jsonl'), anHourAgo, anHourAgo);
  expect(await due()).toEqual(['bob']);
});

test('what the cap cut off waits for the next night, and then goes first', async () => {
  const settings = 'price: { input: 0, output: 10 }\nbudget: { night: 0.13 }';
  const { due, dream, path } = await tenants(['ann', 'bob'], settings, metered({}));
  for (const name of await due()) await dream(name);
  expect(await due()).toEqual([]);
  writeFileSync(path('ann/chats/2.jsonl'), session('ann-2', human('Hello again.')));
  expect(await due({ now: TOMORROW })).toEqual(['bob', 'ann']);
});

test('work that needs a model is due only once there is one', async () => {
  const { due, dream } = await tenants(['ann']);
  await dream('ann', { env: {} });
  expect(await due({ hasModel: false, now: TOMORROW })).toEqual([]);
  expect(await due()).toEqual(['ann']);
});

test('a failure is noted with its reason, and tried again the next night', async () => {
  const { fleet, due, dream } = await tenants(['ann']);
  await dream('ann');
  const store = fleet.store(namespaceNamed(fleet.config, 'ann'));
  rmSync(join(store.dir, 'state.json'));
  await expect(dream('ann')).rejects.toThrow('no state.json');
  expect(store.lastAttempt()).toMatchObject({ result: 'failed', error: expect.stringContaining('no state.json') });
  expect(await due()).toEqual([]);
  expect(await due({ now: TOMORROW })).toEqual(['ann']);
});

test('an unforeseen error is logged without its message', () => {
  const line = withoutText(new SyntaxError('Unexpected token in "the canary\n    at the door"'));
  expect(line).toContain('SyntaxError');
  expect(line).not.toMatch(/canary|door/);
});
