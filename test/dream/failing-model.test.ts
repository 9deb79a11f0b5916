import { expect, test } from 'vitest';
import { human } from '../support/logs.ts';
import { httpError, rawText, stopsWith } from '../support/model-server.ts';
import { indexed, tempNamespace } from '../support/namespace.ts';
import { scripted, turnsIn } from '../support/scripted-model.ts';
import { except, expectAtRest, HUMAN_SAYS, MERGE, metered, roomFor, SHOP, TWINS, UPGRADE, UPGRADED } from './shop.ts';

const cutOff = () => stopsWith('max_tokens');
const FOUR_TURNS = { chat: [human('One.'), human('Two.'), human('Three.'), ...HUMAN_SAYS.upgrade] };

test('a window whose reply is cut off is split', async () => {
  const shop = tempNamespace(SHOP, FOUR_TURNS);
  const screen = (request) => (turnsIn(request.text).length > 2 ? cutOff() : scripted(UPGRADE)(request));
  expect(await shop.dream(except('screen', screen))).toMatchObject({ complete: true, problems: [] });
  expect(shop.notes()).toEqual(UPGRADED);
});

test('what still fails is a gap, which every run reports until full closes it', async () => {
  const shop = tempNamespace(SHOP, FOUR_TURNS);
  const screen = (request) => (request.text.includes('upgraded') ? cutOff() : scripted()(request));
  const gap = { complete: false, problems: [{ rule: 'gap', line: 4, message: expect.stringContaining('--full') }] };
  expect(await shop.dream(except('screen', screen))).toMatchObject(gap);
  expect(await shop.dream(UPGRADE)).toMatchObject({ ...gap, id: null, prompts: [] });
  expect(await shop.dream(UPGRADE, { full: true })).toMatchObject({ complete: true, problems: [] });
  expect(shop.notes()).toEqual(UPGRADED);
});

test('a suspect outlasts a failing judge, and its transcript', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  const run = await shop.dream(except('judge', () => rawText('not JSON')));
  expect(run).toMatchObject({ complete: false, problems: [{ rule: 'judge-failed' }], after: { queued: 1 } });
  shop.log('upgrade', human('Hello.', '2026-11-20T12:00:00Z'));
  await shop.dream(UPGRADE);
  expect(shop.notes()).toEqual(UPGRADED);
});

test('after three failures of the judge the note is in doubt, and nothing more is asked', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  const model = except('judge', cutOff);
  for (const _ of [1, 2]) expect(await shop.dream(model)).toMatchObject({ doubts: [], after: { queued: 1 } });
  expect(await shop.dream(model)).toMatchObject({ doubts: [{ note: 'staging.md' }], after: { queued: 0 } });
  await expectAtRest(shop, model);
});

test('one failure counts once, however many capped dreams replay it', async () => {
  const shop = tempNamespace({ ...SHOP, 'lunch.md': 'Lunch is at noon.\n' }, HUMAN_SAYS);
  await shop.dream(metered(except('judge', cutOff)), roomFor(2));
  for (const _ of [1, 2, 3]) expect(await shop.dream({}, { maxCost: 0 })).toMatchObject({ after: { queued: 1 } });
  for (const _ of [1, 2]) await shop.dream(UPGRADE);
  expect(shop.notes()['staging.md']).toBe(UPGRADED['staging.md']);
});

test.each(['nominate', 'merge'])('a failed %s request is reported, and asked again by the next run', async (prompt) => {
  const shop = tempNamespace(indexed(TWINS));
  const run = await shop.dream(except(prompt, cutOff, MERGE));
  expect(run).toMatchObject({ complete: false, problems: [{ rule: 'merge-failed' }] });
  expect(await shop.dream(MERGE)).toMatchObject({ complete: true, changes: [{ rule: 'duplicate' }] });
});

test('a failed link request costs the index no entry', async () => {
  const before = { ...SHOP, 'MEMORY.md': `${SHOP['MEMORY.md']}- [Postgres on staging](database.md)\n` };
  const shop = tempNamespace(before);
  const run = await shop.dream(except('relink', cutOff));
  expect(run).toMatchObject({ complete: false, problems: [{ rule: 'relink-failed' }] });
  expect(shop.notes()).toEqual(before);
  expect(await shop.dream()).toMatchObject({ complete: true, prompts: ['relink'] });
});

test('a refused key is met once; the structure is repaired and nothing is marked read', async () => {
  const shop = tempNamespace({ 'staging.md': SHOP['staging.md'], 'tags.md': SHOP['tags.md'] }, HUMAN_SAYS);
  const run = await shop.dream(() => httpError(401));
  expect(run).toMatchObject({ prompts: ['screen'], halt: { kind: 'refused' }, after: { transcripts: { read: 0 } } });
  expect(run.complete).toBe(false);
  expect(shop.notes()['MEMORY.md']).toContain('(tags.md)');
});
