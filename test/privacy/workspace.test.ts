import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { erase, previewErasure } from '../../src/actions/erase.ts';
import { exportMemory } from '../../src/actions/export.ts';
import { forget } from '../../src/actions/forget.ts';
import { check, dream } from '../../src/index.ts';
import { PRESETS } from '../../src/memory/layout.ts';
import { copyLine } from '../../src/privacy/elsewhere.ts';
import { Store } from '../../src/store/store.ts';
import { tempDir } from '../support/files.ts';
import { OFFLINE, opened, tempNamespace } from '../support/namespace.ts';

const LOG = 'memory/2026-01-05.md';
const MEMORY = {
  'MEMORY.md': `- [Pets](memory/pets.md)\n- [Monday](${LOG})\n`,
  'memory/pets.md': 'Her quokka is called Pip.\n',
  [LOG]: '- Her quokka is called Pip.\n- It rained all day.\n',
};
const OWN = { 'USER.md': 'Call her Ada.\n', 'skills/mail/SKILL.md': 'Send mail.\n', 'app/memory/a.md': 'Code.\n' };
const REST = { ...OWN, 'SOUL.md': 'Be kind.\n', '.git/HEAD': 'main\n', 'package.json': '{}\n' };
const receipt = ({ survivors }) => survivors.map(copyLine).join('\n');

test('erase takes only the memory of a workspace, also the second time, and names the rest', async () => {
  const claw = tempNamespace({ ...MEMORY, ...REST, 'MEMORY-more.md': 'More.\n', '.memdream-0a-1.old': 'Old.\n' });
  mkdirSync(join(claw.memory, 'drafts'));
  for (const files of [5, 0]) {
    const erased = await erase(opened(claw));
    expect(erased.files).toHaveLength(files);
    expect(claw.notes()).toEqual(REST);
    for (const name of ['SOUL.md', 'USER.md', 'skills', 'app', 'git history']) expect(receipt(erased)).toContain(name);
  }
  expect(existsSync(join(claw.memory, 'drafts'))).toBe(true);
});

test('a SOUL.md alone is enough to stop erase', async () => {
  const claw = tempNamespace({ 'MEMORY.md': 'A fact.\n', 'SOUL.md': 'Be kind.\n', ...OWN });
  await erase(opened(claw));
  expect(claw.notes()).toEqual({ 'SOUL.md': 'Be kind.\n', ...OWN });
});

test('a workspace that only its state told of is still one once that is erased', async () => {
  const claw = tempNamespace({ 'memory/pets.md': 'A quokka.\n', ...OWN });
  Object.assign(claw.namespace, { layout: PRESETS.openclaw });
  await claw.dream({}, OFFLINE);
  Object.assign(claw.namespace, { layout: undefined });
  await erase(opened(claw));
  expect((await claw.dream({}, OFFLINE)).problems).toMatchObject([{ rule: 'withdrawn' }]);
  await erase(opened(claw));
  expect(claw.notes()).toEqual(OWN);
});

test('when memory/ itself is named, the receipt names the index above it', async () => {
  const claw = tempNamespace({ ...MEMORY, ...REST });
  const memory = join(claw.memory, 'memory');
  const plan = await previewErasure(
    opened({ namespace: { ...claw.namespace, memory }, store: new Store(memory, claw.stateRoot) }),
  );
  expect(receipt(plan)).toContain(join(claw.memory, 'MEMORY.md'));
});

test('forget leaves a daily log that repeats the note and says so, and deletes one that is named', async () => {
  const claw = tempNamespace({ ...MEMORY, ...REST });
  expect(receipt(await forget(opened(claw), 'pets'))).toMatch(/2026-01-05\.md: .*append-only/);
  expect(claw.notes()).toEqual({ ...REST, 'MEMORY.md': `- [Monday](${LOG})\n`, [LOG]: MEMORY[LOG] });
  await forget(opened(claw), LOG);
  expect(claw.notes()).toEqual({ ...REST, 'MEMORY.md': '' });
  await expect(forget(opened(claw), 'SOUL.md')).rejects.toThrow('no part of the memory');
});

test('forget and erase know an index by the name that the layout gives it', async () => {
  const shop = tempNamespace({ 'INDEX.md': '- [A](a.md)\n- [B](b.md)\n', 'a.md': 'One.\n', 'b.md': 'Two.\n' });
  const namespace = { ...shop.namespace, layout: { ...PRESETS['memory-tool'], index: 'INDEX.md' } };
  await expect(forget(opened({ namespace, store: shop.store }), 'INDEX.md')).rejects.toThrow('is no note');
  await forget(opened({ namespace, store: shop.store }), 'a');
  expect(shop.notes()).toEqual({ 'INDEX.md': '- [B](b.md)\n', 'b.md': 'Two.\n' });
  const memory = tempDir(shop.notes());
  expect(
    (await previewErasure(opened({ namespace: { ...namespace, memory }, store: new Store(memory, shop.stateRoot) })))
      .files,
  ).toEqual(['INDEX.md', 'b.md']);
});

test('export has the memory with its logs, and only names the rest', async () => {
  const claw = tempNamespace({ ...MEMORY, ...OWN });
  const held = await exportMemory(
    opened({ namespace: { ...claw.namespace, layout: PRESETS.openclaw }, store: claw.store }),
  );
  expect(Object.fromEntries(held.notes.map(({ path, text }) => [path, text]))).toEqual(MEMORY);
  expect(held.elsewhere[0].what).toContain('USER.md');
});

test('retention never archives an append-only note', async () => {
  const expired = '---\nexpires: 2020-01-01\n---\n';
  const config =
    'state: ./state\nretention: { expired: true }\nnamespaces:\n  claw: { memory: ./claw, layout: openclaw }\n';
  const dir = tempDir({
    'memdream.yaml': config,
    [`claw/${LOG}`]: `${expired}A log.\n`,
    'claw/memory/offer.md': `${expired}An offer.\n`,
  });
  await dream('claw', { config: join(dir, 'memdream.yaml'), offline: true });
  expect(readdirSync(join(dir, 'claw/memory'))).toEqual(['2026-01-05.md']);
});

test('a workspace under git is no code repository, even before it has an index', async () => {
  const options = { state: tempDir() };
  await expect(check(tempDir({ ...REST, 'AGENTS.md': 'Rules.\n' }), options)).resolves.toHaveProperty('findings');
  await expect(check(tempDir({ ...OWN, '.git/HEAD': '', 'a.c': '' }), options)).rejects.toThrow('a code repository');
});
