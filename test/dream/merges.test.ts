import { expect, test } from 'vitest';
import { indexed, OFFLINE, tempNamespace } from '../support/namespace.ts';
import { expectAtRest } from './shop.ts';

test('two facts that differ by a number both survive a model that calls them duplicates', async () => {
  const before = indexed({ 'first.md': 'Invoice 7781 is disputed.\n', 'second.md': 'Invoice 7782 is disputed.\n' });
  const shop = tempNamespace(before);
  const run = await shop.dream({ duplicates: [{ notes: ['first.md', 'second.md'] }] });
  expect(run.prompts).toContain('merge');
  expect(shop.notes()).toEqual(before);
});

test('of two identical notes one remains, with every inbound link', async () => {
  const text = 'Sign every release tag.\n';
  const shop = tempNamespace(
    indexed({ 'tags.md': text, 'tags-copy.md': text, 'start.md': '[[tags]], [a](tags-copy.md)\n' }),
  );
  await shop.dream({}, OFFLINE);
  expect(shop.notes()).toEqual(indexed({ 'tags.md': text, 'start.md': '[[tags]], [a](tags.md)\n' }));
});

test('notes with one body and different subjects stay, offline and with a model that calls them duplicates', async () => {
  const before = indexed({ 'alice.md': 'Severe peanut allergy\n', 'robert.md': 'Severe peanut allergy\n' });
  const shop = tempNamespace(before);
  await shop.dream({}, OFFLINE);
  const model = { duplicates: [{ notes: ['alice.md', 'robert.md'] }] };
  const { held } = await shop.dream(model, { apply: 'implied' });
  expect(held).toMatchObject([{ reason: expect.stringContaining('may be about something else') }]);
  expect(shop.notes()).toEqual(before);
  await expectAtRest(shop, model);
});

test('links are decided for the notes that stay when a merge is held for removing too much', async () => {
  const text = 'Deploys go out from the main branch, once the release manager has approved them.\n';
  const notes = { 'a.md': 'Ash.\n', 'b.md': 'Birch.\n', 'c.md': 'Cedar.\n', 'start.md': 'See [[deploys#Rollback]].\n' };
  const shop = tempNamespace(indexed({ ...notes, 'deploy.md': text, 'deploy-copy.md': `${text}\n# Rollback\n` }));
  const model = { duplicates: [{ notes: ['deploy.md', 'deploy-copy.md'] }] };
  expect((await shop.dream(model)).held).toMatchObject([{ reason: expect.stringContaining('quarter') }]);
  await expectAtRest(shop, model);
});
