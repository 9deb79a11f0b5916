import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { historyOf } from '../../src/actions/history.ts';
import { review } from '../../src/actions/review.ts';
import { AGENT_SAYS, HUMAN_SAYS, MERGE, SHOP, TWINS, UPGRADE, WE_UPGRADED } from '../dream/shop.ts';
import { agent, human } from '../support/logs.ts';
import { indexed, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { day, read, reportOn, statusOf, wrote } from './assess.ts';

const CLAIM = 'Staging runs Postgres 15';
const CONFIRM = { confirmations: [{ note: 'staging.md', quote: CLAIM }] };
const rename = (shop, from, to) => renameSync(join(shop.memory, from), join(shop.memory, to));
const history = async (shop, name) => historyOf(await reportOn(shop), shop.store, name);

test.each([
  ['a read', read('staging.md', day(0), CLAIM), 1],
  ['a recall', human(`<system-reminder>${CLAIM}</system-reminder>`), 0],
  ['the agent repeating it', agent(CLAIM), 0],
])('%s does not verify a note, whatever the model says', async (_, record, reads) => {
  const shop = tempNamespace(SHOP, { one: [human('What does staging run?'), record] });
  await shop.dream(CONFIRM);
  expect(await statusOf(shop, 'staging.md')).toMatchObject({ status: 'unverified', lastVerified: null, reads });
});

test('a link repair leaves a note as stale as it was', async () => {
  const notes = indexed({ 'staging.md': `${CLAIM}. See [[deploy-note]].\n` });
  const shop = tempNamespace(notes, { one: [human(CLAIM)] });
  await shop.dream(CONFIRM);
  const before = await statusOf(shop, 'staging.md', 100);
  shop.write({ 'deploy-notes.md': 'Deploy from main.\n' });
  await shop.dream({}, OFFLINE);
  expect(shop.notes()['staging.md']).toContain('[[deploy-notes]]');
  expect(before).toMatchObject({ status: 'stale', lastVerified: day(0) });
  expect(await statusOf(shop, 'staging.md', 100)).toEqual({ ...before, description: expect.any(String) });
});

test('a hand edit makes a note unverified, and keeps its reads', async () => {
  const shop = tempNamespace(SHOP, { one: [human(CLAIM), read('staging.md')] });
  await shop.dream(CONFIRM);
  expect(await statusOf(shop, 'staging.md')).toMatchObject({ status: 'fresh', verifiedBy: { line: 1, text: CLAIM } });
  shop.append('staging.md', 'It is reset on Sundays.\n');
  expect(await statusOf(shop, 'staging.md')).toMatchObject({ status: 'unverified', verifiedBy: null, reads: 1 });
});

test('a read counts once: before a dream, after it, and after all is read anew', async () => {
  const shop = tempNamespace(SHOP, { one: [human('Hello'), read('tags.md', day(0)), read('MEMORY.md', day(0))] });
  for (const options of [OFFLINE, {}, { full: true }, OFFLINE]) {
    expect(await statusOf(shop, 'tags.md')).toMatchObject({ reads: 1, lastRead: day(0) });
    expect((await reportOn(shop)).index.reads).toBe(1);
    await shop.dream({}, options);
  }
});

test('history follows a rename', async () => {
  const shop = tempNamespace(SHOP, { one: [read('staging.md'), human(WE_UPGRADED)] });
  await shop.dream(UPGRADE);
  rename(shop, 'staging.md', 'databases.md');
  expect(await history(shop, 'Staging')).toMatchObject({
    path: 'databases.md',
    formerly: ['staging.md'],
    status: { status: 'fresh', reads: 1, contradictions: 1 },
    changes: [{ id: '1.1', evidence: [{ text: WE_UPGRADED }] }],
  });
});

test('a contradicted note stays so under a new name', async () => {
  const shop = tempNamespace(SHOP, AGENT_SAYS);
  await shop.dream(UPGRADE);
  rename(shop, 'staging.md', 'databases.md');
  expect(await statusOf(shop, 'databases.md')).toMatchObject({ status: 'contradicted' });
});

test('history follows a merge', async () => {
  const shop = tempNamespace(indexed(TWINS), { one: [human('Hello'), read('deploy.md'), read('shipping.md')] });
  await shop.dream(MERGE);
  expect(await history(shop, 'shipping.md')).toMatchObject({
    path: 'deploy.md',
    formerly: ['shipping.md'],
    status: { reads: 2 },
    changes: [{ rule: 'duplicate' }],
  });
});

test('a name that fits two notes, or none, is refused', async () => {
  const shop = tempNamespace({ 'eu/vpn.md': 'A.\n', 'us/vpn.md': 'B.\n' });
  await expect(history(shop, 'vpn')).rejects.toThrow('vpn could be eu/vpn.md or us/vpn.md');
  await expect(history(shop, 'dns')).rejects.toThrow('There is no note dns');
  expect((await history(shop, './memory/us/vpn.md')).path).toBe('us/vpn.md');
});

test('an undone correction neither verifies nor counts, until it is brought back', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  await shop.dream(UPGRADE);
  await shop.undo();
  expect(await statusOf(shop, 'staging.md')).toMatchObject({ status: 'unverified' });
  expect((await reportOn(shop)).corrected).toEqual([]);
  await shop.undo('2');
  expect((await reportOn(shop)).corrected).toMatchObject([{ id: '1.1' }]);
});

test('each session that read a note while it was wrong is misled once', async () => {
  const shop = tempNamespace(SHOP, {
    early: [wrote('staging.md', SHOP['staging.md'], day(-9)), read('staging.md', day(-5))],
    ...AGENT_SAYS,
    late: [human('Go on', day(2)), read('staging.md'), read('staging.md')],
  });
  const [{ id }] = (await shop.dream(UPGRADE)).held;
  shop.log('later', read('staging.md', day(3)));
  expect(await reportOn(shop, 4)).toMatchObject({
    held: [{ misled: [{ session: 'late' }, { session: 'later' }] }],
    summary: { misled: 2 },
  });
  await review(opened(shop), { accept: [id] });
  shop.log('after', read('staging.md', new Date(Date.now() + 60_000).toISOString()));
  expect((await reportOn(shop, 4)).corrected).toMatchObject([{ misled: [{ session: 'late' }, { session: 'later' }] }]);
});
