import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { forget } from '../../src/actions/forget.ts';
import { AlreadyDone } from '../../src/actions/refusals.ts';
import { archivedNotes } from '../../src/store/archive.ts';
import { expectAtRest, WE_UPGRADED } from '../dream/shop.ts';
import { human } from '../support/logs.ts';
import { indexed, OFFLINE, opened } from '../support/namespace.ts';
import { DOUBT, dreamed, NOTES, replacing, STAGING, withDoubt, withHeld } from './deciding.ts';

test('"still true" verifies the note, and only newer evidence raises the doubt again', async () => {
  const shop = await withDoubt();
  expect(await shop.queue()).toMatchObject([
    { kind: 'doubt', note: 'staging.md', reasons: ['The version may be old.'] },
  ]);
  await shop.decide({ stillTrue: [shop.id] });
  expect(shop.notes()).toEqual(NOTES);
  expect(await shop.status()).toMatchObject({ status: 'fresh', verifiedBy: { speaker: 'human' } });
  await expectAtRest(shop, DOUBT);

  expect((await shop.dream(DOUBT, { full: true })).doubts).toEqual([]);
  shop.append('staging.md', 'It has two replicas.\n');
  expect((await shop.dream(DOUBT, { full: true })).doubts).toEqual([]);
  expect(await shop.queue()).toEqual([]);

  shop.log('later', human(`${WE_UPGRADED}, I said.`, new Date(Date.now() + 60_000).toISOString()));
  expect((await shop.dream(DOUBT)).doubts).toHaveLength(1);
  expect((await shop.status()).status).toBe('doubtful');
});

test.each([
  ['still true', (shop) => shop.decide({ stillTrue: [shop.id] })],
  ['an edit', (shop) => shop.edit(replacing('15', '17'))],
  ['archiving', (shop) => shop.decide({ archive: [shop.id] })],
])('%s settles a doubt once, and undo brings the doubt back', async (_, settle) => {
  const shop = await withDoubt();
  const queue = await shop.queue();
  await settle(shop);
  expect(await shop.queue()).toEqual([]);
  await expect(settle(shop)).rejects.toBeInstanceOf(AlreadyDone);
  await shop.undo();
  expect([shop.notes(), await shop.queue()]).toEqual([NOTES, queue]);
  expect((await shop.status()).verifiedBy).toBeNull();
  await shop.undo('3');
  expect(await shop.queue()).toEqual([]);
});

test('a doubt keeps its id through a rename, and is settled and brought back under the new name', async () => {
  const shop = await withDoubt();
  const rename = (from, to) => renameSync(join(shop.memory, from), join(shop.memory, to));
  rename('staging.md', 'db.md');
  expect(await shop.queue()).toMatchObject([{ id: shop.id, note: 'db.md' }]);
  await shop.decide({ stillTrue: [shop.id] });
  rename('db.md', 'data.md');
  expect((await shop.status('data.md')).status).toBe('fresh');
  await shop.undo();
  expect(await shop.queue()).toMatchObject([{ id: shop.id, note: 'data.md' }]);
});

test('archiving keeps the text, and leaves no link to the note', async () => {
  const notes = { ...NOTES, 'tags.md': 'Try a tag on [the test box](staging.md) or [[staging]] first.\n' };
  const shop = await withDoubt(notes);
  await shop.decide({ archive: ['Staging'] });
  expect(shop.notes()).toEqual({
    'MEMORY.md': '- [Tags](tags.md)\n',
    'tags.md': 'Try a tag on the test box or staging first.\n',
  });
  expect(archivedNotes(shop.store)).toMatchObject([{ path: 'staging.md', text: STAGING }]);
  expect((await shop.dream({}, OFFLINE)).after.findings).toEqual({});
  await shop.undo('2');
  expect(shop.notes()).toEqual(notes);
});

test('archiving a note that was just renamed also takes out the links to its old name', async () => {
  const shop = await withDoubt({ ...NOTES, 'tags.md': 'Try a tag on [[staging]] first.\n' });
  renameSync(join(shop.memory, 'staging.md'), join(shop.memory, 'sandbox.md'));
  const before = shop.notes();
  await shop.decide({ archive: ['sandbox'] });
  expect(shop.notes()).toEqual({ 'MEMORY.md': '- [Tags](tags.md)\n', 'tags.md': 'Try a tag on sandbox first.\n' });
  await shop.undo('2');
  expect(shop.notes()).toEqual(before);
});

test('archiving repairs nothing else', async () => {
  const shop = await withDoubt();
  shop.write({ 'unlisted.md': 'See [[tagz]].\n' });
  expect((await shop.decide({ archive: [shop.id] })).changes).toHaveLength(1);
});

test('a confirmation counts for a note that was written or edited since the last dream, until its next edit', async () => {
  const shop = await dreamed(NOTES, {}, {});
  shop.write({ 'new.md': 'Brand new.\n', 'tags.md': 'Sign no tag.\n' });
  await shop.decide({ stillTrue: ['new', 'tags.md'] });
  shop.append('new.md', 'And more.\n');
  await shop.dream();
  expect([(await shop.status('tags.md')).status, (await shop.status('new.md')).status]).toEqual([
    'fresh',
    'unverified',
  ]);
});

test('of two notes that disagree, the confirmed one is not doubted again for it', async () => {
  const notes = indexed({
    'backups.md': 'Backups are kept for 30 days.\n',
    'storage.md': 'Backups go after 90 days.\n',
  });
  const disagree = { disagreements: [{ 'backups.md': 'kept for 30 days', 'storage.md': 'after 90 days' }] };
  const shop = await dreamed(notes, {}, disagree);
  await shop.decide({ stillTrue: ['backups'] });
  shop.append('storage.md', '\nThe bucket is cold.\n');
  expect((await shop.dream(disagree)).doubts).toMatchObject([{ note: 'storage.md' }]);
  expect(await shop.queue()).toMatchObject([{ note: 'storage.md' }]);
});

test('of two clicks at once, one settles the doubt', async () => {
  const shop = await withDoubt();
  const results = await Promise.allSettled([1, 2].map(() => shop.decide({ stillTrue: [shop.id] })));
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(shop.store.state().lastRun).toBe(2);
});

test.each([
  [{ stillTrue: ['staging'] }, /correction to staging.md is held/],
  [{ stillTrue: ['freeze'] }, /"expires:" is past/],
  [{ archive: ['MEMORY.md'] }, /part of the index/],
  [{ archive: ['nothing'] }, /no note nothing/],
  [{ archive: ['abcdef0'] }, /No doubt abcdef0/],
  [{ archive: ['tags'], stillTrue: ['tags.md'] }, /both confirmed and archived/],
])('%j is refused', async (decisions, message) => {
  const shop = await withHeld({ ...NOTES, 'freeze.md': '---\nexpires: 2020-01-01\n---\nThe freeze is on.\n' });
  await expect(shop.decide(decisions)).rejects.toThrow(message);
  expect(shop.store.state().lastRun).toBe(1);
});

test('forget leaves nothing of a settled doubt', async () => {
  const shop = await withDoubt();
  await shop.decide({ stillTrue: ['staging.md'] });
  await forget(opened(shop), 'staging.md');
  expect(JSON.stringify(shop.stateFiles())).not.toMatch(/may be old|staging\.md/);
});

test('a note that was archived by name is archived already, and cannot be confirmed', async () => {
  const shop = await withDoubt();
  await shop.decide({ archive: ['tags.md'] });
  await expect(shop.decide({ archive: ['Tags'] })).rejects.toBeInstanceOf(AlreadyDone);
  await expect(shop.decide({ stillTrue: ['tags'] })).rejects.toThrow(
    'tags.md is in the archive. To bring it back, undo 2.1',
  );
});

test('a note is not archived over a held correction, which an undo could not bring back', async () => {
  const shop = await withHeld();
  await expect(shop.decide({ archive: ['staging'] })).rejects.toThrow('Decide on that first');
});
