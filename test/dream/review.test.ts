import { expect, test } from 'vitest';
import { review } from '../../src/actions/review.ts';
import { indexed, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { AGENT_SAYS, expectAtRest, MERGE, SHOP, TWINS, UPGRADE, UPGRADED } from './shop.ts';

async function withHeldUpgrade() {
  const shop = tempNamespace(SHOP, AGENT_SAYS);
  const [{ id }] = (await shop.dream(UPGRADE)).held;
  return { shop, id };
}

test('an accepted change is applied as a run that can be undone', async () => {
  const { shop, id } = await withHeldUpgrade();
  const run = await review(opened(shop), { accept: [id] });
  expect(run).toMatchObject({ id: 2, kind: 'review', changes: [{ id: '2.1', rule: 'contradiction' }], problems: [] });
  expect(shop.notes()).toEqual(UPGRADED);
  expect(shop.store.state()).toMatchObject({ held: [], ledger: { 'staging.md': { contradictions: 1 } } });
  await shop.undo();
  expect(shop.notes()).toEqual(SHOP);
});

test('a rejected change is not proposed again, even when all is read anew', async () => {
  const { shop, id } = await withHeldUpgrade();
  expect((await review(opened(shop), { reject: [id] })).dismissed).toMatchObject([{ id }]);
  const run = await shop.dream(UPGRADE, { full: true, apply: 'implied' });
  expect(run).toMatchObject({ changes: [], held: [], declined: 1 });
  expect(shop.notes()).toEqual(SHOP);
  await expectAtRest(shop, UPGRADE);
});

test.each([
  ['a review', (shop, id) => review(opened(shop), { accept: [id] })],
  ['a higher level', (shop) => shop.dream({}, { ...OFFLINE, apply: 'implied' })],
])('%s applies a correction although the note has grown', async (_, decide) => {
  const { shop, id } = await withHeldUpgrade();
  shop.append('staging.md', 'It is reset on Sundays.\n');
  await decide(shop, id);
  expect(shop.notes()['staging.md']).toBe('Staging runs Postgres 17.\nIt is reset on Sundays.\n');
});

test('when its span is gone, its evidence is queued again', async () => {
  const { shop, id } = await withHeldUpgrade();
  shop.write({ 'staging.md': 'Staging is on version fifteen.\n' });
  const run = await review(opened(shop), { accept: [id] });
  expect(run).toMatchObject({ changes: [], problems: [{ rule: 'not-applied' }] });
  expect(shop.store.state()).toMatchObject({ held: [], suspects: [{ subject: 'staging.md' }] });
});

test('a held merge is not applied once the note that would stay has changed', async () => {
  const shop = tempNamespace(indexed(TWINS));
  const [{ id }] = (await shop.dream(MERGE, { apply: 'structure' })).held;
  shop.write({ 'deploy.md': TWINS['deploy.md'].replace('from the main branch', 'on Tuesdays') });
  expect((await review(opened(shop), { accept: [id] })).problems).toHaveLength(1);
  expect(shop.notes()['shipping.md']).toBe(TWINS['shipping.md']);
});

test('of the repairs that code made, only the accepted one is applied', async () => {
  const shop = tempNamespace({
    ...indexed({ 'deploy-notes.md': 'See [[deploy-note]].\n', 'start.md': 'See [[deploy-nots]].\n' }),
    'lost.md': 'Lost.\n',
  });
  const { held } = await shop.dream({}, { ...OFFLINE, apply: 'none' });
  const before = shop.notes();
  await review(opened(shop), { accept: [held.find(({ note }) => note === 'start.md').id] });
  expect(shop.notes()).toEqual({ ...before, 'start.md': 'See [[deploy-notes]].\n' });
  expect(shop.store.state().held).toHaveLength(held.length - 1);
});

test('an unknown id changes nothing', async () => {
  const { shop, id } = await withHeldUpgrade();
  const before = shop.stateFiles();
  await expect(review(opened(shop), { accept: [id, 'nothing'] })).rejects.toThrow('No change nothing is held');
  expect(shop.stateFiles()).toEqual(before);
});
