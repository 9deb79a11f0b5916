import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { forget } from '../../src/actions/forget.ts';
import { AlreadyDone } from '../../src/actions/refusals.ts';
import { expectAtRest, MERGE, TWINS, UPGRADE } from '../dream/shop.ts';
import { agent, human } from '../support/logs.ts';
import { indexed, OFFLINE, opened } from '../support/namespace.ts';
import { dreamed, NOTES, STAGING, withHeld } from './deciding.ts';

const QUOTE = 'Remember that invoices are rounded half up';
const LESSON = { lessons: [{ quote: QUOTE, note: 'invoices.md', text: 'Invoices are rounded half up.', asked: true }] };
const HELD = {
  'a correction': [() => withHeld(), UPGRADE],
  'a lesson': [() => dreamed(NOTES, { chat: [human(`${QUOTE}.`)] }, LESSON, { apply: 'structure' }), LESSON],
  'a merge': [() => dreamed(indexed(TWINS), {}, MERGE, { apply: 'structure' }), MERGE],
  'a link repair': [() => dreamed({ ...NOTES, 'tags.md': 'See [[stagin]].\n' }, {}, {}, { apply: 'none' }), {}],
};

describe.each(Object.entries(HELD))('%s', (_, [holding, model]) => {
  test.each(['accept', 'reject'])('waits again after "%s" is undone, and only a review applies it', async (verdict) => {
    const [shop, twin] = [await holding(), await holding()];
    const before = shop.notes();
    await shop.decide({ [verdict]: [shop.id] });
    expect((await shop.undo()).heldAgain).toMatchObject([{ id: shop.id }]);
    await shop.dream(model, { apply: 'implied', full: true });
    await expectAtRest(shop, model, { apply: 'implied' });
    expect(shop.notes()).toEqual(before);
    expect(await shop.queue()).toMatchObject([{ id: shop.id }]);

    for (const each of [shop, twin]) await each.decide({ accept: [each.id] });
    expect(Object.keys(shop.notes())).toEqual(Object.keys(twin.notes()));
    expect(shop.notes()).toMatchObject({ 'MEMORY.md': twin.notes()['MEMORY.md'] });
    expect(shop.notes()).not.toEqual(before);
    expect(shop.store.state()).not.toHaveProperty('reopened');
  });
});

test('a rejection is taken back after its note was renamed, and counts against the note again', async () => {
  const shop = await withHeld();
  await shop.decide({ reject: [shop.id] });
  renameSync(join(shop.memory, 'staging.md'), join(shop.memory, 'db.md'));
  await shop.undo(shop.id);
  expect(await shop.status('db.md')).toMatchObject({ status: 'contradicted', contradictions: 1 });
  await shop.decide({ accept: [shop.id] });
  expect(shop.notes()['db.md']).toContain('Postgres 17');
});

test('an acceptance is not brought back on top of a second one', async () => {
  const lessons = [{ ...LESSON.lessons[0], note: 'tags.md' }];
  const shop = await dreamed(NOTES, { chat: [human(`${QUOTE}.`)] }, { lessons }, { apply: 'structure' });
  await shop.decide({ accept: [shop.id] });
  await shop.undo();
  await shop.decide({ accept: [shop.id] });
  expect((await shop.undo('3')).problems).toMatchObject([{ rule: 'not-undone' }]);
  expect(shop.notes()['tags.md'].match(/rounded half up/g)).toHaveLength(1);
});

test('a forgotten note does not come back with a rejection', async () => {
  const shop = await withHeld();
  await shop.decide({ reject: [shop.id] });
  await forget(opened(shop), 'staging.md');
  expect(JSON.stringify(shop.stateFiles())).not.toMatch(/Postgres|upgraded staging/);
  await expect(shop.undo(shop.id)).rejects.toThrow('No review has decided');
});

test.each([
  ['accept', 'reject'],
  ['reject', 'accept'],
])('a second "%s" is already done, but "%s" is a failure', async (verdict, opposite) => {
  const shop = await withHeld();
  const failure = (promise) => promise.catch((error) => error);
  await shop.decide({ [verdict]: [shop.id] });
  const again = await failure(shop.decide({ [verdict]: [shop.id] }));
  expect([again instanceof AlreadyDone, again.run]).toEqual([true, 2]);
  expect(await failure(shop.decide({ [opposite]: [shop.id] }))).not.toBeInstanceOf(AlreadyDone);
  await shop.undo('2');
  expect(await failure(shop.undo('2'))).toBeInstanceOf(AlreadyDone);
});

test('an acceptance that could not be applied is not done', async () => {
  const shop = await withHeld();
  shop.write({ 'staging.md': 'Staging is gone.\n' });
  await shop.decide({ accept: [shop.id] });
  await expect(shop.decide({ accept: [shop.id] })).rejects.not.toBeInstanceOf(AlreadyDone);
});

test.each(['Postgres 17', 'MySQL 8', 'Postgres 17 now. Once, Staging runs Postgres 15'])(
  'a note that was corrected by hand to "%s" is no longer contradicted',
  async (words) => {
    const shop = await withHeld();
    shop.write({ 'staging.md': STAGING.replace('Postgres 15', words) });
    expect([await shop.queue(), (await shop.status()).status]).toEqual([[], 'unverified']);
  },
);

test('a change that still fits is shown against the present text', async () => {
  const shop = await withHeld();
  shop.write({
    'staging.md': STAGING.replace('Staging runs', 'It is new.\nStaging runs').replace('Sundays', 'Mondays'),
  });
  const [{ change }] = await shop.queue();
  expect(change.line).toBe(5);
  expect(change.diffs[0].hunks[0].lines).toEqual([
    ' It is new.',
    '-Staging runs Postgres 15.',
    '+Staging runs Postgres 17.',
    ' It is reset on Mondays.',
  ]);
});

test('of two repairs in one line, the second is shown with the first applied', async () => {
  const shop = await dreamed({ ...NOTES, 'tags.md': 'See [[stagin]] and [[stagging]].\n' }, {}, {}, { apply: 'none' });
  await shop.decide({ accept: [shop.id] });
  const [{ change }] = await shop.queue();
  expect(change.diffs[0].hunks[0].lines.at(-1)).toBe('+See [[staging]] and [[staging]].');
  shop.write({ 'tags.md': 'See [[staging]].\n' });
  expect(await shop.queue()).toEqual([]);
});

test.each([
  ['Staging runs Postgres 17.', 'unverified'],
  ['Staging runs MySQL 8.', 'unverified'],
  ['The database there is Postgres 15.', 'doubtful'],
])('after an edit by hand to "%s", a dream with no model leaves the note %s', async (line, status) => {
  const shop = await withHeld();
  shop.write({ 'staging.md': STAGING.replace('Staging runs Postgres 15.', line) });
  await shop.dream({}, OFFLINE);
  expect((await shop.status()).status).toBe(status);
  expect((await shop.dream({})).prompts).toContain('judge');
  expect(shop.store.state().suspects).toEqual([]);
});

test('a change whose new words are a part of the old ones is not taken for done when its line is edited', async () => {
  const edits = [{ old: 'not reset', new: 'reset' }];
  const notes = { ...NOTES, 'staging.md': 'Staging is not reset on Sundays. It has one disk.\n' };
  const script = { corrections: [{ note: 'staging.md', quote: 'Staging is now reset on Sundays', edits }] };
  const shop = await dreamed(notes, { one: [agent('Staging is now reset on Sundays.')] }, script);
  shop.write({ 'staging.md': notes['staging.md'].replace('one disk', 'two disks') });
  expect((await shop.status()).status).toBe('contradicted');
});

test('an accepted repair that another one makes needless is no failure', async () => {
  const notes = { ...NOTES, 'MEMORY.md': '- [Staging](stagin.md)\n- [Tags](tags.md)\n' };
  const shop = await dreamed(notes, {}, {}, { apply: 'none' });
  const accept = (await shop.queue()).map(({ id }) => id);
  expect(accept).toHaveLength(2);
  expect(await shop.decide({ accept })).toMatchObject({ changes: [{ rule: 'broken-link' }], problems: [] });
  expect(await shop.queue()).toEqual([]);
});
