import { expect, test } from 'vitest';
import { DAY_MS, newsFor, notesOf, tempFleet, tenantsIn, until, upgrade } from '../support/fleet.ts';
import { API_KEY, httpError, withUsage } from '../support/model-server.ts';

const oneSlot = { batches: false, worker: { concurrency: 1 } };

/** At this price a reply costs 8 cents, and none is thought to cost over 12. */
const price = { input: 0, output: 10 };
const metered = (request) => withUsage(upgrade(request), { output: 8000 });

test("the night's cap holds across workers and restarts, and what it cut off goes first the next night", async () => {
  const config = { ...oneSlot, price, budget: { night: 0.21 } };
  const site = await tempFleet(['b', 'c', 'd'], { answer: metered, config });
  site.sweepOverdue();
  const workers = await Promise.all([site.worker(), site.worker()]);
  await until(() => site.live().length > 0);
  await site.idle();
  await Promise.all(workers.map((worker) => worker.kill('SIGTERM')));
  const restarted = await site.worker();
  const asked = await site.run('enqueue d --wait');
  await restarted.kill('SIGTERM');

  expect(asked).toMatchObject({ code: 1, stderr: expect.stringContaining('budget.night') });
  expect(site.live()).toHaveLength(2);
  expect(site.fleet.allowance.balance(site.fleet.day())).toEqual({ spent: 0.16, held: 0 });

  const served = site.model.requests.flatMap(tenantsIn);
  site.write({ ...notesOf('a'), ...newsFor('a') });
  const tomorrow = `const Today = Date;
    globalThis.Date = class extends Today {
      constructor(...args) { super(...(args.length > 0 ? args : [Date.now()])); }
      static now() { return Today.now() + ${DAY_MS}; }
    };`;
  await site.worker({ nodeArgs: ['--import', `data:text/javascript,${encodeURIComponent(tomorrow)}`] });
  await until(() => site.live().length === 4);
  await site.idle();
  const [firstServed] = tenantsIn(site.model.requests[2]);
  expect([...served, 'a']).not.toContain(firstServed);
  expect(site.live()).toHaveLength(4);
});

test('when only holds are in the way, a dream waits for them and lands the same night', async () => {
  const site = await tempFleet(['a', 'b'], { config: { price, budget: { night: 0.07 } } });
  site.model.batches.holding = true;
  site.sweepOverdue();
  const worker = await site.worker();
  await until(() => worker.logged('Waiting for room').length > 1);
  expect(site.batched()).toHaveLength(1);
  site.model.batches.holding = false;

  await site.corrected('a', 'b');
  expect(site.batched()).toHaveLength(4);
});

test('a 429 backs the whole fleet off, and loses nothing', async () => {
  let isBusy = true;
  const answer = (request) => (isBusy ? httpError(429, { retryAfter: 600 }) : upgrade(request));
  const site = await tempFleet(['a', 'b', 'c'], { answer, config: oneSlot });
  site.sweepOverdue();
  const first = await site.worker();
  await until(() => first.logged('backs off').length > 0);
  await first.kill('SIGTERM');
  const second = await site.worker();

  const { queue } = await site.status();
  expect(queue).toMatchObject({ active: 0, waiting: 3 });
  expect(queue.backOffMs).toBeGreaterThan(0);
  expect(site.live()).toHaveLength(1);

  isBusy = false;
  await site.dreams().removeRateLimitKey();
  await site.corrected('a', 'b', 'c');
  expect(second.logged('backs off')).toEqual([]);
});

test('a refused key stops the fleet with one message, even if Redis is lost, until a restart', async () => {
  const ids = ['a', 'b', 'c', 'd', 'e'];
  const site = await tempFleet(ids, { config: { worker: { concurrency: 2 } } });
  site.sweepOverdue();
  const worker = await site.worker({ env: { ANTHROPIC_API_KEY: `not-${API_KEY}` } });
  await until(() => site.files.stopped());
  await site.redis.call('flushall');
  const asked = await site.run('enqueue e --wait');
  await until(() => worker.logged('Swept').length > 1);
  await until(() => worker.logged('Set the schedule').length > 1);
  const status = await site.status();
  await worker.kill('SIGTERM');

  expect(asked).toMatchObject({ code: 1, stderr: expect.stringContaining('refused the key') });
  expect(status).toMatchObject({ code: 1, attention: [expect.stringContaining('refused the key')] });
  expect(worker.logged('refused the key')).toHaveLength(1);
  expect(site.model.refused.length).toBeLessThanOrEqual(2);

  await site.worker();
  await site.corrected(...ids);
});

test('a model that gives no reply is tried five times, and then reported', async () => {
  const site = await tempFleet(['a'], { answer: () => httpError(404) });
  await site.worker({ env: { MEMDREAM_TIME_SCALE: '0.002' } });

  expect(await site.run('enqueue a --wait')).toMatchObject({ code: 1, stderr: expect.stringContaining('no reply') });
  expect(site.live()).toHaveLength(5);
  expect(await site.status()).toMatchObject({ code: 1, namespaces: { troubles: [{ name: 'a', state: 'failed' }] } });
});

test("one namespace's broken via command does not stop the fleet", async () => {
  const entry = (id) => ({ memory: `./tenants/${id}/memory`, transcripts: [`./tenants/${id}/chats`] });
  const namespaces = { a: { ...entry('a'), via: './no-such-command' }, b: entry('b') };
  const site = await tempFleet(['a', 'b'], { config: { ...oneSlot, namespaces } });
  site.sweepOverdue();
  await site.worker({ env: { MEMDREAM_TIME_SCALE: '0.002' } });
  await site.corrected('b');
  await site.idle();

  expect(await site.status()).toMatchObject({
    attention: [],
    namespaces: { troubles: [{ name: 'a', state: 'failed' }] },
  });
});

test('a key in ./.env is not used', async () => {
  const site = await tempFleet(['a']);
  site.write({ '.env': `ANTHROPIC_API_KEY=${API_KEY}\n` });
  await site.worker({ env: { ANTHROPIC_API_KEY: undefined } });

  expect((await site.run('enqueue a --wait --json')).json()).toMatchObject({ halt: { kind: 'no-model' } });
  expect(site.live()).toEqual([]);
});
