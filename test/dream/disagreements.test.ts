import { expect, test } from 'vitest';
import { agent, human } from '../support/logs.ts';
import { stopsWith } from '../support/model-server.ts';
import { indexed, tempNamespace } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';
import { correction, except, expectAtRest } from './shop.ts';

const NOTES = indexed({
  'backups.md': 'Backups are kept for 30 days.\n\nThey are encrypted.\n',
  'storage.md': 'The cold bucket drops each backup after 90 days.\n',
});
const DISAGREE = { disagreements: [{ 'backups.md': 'kept for 30 days', 'storage.md': 'after 90 days' }] };
const SAID = 'We keep backups for 90 days now';
/** Screening sees nothing, so only the disagreement can bring a note before the judge. */
const SETTLE = {
  ...DISAGREE,
  corrections: [correction('backups.md', SAID, '30 days', '90 days')],
  also: { screen: () => ({ contradicted: [] }) },
};
const doubtful = (shop) =>
  Object.entries(shop.store.state().ledger).flatMap(([path, { doubt }]) => (doubt ? path : []));

test('a transcript that was read long ago settles a disagreement in the same dream', async () => {
  const shop = tempNamespace({}, { old: [human(`${SAID}.`)] });
  await shop.dream();
  shop.write(NOTES);
  const run = await shop.dream(SETTLE, { apply: 'implied' });
  expect(run.prompts).toEqual(['nominate', 'merge', 'judge']);
  expect([...run.changes, ...run.held]).toMatchObject([{ note: 'backups.md', evidence: [{ text: SAID }] }]);
  expect(doubtful(shop)).toEqual([]);
  await expectAtRest(shop, SETTLE, { apply: 'implied' });
});

test('the wrong note is corrected, and the other left alone', async () => {
  const shop = tempNamespace(NOTES, { talk: [human(`${SAID}.`)] });
  expect((await shop.dream(SETTLE)).doubts).toEqual([]);
  expect(shop.notes()).toEqual({ ...NOTES, 'backups.md': NOTES['backups.md'].replace('30', '90') });
  await expectAtRest(shop, SETTLE);
});

test("a correction on the agent's word is held, and neither note is in doubt", async () => {
  const shop = tempNamespace(NOTES, { talk: [human('Well?'), agent(`${SAID}.`)] });
  expect(await shop.dream(SETTLE)).toMatchObject({ held: [{ note: 'backups.md' }], doubts: [], changes: [] });
  await expectAtRest(shop, SETTLE);
});

test.each([
  ['no transcript speaks of it', 'Good morning.', []],
  ['the judge finds no answer', 'How many days are backups kept?', ['judge']],
])('when %s, each note names the other until either line changes', async (_, said, hearings) => {
  const shop = tempNamespace(NOTES, { talk: [human(said)] });
  const run = await shop.dream(DISAGREE);
  expect(run.prompts).toEqual(['screen', 'merge', ...hearings]);
  expect(Object.fromEntries(run.doubts.map(({ note, reason }) => [note, reason]))).toEqual({
    'backups.md': expect.stringContaining('storage.md says "after 90 days"'),
    'storage.md': expect.stringContaining('backups.md says "kept for 30 days"'),
  });
  expect(shop.notes()).toEqual(NOTES);
  await expectAtRest(shop, DISAGREE);

  shop.append('backups.md', '\nRestores are tested monthly.\n');
  await shop.dream();
  expect(doubtful(shop)).toEqual(['backups.md', 'storage.md']);
  shop.write({ 'storage.md': 'The cold bucket drops each backup after 30 days.\n' });
  await shop.dream();
  expect(doubtful(shop)).toEqual([]);
});

test('a hearing that failed is taken up by the next dream, which lifts both doubts', async () => {
  const shop = tempNamespace(NOTES, { talk: [human(`${SAID}.`)] });
  expect((await shop.dream(except('judge', () => stopsWith('refusal'), SETTLE))).complete).toBe(false);
  expect((await shop.dream(SETTLE)).changes).toMatchObject([{ note: 'backups.md' }]);
  expect(doubtful(shop)).toEqual([]);
  await expectAtRest(shop, SETTLE);
});

test('a pinned note can be disagreed with', async () => {
  const shop = tempNamespace({ ...NOTES, 'storage.md': `---\npinned: true\n---\n${NOTES['storage.md']}` });
  await shop.dream(DISAGREE);
  expect(doubtful(shop)).toEqual(['backups.md', 'storage.md']);
});

test('a disagreement with an invented quote is rejected, and the notes are not merged', async () => {
  const shop = tempNamespace(NOTES);
  const disagreements = [{ 'backups.md': 'kept for 30 days', 'storage.md': 'kept for a year' }];
  const run = await shop.dream(scripted({ disagreements, duplicates: [{ notes: ['backups.md', 'storage.md'] }] }));
  expect(run).toMatchObject({ doubts: [], changes: [], rejected: [{ reason: expect.stringContaining('a year') }] });
});
