import { expect, test } from 'vitest';
import { gated, newsFor, notesOf, tempFleet, until } from '../support/fleet.ts';

test('emptied, and two nights pass: it is reported overdue, the schedule returns, and one catch-up runs', async () => {
  const site = await tempFleet(['a']);
  const first = await site.worker();
  await until(() => first.logged('Set the schedule').length > 0);
  await first.kill('SIGTERM');
  expect(first.logged('Swept')).toEqual([]);
  await site.redis.call('flushall');
  site.sweepOverdue(2);

  const before = await site.status();
  expect(before.code).toBe(1);
  expect(before.attention.join('\n')).toMatch(/No worker.*\n.*sweep is overdue.*\n.*lacks.*schedule/);

  const workers = await Promise.all([site.worker(), site.worker()]);
  await site.corrected('a');
  await site.idle();
  expect(await site.status()).toMatchObject({ code: 0, workers: 2, lastSweep: { enqueued: 1 } });
  expect(workers.flatMap((worker) => worker.logged('Swept'))).toHaveLength(1);
});

test.each([
  ['emptied', (redis) => redis.call('flushall')],
  ['restarted', (redis) => redis.stop().then(redis.start)],
])('%s under a running worker: the pending batch is collected, not sent again', async (_, lose) => {
  const site = await tempFleet(['a']);
  site.model.batches.holding = true;
  site.sweepOverdue();
  const worker = await site.worker();
  await until(() => worker.logged('Waiting for a batch').length > 0);
  await lose(site.redis);
  await until(() => worker.logged('Set the schedule').length === 2);
  site.model.batches.holding = false;

  await site.corrected('a');
  await site.idle();
  expect(site.batched().map(({ prompt }) => prompt)).toEqual(['screen', 'judge']);
  expect(await site.status()).toMatchObject({ code: 0 });
});

test('emptied in the middle of a dream: the dream lands once, and no bug is reported', async () => {
  const gate = gated();
  const site = await tempFleet(['a'], gate);
  site.sweepOverdue();
  const worker = await site.worker();
  await until(() => site.batched().length === 1 && worker.logged('Waiting for a batch').length > 0);
  const queue = site.dreams();
  await until(async () => (await queue.getActiveCount()) === 1);
  await site.redis.call('flushall');
  await until(() => worker.logged('Waiting for another dream').length > 0);
  gate.open();

  await site.corrected('a');
  await site.idle();
  expect(site.batched().map(({ prompt }) => prompt)).toEqual(['screen', 'judge']);
  expect(worker.logged('bug')).toEqual([]);
});

test('a request outlives Redis, with its --full', async () => {
  const site = await tempFleet(['a']);
  await site.run('run a');
  await site.run('enqueue a --full');
  await site.redis.call('flushall');
  site.write({ ...notesOf('b'), ...newsFor('b') });
  const worker = await site.worker();

  await until(() => worker.logged('Dreamed').length > 0);
  await site.idle();
  expect(site.live().slice(0, 3)).toEqual(['screen', 'judge', 'screen']);
  expect(site.note('b')).toContain('Postgres 15');
});

test('SIGTERM ends an idle worker whose Redis is down, cleanly and with only JSON logs', async () => {
  const site = await tempFleet(['a']);
  const worker = await site.worker();
  await site.redis.stop();
  await until(() => worker.logged('Lost the connection').length > 0);

  expect(await worker.kill('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
  expect(worker.logged('Lost the connection')).toHaveLength(1);
  expect(worker.logged('Stopped')).toHaveLength(1);
});
