import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { review } from '../../src/actions/review.ts';
import { tempDir } from '../support/files.ts';
import { noteWith } from '../support/folder.ts';
import { namespaceAt, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { tempRepo } from '../support/repo.ts';

const KEPT = '- [Staging](staging.md) — its port\n';
const PRUNED = '- [Search](search.md) — in progress\n';
const POINTER = '- [More notes](MEMORY-notes.md) — notes that have no entry here\n';
const NOTES = { 'staging.md': 'Port 4443.\n', 'search.md': noteWith({ type: 'feedback' }, 'Being built.') };
const NEW = { 'tags.md': 'Sign them.\n' };
const NEW_ENTRY = '- [Tags](tags.md) — Sign them.\n';

const backlog = (length, fields = {}) =>
  Object.fromEntries(
    Array.from({ length }, (_, i) => [
      `${fields.type ?? 'old'}-work-${i}.md`,
      noteWith(fields, `Fact ${i} of ${length}.`),
    ]),
  );

test('a backlog goes behind one line, a feedback note gets an entry, and the next dream is idle', async () => {
  const before = { 'MEMORY.md': KEPT, ...NOTES, ...backlog(30) };
  const shop = tempNamespace(before);
  await shop.dream({}, OFFLINE);
  expect(shop.notes()['MEMORY.md']).toBe(`${KEPT}- [Search](search.md) — Being built.\n${POINTER}`);
  expect(shop.notes()['MEMORY-notes.md'].match(/^- \[Old work \d+\]/gm)).toHaveLength(30);
  expect((await shop.dream({}, OFFLINE)).id).toBeNull();

  await shop.undo();
  await shop.dream({}, OFFLINE);
  expect(shop.notes()).toEqual(before);
});

test('feedback notes fill the allowance and no more, and a pinned one comes first', async () => {
  const pinned = { 'z.md': noteWith({ title: 'Zero downtime', pinned: true }, 'Always.') };
  const shop = tempNamespace({ 'MEMORY.md': KEPT, ...NOTES, ...backlog(40, { type: 'feedback' }), ...pinned });
  await shop.dream({}, OFFLINE);
  const added = shop.notes()['MEMORY.md'].slice(KEPT.length);
  expect(added).toMatch(/^- \[Zero downtime\]/);
  expect(Buffer.byteLength(added)).toBeLessThanOrEqual(500);
  expect(Buffer.byteLength(added)).toBeGreaterThan(430);
  expect((await shop.dream({}, OFFLINE)).id).toBeNull();
});

test.each(['search.md', 'lookup.md'])('an entry removed after a dream does not return for %s', async (path) => {
  const shop = tempNamespace({ 'MEMORY.md': KEPT + PRUNED, ...NOTES });
  await shop.dream({}, OFFLINE);
  shop.write({ 'MEMORY.md': KEPT, ...NEW });
  renameSync(join(shop.memory, 'search.md'), join(shop.memory, path));
  await shop.dream({}, OFFLINE);
  expect(shop.notes()['MEMORY.md']).toBe(KEPT + NEW_ENTRY + POINTER);
  expect(shop.notes()['MEMORY-notes.md']).toContain(`(${path})`);
});

test.each([PRUNED, '- [[Search]]\n', 'See `search.md`.\n'])('%j, removed in git, does not return', async (line) => {
  const repo = tempRepo();
  const inMemory = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`memory/${path}`, text]));
  repo.commit('Start', inMemory({ 'MEMORY.md': KEPT + line, ...NOTES }));
  repo.commit('Prune', inMemory({ 'MEMORY.md': KEPT, ...NEW }));
  const shop = namespaceAt(join(repo.dir, 'memory'), tempDir(), tempDir());
  shop.namespace.repo = { path: repo.dir, isNamed: false };
  await shop.dream({}, OFFLINE);
  expect(shop.notes()['MEMORY.md']).toBe(KEPT + NEW_ENTRY + POINTER);
});

test('an entry that is only held is not taken for a removed one', async () => {
  const shop = tempNamespace({ 'MEMORY.md': KEPT + PRUNED, ...NOTES, ...NEW });
  const { held } = await shop.dream({}, { ...OFFLINE, apply: 'none' });
  expect((await shop.dream({}, { ...OFFLINE, apply: 'none' })).id).toBeNull();
  await review(opened(shop), { accept: [held[0].id], reject: [] });
  expect(shop.notes()['MEMORY.md']).toBe(KEPT + PRUNED + NEW_ENTRY);
});

test('held entries and a held backlog are accepted together', async () => {
  const shop = tempNamespace({ 'MEMORY.md': KEPT, ...NOTES, ...backlog(30) });
  const { held } = await shop.dream({}, { ...OFFLINE, apply: 'none' });
  await review(opened(shop), { accept: held.map(({ id }) => id), reject: [] });
  expect(shop.notes()['MEMORY.md']).toBe(`${KEPT}- [Search](search.md) — Being built.\n${POINTER}`);
});
