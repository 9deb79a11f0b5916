import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dream as dreamNamespace } from '../../src/actions/dream.ts';
import { forget } from '../../src/actions/forget.ts';
import { undo } from '../../src/actions/undo.ts';
import { loadConfig } from '../../src/config/config.ts';
import { namespaceNamed } from '../../src/config/namespaces.ts';
import { dueNamespaces } from '../../src/fleet/due.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { archivedNotes } from '../../src/store/archive.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { human, session, tool } from '../support/logs.ts';
import { indexed, opened } from '../support/namespace.ts';

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const NOTES = indexed({
  'offer.md': '---\nexpires: 2020-01-01\n---\nThe winter offer is on.\n',
  'kept.md': '---\nexpires: 2020-01-01\npinned: true\n---\nA pinned offer.\n',
  'used.md': 'Read last week.\n',
  'idle.md': 'Read long ago.\n',
  'ageless.md': 'Never read, and of unknown age.\n',
});

function shopWith(setting, reads = {}) {
  const dir = tempDir({ 'memdream.yaml': `state: ./state\n${setting}\nnamespaces:\n  shop: { memory: ./memory }\n` });
  const memory = join(dir, 'memory');
  const read = ([note, days]) => tool('Read', { file_path: join(memory, note) }, 'text', { time: daysAgo(days) });
  writeFiles(memory, NOTES);
  writeFiles(dir, { 'one.jsonl': session('one', human('Hello.', daysAgo(100)), Object.entries(reads).map(read)) });
  const fleet = new Fleet(loadConfig(undefined, dir));
  const namespace = namespaceNamed(fleet.config, 'shop');
  const dream = async () => (await dreamNamespace(fleet.open(namespace), { modelAccess: { kind: 'offline' } })).run;
  const archived = async () => (await dream()).changes.map(({ rule, note }) => `${rule} ${note}`);
  return { fleet, namespace, store: fleet.store(namespace), dream, archived, notes: () => readFiles(memory) };
}

test.each([
  ['with no setting', '', { 'idle.md': 80, 'used.md': 7 }, []],
  ['expired', 'retention: { expired: true }', {}, ['archive offer.md']],
  ['unread', 'retention: { unread: 60d }', { 'idle.md': 80, 'used.md': 7 }, ['archive idle.md']],
  ['unread, when no read is logged', 'retention: { unread: 60d }', {}, []],
  ['unread, when the logs have stopped', 'retention: { unread: 60d }', { 'idle.md': 80 }, []],
  ['when nothing may be applied', 'retention: { expired: true }\napply: none', {}, []],
])('what is archived: %s', async (_, setting, reads, expected) => {
  expect(await shopWith(setting, reads).archived()).toEqual(expected);
});

test('an old `modified:` date is no sign that a note is unread', async () => {
  const shop = shopWith('retention: { unread: 60d }', { 'used.md': 7 });
  writeFiles(shop.namespace.memory, { 'ageless.md': '---\nmodified: 2020-01-01\n---\nNever read.\n' });
  expect(await shop.archived()).toEqual([]);
  expect(await shop.archived()).toEqual([]);
});

test('the archive has the note, undo brings it back with its entry, and it then stays', async () => {
  const shop = shopWith('retention: { expired: true }');
  await shop.dream();
  expect(JSON.stringify(shop.notes())).not.toContain('offer.md');
  expect(archivedNotes(shop.store)).toMatchObject([{ path: 'offer.md', text: NOTES['offer.md'] }]);
  await undo(opened(shop));
  expect(await shop.archived()).toEqual([]);
  expect(shop.notes()).toEqual(NOTES);
});

test('an archived note can be forgotten', async () => {
  const shop = shopWith('retention: { expired: true }');
  await shop.dream();
  await forget(opened(shop), 'offer');
  expect(JSON.stringify(readFiles(shop.store.dir))).not.toContain('winter');
});

test('the sweep comes once a day, since notes expire with no new input', async () => {
  const { fleet, namespace, dream } = shopWith('retention: { expired: true }');
  await dream();
  const due = async (days) => (await dueNamespaces(fleet, [namespace], () => false, new Date(daysAgo(-days)))).due;
  expect([await due(0), await due(1)]).toEqual([[], [namespace]]);
});
