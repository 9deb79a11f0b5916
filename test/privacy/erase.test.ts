import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { erase, previewErasure } from '../../src/actions/erase.ts';
import { pause } from '../../src/actions/pause.ts';
import { review } from '../../src/actions/review.ts';
import { Store } from '../../src/store/store.ts';
import { correction } from '../dream/shop.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { human } from '../support/logs.ts';
import { indexed, opened, tempNamespace } from '../support/namespace.ts';
import { filesWith, inSeconds, interrupted, nightly, sent } from './person.ts';

const NOTES = indexed({ 'pets/quokka.md': 'Her quokka is called Pip.\n' });
const SAYS = { chat: [human('My quokka is now called Max. Remember that a quokka eats leaves.')] };
const SCRIPT = {
  corrections: [correction('pets/quokka.md', 'is now called Max', 'Pip', 'Max')],
  lessons: [{ note: 'food.md', quote: 'a quokka eats leaves', text: 'A quokka eats leaves.', asked: true }],
};

function expectNothingLeft(shop) {
  expect(readdirSync(shop.memory)).toEqual([]);
  expect(existsSync(shop.store.dir)).toBe(false);
  for (const word of ['quokka', basename(dirname(shop.memory))]) expect(filesWith(word, shop.stateRoot)).toEqual([]);
}

test('nothing is left, nothing brings it back, and the same person can start afresh', async () => {
  const shop = tempNamespace({ ...NOTES, 'quokka.txt': 'A quokka.' }, SAYS);
  writeFiles(shop.logs, { 'undated.jsonl': '{"role":"user","content":"A quokka again."}\n' });
  writeFiles(shop.store.recordings, { 'chat.jsonl': '{"role":"user","content":"A recorded quokka."}\n' });
  await shop.dream(SCRIPT);
  const before = { notes: shop.notes(), state: shop.stateFiles(), logs: readFiles(shop.logs) };
  expect((await previewErasure(opened(shop))).files).toEqual(Object.keys(before.notes).sort());
  expect({ notes: shop.notes(), state: shop.stateFiles(), logs: before.logs }).toEqual(before);

  const receipt = await erase(opened(shop));
  expect(receipt).toMatchObject({ erased: true, unfinished: [] });
  expect(receipt.survivors.map(({ place }) => place)).toContain(shop.logs);
  await expect(shop.undo()).rejects.toThrow('was erased');
  await expect(review(opened(shop), {})).rejects.toThrow('was erased');
  expect(await shop.dream(SCRIPT, { full: true })).toMatchObject({ id: null, prompts: [] });
  shop.store.audit({ actor: 'agent', action: 'view', note: 'pets/quokka.md' });
  expectNothingLeft(shop);
  expect(readFiles(shop.logs)).toEqual(before.logs);

  shop.log('new', human('Remember that I like tea.', inSeconds(5)));
  const lessons = [...SCRIPT.lessons, { note: 'tea.md', quote: 'I like tea', text: 'Likes tea.', asked: true }];
  expect(sent(await shop.dream({ lessons }, { full: true }))).not.toContain('quokka');
  expect(Object.keys(shop.notes()).sort()).toEqual(['MEMORY.md', 'tea.md']);
});

test('it wins against a pending reply', async () => {
  const shop = tempNamespace(NOTES, SAYS);
  const run = await interrupted(shop, SCRIPT, () => erase(opened({ ...shop, store: shop.store.apart() })));
  expect(run).toMatchObject({ id: null, complete: false, prompts: ['screen'] });
  expectNothingLeft(shop);
});

test('a late reply does not land in the state of a fresh start', async () => {
  const shop = tempNamespace(NOTES, SAYS);
  await interrupted(shop, SCRIPT, async () => {
    await erase(opened({ ...shop, store: shop.store.apart() }));
    shop.store.create();
  });
  expect(filesWith('quokka', shop.stateRoot, shop.memory)).toEqual([]);
});

test('a remote batch is deleted, by a second try if the first had no key', async () => {
  const shop = tempNamespace(NOTES, SAYS);
  const { batches, api, step } = await nightly(shop, SCRIPT);
  await step();
  expect((await erase(opened(shop))).unfinished).toEqual([expect.stringContaining('1 batch')]);
  expectNothingLeft(shop);
  batches.holding = false;
  expect((await erase(opened(shop), api)).unfinished).toEqual([]);
  expect(batches.created).toMatchObject([{ cancelled: true, removed: true }]);
});

test('a batch that is being submitted is deleted by its sender', async () => {
  const shop = tempNamespace(NOTES, SAYS);
  const { batches, api, step } = await nightly(shop, SCRIPT);
  batches.holding = false;
  const { create } = api;
  api.create = async (requests) =>
    (await Promise.all([create(requests), erase(opened({ ...shop, store: shop.store.apart() }))]))[0];
  expect(await step()).toMatchObject({ withdrawn: true });
  expect(batches.created).toMatchObject([{ removed: true }]);
  expectNothingLeft(shop);
});

test('one that was cut short stops every writer, and is finished by running it again', async () => {
  const shop = tempNamespace(NOTES, SAYS);
  await shop.dream(SCRIPT);
  shop.store.consent.writeTombstone({
    mark: { time: inSeconds(0), logs: {} },
    paused: false,
    unfinished: true,
    batches: [],
  });
  writeFiles(`${shop.store.dir}.erasing`, { 'state.json': 'quokka' });
  writeFiles(shop.store.dir, { 'state.json': 'damaged', 'pending.json': 'damaged', 'audit-key.json': 'damaged' });
  expect(opened(shop).isPaused()).toBe(true);
  await expect(shop.store.withWriteLock(async () => {})).rejects.toThrow('run `memdream erase` again');
  await erase(opened(shop));
  expectNothingLeft(shop);
  expect(opened(shop).isPaused()).toBe(false);
});

test('a pause outlasts it', async () => {
  const shop = tempNamespace(NOTES);
  await pause(opened(shop));
  await erase(opened(shop));
  expect(opened(shop).isPaused()).toBe(true);
});

test('it follows no symlink and leaves rules, and says so', async () => {
  const shop = tempNamespace({ ...NOTES, 'CLAUDE.md': 'Be brief.\n' });
  const outside = tempDir({ 'other.md': 'Not theirs.\n' });
  symlinkSync(outside, join(shop.memory, 'linked'));
  const { survivors } = await erase(opened(shop));
  expect(readFiles(outside)).toEqual({ 'other.md': 'Not theirs.\n' });
  expect(readdirSync(shop.memory)).toEqual(['CLAUDE.md']);
  expect(survivors.map(({ place }) => basename(place))).toEqual(expect.arrayContaining(['CLAUDE.md', 'linked']));
});

test.each([
  ["a project's root", { 'MEMORY.md': '', '.git/HEAD': '' }],
  ["a project's root", { 'MEMORY.md': '', 'package.json': '{}' }],
  ['another memory', { 'ann/memory/a.md': '', 'bob/memory/a.md': '' }],
  ['no MEMORY.md', { 'diary.md': '' }],
  ['no notes', { 'MEMORY.md': '', 'a.jpg': '', 'b.jpg': '' }],
])('it refuses what is plainly no memory: %s', async (why, files) => {
  const [memory, stateRoot] = [tempDir(files), tempDir()];
  await expect(
    erase(opened({ namespace: { name: 'x', memory, transcripts: [] }, store: new Store(memory, stateRoot) })),
  ).rejects.toThrow(why);
  expect([readFiles(memory), readFiles(stateRoot)]).toEqual([files, {}]);
});

test('the audit log only grows, holds no text, and names nobody afterwards', async () => {
  const shop = tempNamespace(NOTES, SAYS);
  const log = () => readFileSync(join(shop.stateRoot, 'audit.jsonl'), 'utf8');
  shop.store.audit({ actor: 'agent', action: 'view', note: 'pets/quokka.md', size: 26 });
  await shop.dream(SCRIPT);
  await shop.undo();
  expect(await shop.store.auditLog.entries(['pets/quokka.md'])).toMatchObject([
    { actor: 'agent', action: 'view', note: 'pets/quokka.md', size: 26 },
    { actor: 'memdream', action: 'dream' },
    { actor: 'person', action: 'undo' },
  ]);
  const before = log();
  await erase(opened(shop));
  expect(log().startsWith(before)).toBe(true);
  expect(JSON.parse(log().slice(before.length))).toMatchObject({ action: 'erase' });
  expect(filesWith(JSON.parse(before.split('\n')[0]).namespace, shop.stateRoot)).toEqual(['audit.jsonl']);
  expect(log()).not.toContain('quokka');
});
