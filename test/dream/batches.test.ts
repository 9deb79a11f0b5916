import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runDream } from '../../src/dream/dream.ts';
import { modelAccessFor } from '../../src/model/access.ts';
import { DEFAULT_SETTINGS } from '../../src/namespace/settings.ts';
import { human } from '../support/logs.ts';
import { modelServer } from '../support/model-server.ts';
import { OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';
import { chatter, HUMAN_SAYS, metered, SHOP, UPGRADE, UPGRADED, WE_UPGRADED } from './shop.ts';

const THREE_WINDOWS = { long: [...['a', 'b', 'c', 'd', 'e'].flatMap(chatter), human(`${WE_UPGRADED}.`)] };
const LIMITS = { day: '2026-11-20', namespace: 5, fleet: 20 };

async function nightly(sessions = HUMAN_SAYS, answer = scripted(UPGRADE), settings = {}) {
  const shop = tempNamespace(SHOP, sessions);
  const server = await modelServer(answer);
  const step = async ({ batch = true, ...options } = {}) =>
    runDream(opened(shop), {
      settings: { ...DEFAULT_SETTINGS, ...settings },
      modelAccess: await modelAccessFor({}, { env: server.env, batch }),
      limits: LIMITS,
      ...options,
    });
  const finish = async () => {
    for (let round = 0; round < 20; round++) {
      const outcome = await step();
      if (outcome.run) return outcome;
    }
    throw new Error('the dream never ended');
  };
  const sent = () => server.batches.created.map((batch) => batch.requests.map(({ prompt }) => prompt));
  const balance = () => shop.store.fleetAllowance.balance(LIMITS.day);
  return { shop, server, batches: server.batches, step, finish, sent, balance };
}

describe('a dream through batches', () => {
  test('takes a batch a stage, pays half, and leaves nothing behind', async () => {
    const { shop, server, batches, finish, sent, balance } = await nightly(HUMAN_SAYS, metered(UPGRADE), {
      price: { input: 0, output: 10 },
    });
    const { run } = await finish();
    expect(sent()).toEqual([['screen'], ['judge']]);
    expect(server.requests).toEqual([]);
    expect(shop.notes()).toEqual(UPGRADED);
    expect(run.spend).toMatchObject({ requests: 2, replayed: 0, cost: expect.closeTo(0.08) });
    expect(balance()).toEqual({ spent: 0.08, held: 0 });
    expect(batches.created.every((batch) => batch.removed)).toBe(true);
    expect(['pending.json', 'pin.json'].filter((name) => existsSync(join(shop.store.dir, name)))).toEqual([]);
  });

  test('changes and resends nothing while it waits, and new bytes wait their turn', async () => {
    const { shop, batches, step, finish, sent, balance } = await nightly();
    batches.holding = true;
    await step();
    shop.log('later', human('Tags no longer need a signature.', '2026-11-25T10:00:00Z'));
    expect((await step()).run).toBeUndefined();
    expect(sent()).toEqual([['screen']]);
    expect(shop.notes()).toEqual(SHOP);
    expect(balance().held).toBeGreaterThan(0);

    batches.holding = false;
    await finish();
    expect(sent()).toEqual([['screen'], ['judge']]);
    await finish();
    expect(batches.created.at(-1).requests[0].text).toContain('no longer need a signature');
  });

  test.each(['errored', 'expired', 'canceled', 'missing'])(
    'sends again only the request that was %s',
    async (resultType) => {
      const { shop, batches, finish, sent } = await nightly(THREE_WINDOWS);
      batches.resultType = (request, batch) =>
        batch === batches.created[0] && request === batch.requests[1] ? resultType : 'succeeded';
      await finish();
      expect(sent().slice(0, 3)).toEqual([['screen', 'screen', 'screen'], ['screen'], ['judge']]);
      expect(batches.created[1].requests[0].id).toBe(batches.created[0].requests[1].id);
      expect(shop.notes()).toEqual(UPGRADED);
    },
  );

  test('gives up after three batches with no reply, and marks nothing read', async () => {
    const { shop, batches, finish, sent, balance } = await nightly();
    batches.resultType = () => 'errored';
    expect(await finish()).toMatchObject({
      workLeft: true,
      halt: { message: expect.stringMatching(/brought no reply.*internal error/) },
    });
    expect(sent()).toHaveLength(3);
    expect(shop.store.state().cursors).toEqual({});
    expect(balance()).toEqual({ spent: 0, held: 0 });
  });

  test('finds a batch whose receipt was lost, and does not send it again', async () => {
    const { shop, batches, step, finish, sent } = await nightly();
    batches.onCreate = () => ({ status: 500, lost: true });
    expect((await step()).halt.kind).toBe('unavailable');
    batches.onCreate = () => undefined;
    batches.holding = true;
    await step();
    batches.holding = false;
    await finish();
    expect(sent()).toEqual([['screen'], ['judge']]);
    expect(shop.notes()).toEqual(UPGRADED);
  });

  test.each([
    [500, 'unavailable'],
    [429, 'busy'],
    [401, 'refused'],
  ])('sends again a batch that a %i kept from existing', async (status, kind) => {
    const { batches, step, finish, sent, balance } = await nightly();
    batches.onCreate = () => ({ status });
    expect((await step()).halt.kind).toBe(kind);
    batches.onCreate = () => undefined;
    await finish();
    expect(sent()).toEqual([['screen'], ['judge']]);
    expect(balance().held).toBe(0);
  });

  test('keeps to the cap of the dream over all of its batches', async () => {
    const { finish, sent } = await nightly(THREE_WINDOWS, metered(UPGRADE), {
      price: { input: 0, output: 10 },
      maxCost: 0.11,
    });
    const { run, halt } = await finish();
    expect(sent()).toEqual([['screen'], ['screen']]);
    expect(halt.kind).toBe('cost-cap');
    expect(run.spend.cost).toBeCloseTo(0.08);
  });

  test('counts the batches whose requests it no longer makes, as after an upgrade, and asks again', async () => {
    const price = { input: 0, output: 10 };
    const { shop, batches, step, finish, sent, balance } = await nightly(HUMAN_SAYS, metered(UPGRADE), { price });
    // Another effort changes every request's id, as another release's prompts do.
    const earlier = { settings: { ...DEFAULT_SETTINGS, price, effort: 'low' } };
    await step(earlier);
    await step(earlier);
    expect(balance().held).toBeGreaterThan(0);
    const { run } = await finish();
    expect(sent()).toEqual([['screen'], ['judge'], ['screen'], ['judge']]);
    expect(run).toMatchObject({ complete: true, spend: { requests: 4, cost: expect.closeTo(0.16) } });
    expect(balance()).toEqual({ spent: 0.16, held: 0 });
    expect(batches.created.every((batch) => batch.removed)).toBe(true);
    expect(shop.notes()).toEqual(UPGRADED);
  });

  test('pins again when another run has moved the state on', async () => {
    const { shop, batches, step, finish } = await nightly();
    batches.holding = true;
    await step();
    shop.write({ 'ports.md': 'The API listens on 8080.\n' });
    await shop.dream({}, OFFLINE);
    batches.holding = false;
    await finish();
    expect(Object.keys(shop.store.state().ledger)).toContain('ports.md');
    expect(shop.notes()['staging.md']).toBe(UPGRADED['staging.md']);
  });
});

test('a live dream cancels the batch, keeps its finished replies and asks for the rest', async () => {
  const { shop, server, batches, step, balance } = await nightly(THREE_WINDOWS);
  batches.holding = true;
  batches.resultType = (request, batch) => (request === batch.requests[0] ? 'succeeded' : 'canceled');
  await step();
  const { run } = await step({ batch: false });
  expect(batches.created[0].cancelled).toBe(true);
  expect(server.requests.map(({ prompt }) => prompt)).toEqual(['screen', 'screen', 'judge']);
  expect(run.spend.requests).toBe(4);
  expect(shop.notes()).toEqual(UPGRADED);
  expect(balance()).toEqual({ spent: expect.closeTo(run.spend.cost), held: 0 });
});

describe('the shared caps', () => {
  const PRICE = { price: { input: 0, output: 10 } };

  test.each([
    ['namespace', 'budget.day'],
    ['fleet', 'budget.night'],
  ])('of the %s hold over dreams, and open again the next day', async (cap, setting) => {
    const { server, step } = await nightly(THREE_WINDOWS, metered(UPGRADE), PRICE);
    const limits = { ...LIMITS, [cap]: 0.21 };
    const first = await step({ batch: false, limits });
    await step({ batch: false, limits });
    expect(first.halt.message).toContain(setting);
    expect(server.requests).toHaveLength(2);
    await step({ batch: false, limits: { ...limits, day: '2026-11-21' } });
    expect(server.requests).toHaveLength(4);
  });

  test('say when only holds are in the way', async () => {
    const { shop, step } = await nightly();
    await shop.dream({}, OFFLINE);
    await shop.store.fleetAllowance.reserve(LIMITS.day, 19.99, 20);
    expect((await step()).halt).toMatchObject({
      kind: 'cost-cap',
      retryAfterMs: expect.any(Number),
      needs: expect.any(Number),
    });
  });
});
