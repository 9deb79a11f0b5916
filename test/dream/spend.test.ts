import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { estimate } from '../../src/actions/estimate.ts';
import { readResultFiles } from '../../src/model/batch-files.ts';
import { DEFAULT_SETTINGS } from '../../src/namespace/settings.ts';
import { tempDir } from '../support/files.ts';
import { human } from '../support/logs.ts';
import { describeRequest, toMessage } from '../support/model-server.ts';
import { indexed, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';
import { chatter, expectAtRest, HUMAN_SAYS, MERGE, metered, roomFor, SHOP, TWINS, UPGRADE, UPGRADED } from './shop.ts';

const UNTIDY = indexed({
  ...TWINS,
  'staging.md': 'Staging runs Postgres 15.\n',
  'tags.md': 'Sign every release tag.\n',
  'tags-copy.md': 'Sign every release tag.\n',
  'start.md': 'Read [[shipping]], [[tags]], [[postgres-handbook]] and [[release-party]].\n',
});
const TIDIER = { ...UPGRADE, ...MERGE, retargets: [{ link: 'postgres-handbook', to: 'staging.md' }] };

function expectTidy(shop) {
  expect(shop.notes()).toMatchObject({
    'staging.md': UPGRADED['staging.md'],
    'deploy.md': `${TWINS['deploy.md']}\n## shipping\n\n${TWINS['shipping.md']}`,
    'start.md': 'Read [[deploy]], [[tags]], [[staging]] and [[release-party]].\n',
  });
  expect(Object.keys(shop.notes())).toEqual(['MEMORY.md', 'deploy.md', 'staging.md', 'start.md', 'tags.md']);
}

describe('nothing is paid for twice', () => {
  test('after corrections, merges and link verdicts, a second dream asks and writes nothing', async () => {
    const shop = tempNamespace(UNTIDY, HUMAN_SAYS);
    const run = await shop.dream(TIDIER);
    expect(run.prompts).toEqual(['screen', 'judge', 'merge', 'relink']);
    expect(shop.store.spending.payments()).toHaveLength(run.spend.requests);
    expectTidy(shop);
    await expectAtRest(shop, TIDIER);
  });

  test('a heading that is missed only once its link is repaired is decided in the same dream', async () => {
    const shop = tempNamespace(indexed({ 'deploy.md': '# Going back\n', 'start.md': 'See [[deploys#Rollback]].\n' }));
    const model = { retargets: [{ link: 'deploy#Rollback', to: 'Going back' }] };
    await shop.dream(model);
    expect(shop.notes()['start.md']).toBe('See [[deploy#Going back]].\n');
    await expectAtRest(shop, model);
  });

  test('a dry run stores only replies and spend, and then applies for free', async () => {
    const shop = tempNamespace(UNTIDY, HUMAN_SAYS);
    const dry = await shop.dream(TIDIER, { dryRun: true });
    expect(shop.notes()).toEqual(UNTIDY);
    expect(Object.keys(shop.stateFiles()).filter((path) => !path.startsWith('replies/'))).toEqual(['spend.jsonl']);
    const run = await shop.dream(TIDIER);
    expect(run).toMatchObject({ prompts: [], changes: dry.changes, spend: { cost: 0, replayed: 4 } });
    expectTidy(shop);
  });

  test('an estimate stores nothing, and is zero once all is read', async () => {
    const shop = tempNamespace(SHOP, HUMAN_SAYS);
    const estimated = () => estimate(opened(shop), { settings: DEFAULT_SETTINGS });
    expect(await estimated()).toMatchObject({ notes: 2, requests: 1 });
    expect(shop.stateFiles()).toEqual({});
    await shop.dream(UPGRADE);
    expect(await estimated()).toMatchObject({ requests: 0, cost: 0, unreadBytes: 0 });
  });

  test('rounds of exported requests change nothing until the last, and end as a live dream does', async () => {
    const shop = tempNamespace(UNTIDY, HUMAN_SAYS);
    const rounds = [];
    let replies = new Map([['unwanted', { tokens: {}, data: {} }]]);
    for (;;) {
      const requests = [];
      const run = await shop.dream(
        {},
        { modelAccess: { kind: 'export', onRequest: (r) => requests.push(r) }, replies },
      );
      expect(run.unusedReplies).toEqual(rounds.length === 0 ? ['unwanted'] : []);
      if (requests.length === 0) break;
      expect(shop.notes()).toEqual(UNTIDY);
      expect(shop.stateFiles()['state.json']).toBeUndefined();
      rounds.push(...requests.map(({ params }) => describeRequest(params).prompt));
      const results = requests.map(({ id, params }) => {
        const message = toMessage(params, scripted(TIDIER)(describeRequest(params)));
        return JSON.stringify({ custom_id: id, result: { type: 'succeeded', message } });
      });
      ({ replies } = await readResultFiles([join(tempDir({ 'results.jsonl': results.join('\n') }), 'results.jsonl')]));
    }
    expect(rounds).toEqual(['screen', 'judge', 'merge', 'relink']);
    expectTidy(shop);
  });

  test('the same input in another place makes the same requests', async () => {
    const [a, b] = await Promise.all([1, 2].map(() => tempNamespace(UNTIDY, HUMAN_SAYS).dream(TIDIER)));
    expect(a.requests).toEqual(b.requests);
  });
});

describe('a cost cap delays work and never drops it', () => {
  test('when it covers two of five windows, the next run starts at the third', async () => {
    const topics = ['ant', 'bee', 'cow', 'doe', 'eel', 'fox', 'gnu', 'hen', 'jay'];
    const shop = tempNamespace(indexed({ 'tags.md': SHOP['tags.md'] }), { long: topics.map(chatter) });
    const first = await shop.dream(metered({}), roomFor(2));
    expect(first).toMatchObject({ prompts: ['screen', 'screen'], complete: false, halt: { kind: 'cost-cap' } });
    expect(first.spend.cost).toBeLessThanOrEqual(roomFor(2).maxCost);
    expect(first.after.unchecked).toBe(1);

    const second = await shop.dream();
    expect(second).toMatchObject({ prompts: Array(3).fill('screen'), complete: true, spend: { replayed: 0 } });
    const heard = [...first.requests, ...second.requests].flatMap(({ text }) => text.match(/\w+ \d(?=: lorem)/g));
    expect(heard.sort()).toEqual(topics.flatMap((topic) => Array.from({ length: 10 }, (_, i) => `${topic} ${i}`)));
  });

  test('a queued suspect is judged before anything new is screened', async () => {
    const shop = tempNamespace(SHOP, HUMAN_SAYS);
    expect(await shop.dream(metered(UPGRADE), roomFor(1))).toMatchObject({ complete: false, after: { queued: 1 } });
    shop.log('later', human('Good morning.', '2026-11-20T12:00:00Z'));
    expect(await shop.dream(metered(UPGRADE), roomFor(1))).toMatchObject({ prompts: ['judge'], complete: false });
    expect(shop.notes()).toEqual(UPGRADED);
    expect(await shop.dream(UPGRADE)).toMatchObject({ prompts: ['screen'], complete: true });
  });
});

test.each([
  ['offline', OFFLINE],
  ['with no model', { modelAccess: { kind: 'none' } }],
])('a dream %s repairs the structure and marks nothing read', async (_, options) => {
  const shop = tempNamespace({ 'staging.md': SHOP['staging.md'] }, HUMAN_SAYS);
  expect(await shop.dream({}, options)).toMatchObject({ after: { unchecked: 1, transcripts: { read: 0 } } });
  expect(shop.notes()['MEMORY.md']).toContain('(staging.md)');
  await expectAtRest(shop, {}, options);
  await shop.dream(UPGRADE);
  expect(shop.notes()['staging.md']).toBe(UPGRADED['staging.md']);
});
