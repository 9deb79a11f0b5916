import { chmodSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { human } from '../support/logs.ts';
import { indexed, OFFLINE, tempNamespace } from '../support/namespace.ts';
import { correction, expectAtRest, HUMAN_SAYS, MERGE, SHOP, TWINS, UPGRADE, UPGRADED } from './shop.ts';

const BOTH = { corrections: [...UPGRADE.corrections, correction('tags.md', 'major tags only', 'release', 'major')] };

async function afterTwoChanges() {
  const shop = tempNamespace(SHOP, { chat: [...HUMAN_SAYS.upgrade, human('Sign major tags only.')] });
  expect((await shop.dream(BOTH)).changes.map(({ note }) => note)).toEqual(['staging.md', 'tags.md']);
  return shop;
}

test('an undone run is not proposed again, even under full', async () => {
  const shop = await afterTwoChanges();
  const { cursors } = shop.store.state();
  expect((await shop.undo()).changes.map(({ undoes }) => undoes)).toEqual(['1.2', '1.1']);
  expect(shop.notes()).toEqual(SHOP);
  expect(shop.store.state().cursors).toEqual(cursors);
  await expectAtRest(shop, BOTH);
  expect(await shop.dream(BOTH, { full: true })).toMatchObject({ changes: [], held: [], declined: 2 });
  expect(shop.notes()).toEqual(SHOP);
});

test('an undone change is proposed again on new evidence', async () => {
  const shop = await afterTwoChanges();
  await shop.undo();
  shop.log('later', human('Really, staging is on 17.', '2026-11-20T12:00:00Z'));
  await shop.dream({ corrections: [correction('staging.md', 'staging is on 17', '15', '17')] });
  expect(shop.notes()).toEqual(UPGRADED);
});

test('one change can be undone alone, and the rest of its run later', async () => {
  const shop = await afterTwoChanges();
  await shop.undo('1.2');
  expect(shop.notes()).toEqual(UPGRADED);
  await expect(shop.undo('1.2')).rejects.toThrow('already undone, by run 2');
  await shop.undo();
  expect(shop.notes()).toEqual(SHOP);
  await expect(shop.undo()).rejects.toThrow('nothing to undo');
});

test('undoing an undo brings the changes back, as the last ones in force', async () => {
  const shop = await afterTwoChanges();
  const dreamed = shop.notes();
  await shop.undo();
  await shop.undo('2');
  expect(shop.notes()).toEqual(dreamed);
  expect(shop.store.state().refused).toEqual([]);
  await expect(shop.undo('1')).rejects.toThrow('brought back by run 3. Undo that run');

  await shop.undo();
  expect(shop.notes()).toEqual(SHOP);
  expect(await shop.dream(BOTH, { full: true })).toMatchObject({ changes: [], declined: 2 });
  await expect(shop.undo('1')).rejects.toThrow('already undone, by run 4');
});

test('hand edits stay, in other notes and in the changed one', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  await shop.dream(UPGRADE);
  shop.write({ 'tags.md': 'Tags are optional.\n', 'staging.md': `# Staging\n\n${UPGRADED['staging.md']}` });
  await shop.undo();
  expect(shop.notes()).toEqual({
    ...SHOP,
    'tags.md': 'Tags are optional.\n',
    'staging.md': `# Staging\n\n${SHOP['staging.md']}`,
  });
});

test('a change that someone rewrote is named and left, and the others are undone', async () => {
  const shop = await afterTwoChanges();
  shop.write({ 'staging.md': 'Staging is gone.\n' });
  expect((await shop.undo()).problems).toMatchObject([{ rule: 'not-undone', file: 'staging.md' }]);
  expect(shop.notes()).toEqual({ ...SHOP, 'staging.md': 'Staging is gone.\n' });
});

test('an undone merge restores both notes with their modes, and is not made again', async () => {
  const shop = tempNamespace(indexed(TWINS));
  const modes = { 'deploy.md': 0o640, 'shipping.md': 0o600 };
  for (const [path, mode] of Object.entries(modes)) chmodSync(join(shop.memory, path), mode);
  await shop.dream(MERGE);
  expect(shop.notes()['shipping.md']).toBeUndefined();
  await shop.undo();
  for (const [path, mode] of Object.entries(modes)) expect(statSync(join(shop.memory, path)).mode & 0o777).toBe(mode);
  await expectAtRest(shop, MERGE);
  expect(shop.notes()).toEqual(indexed(TWINS));
});

test('a wrong id, or a run whose copies are gone, is refused with a reason', async () => {
  const shop = await afterTwoChanges();
  for (const id of ['7', '1.3', 'last']) await expect(shop.undo(id)).rejects.toThrow(`no run or change ${id}`);
  rmSync(join(shop.store.dir, 'undo'), { recursive: true });
  await expect(shop.undo()).rejects.toThrow('can no longer be undone');
});

const NAMES = ['staging', 'deploy_notes', 'team/oncall', 'team/rota', '請求書', 'tags'];
const line = fc.constantFrom(
  'Staging runs Postgres 15.',
  'Deploys go out from the main branch.',
  'See [[deploy-note#Rollback|how]] and [the rota](rota.md).',
  '## Rollback',
  '- 請求書は毎月 📮',
  '',
);
const note = fc
  .tuple(fc.constantFrom('', '\ufeff', '---\ndescription: see ticket #88\n---\n'), fc.array(line, { maxLength: 3 }))
  .map(([head, lines]) => head + lines.join('\n'));
const index = fc
  .tuple(fc.subarray([...NAMES, 'gone']), fc.constantFrom(0, 0, 205))
  .map(([names, rows]) => [
    ...Array.from({ length: rows }, (_, i) => `- Shelf ${i}\n`),
    ...names.map((name) => `- [${name}](${name}.md)\n`),
  ]);
const folder = fc
  .tuple(fc.array(note, { minLength: 2, maxLength: NAMES.length }), index, fc.constantFrom('\n', '\r\n'))
  .map(([notes, entries, eol]) => {
    const files = notes.map((text, i) => [`${NAMES[i]}.md`, text]);
    if (entries.length > 0) files.push(['MEMORY.md', entries.join('')]);
    return Object.fromEntries(files.map(([path, text]) => [path, text.replaceAll('\n', eol)]));
  });

test('any dream comes to rest, and undoing its runs restores every byte', async () => {
  const model = {
    corrections: NAMES.map((name) => ({ ...UPGRADE.corrections[0], note: `${name}.md` })),
    duplicates: [{ notes: ['deploy_notes.md', 'team/oncall.md'] }, { notes: ['staging.md', 'deploy_notes.md'] }],
  };
  const rules = new Set();
  const property = fc.asyncProperty(folder, fc.boolean(), async (before, offlineFirst) => {
    const shop = tempNamespace(before, HUMAN_SAYS);
    const runs = [...(offlineFirst ? [await shop.dream({}, OFFLINE)] : []), await shop.dream(model)];
    await expectAtRest(shop, model);
    for (const { changes } of runs.filter((run) => run.changes.length > 0)) {
      for (const { rule } of changes) rules.add(rule);
      expect((await shop.undo()).problems).toEqual([]);
    }
    expect(shop.notes()).toEqual(before);
  });
  await fc.assert(property, { seed: 2026, numRuns: 25, endOnFailure: true });
  expect([...rules]).toEqual(expect.arrayContaining(['contradiction', 'duplicate', 'broken-link']));
});
