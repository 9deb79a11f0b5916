import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Inbox } from '../../src/store/inbox.ts';
import { readFiles } from '../support/files.ts';
import { gated, tempFleet, until, upgrade } from '../support/fleet.ts';
import { stall } from '../support/model-server.ts';

/** The first request to the judge never gets its reply. */
function judgeStallsOnce() {
  let stalls = 1;
  return { answer: (request) => (request.prompt === 'judge' && stalls-- > 0 ? stall() : upgrade(request)) };
}

/** Arguments for `node` that kill the worker at the first write to a file whose path matches. */
function killedAt(path) {
  const faults = readFileSync(new URL('../support/faults.ts', import.meta.url), 'utf8');
  const hook = `beforeWrites((_, args) => args.some((arg) => ${path}.test(arg)) && process.kill(process.pid, 'SIGKILL'));`;
  return ['--import', `data:text/javascript,${encodeURIComponent(faults + hook)}`];
}

async function expectCorrectedOnce(site) {
  await site.corrected('a');
  await site.idle();
  expect(site.note('a')).toBe('Staging runs Postgres 17. It is called canary-a.\n');
  expect([...site.store('a').runs()].flatMap((run) => run.changes)).toHaveLength(1);
}

test('killed during a request: only that request is sent again, and whoever waits gets the result', async () => {
  const site = await tempFleet(['a'], judgeStallsOnce());
  const first = await site.worker();
  const waiting = site.launch('enqueue a --wait');
  await until(() => site.live().includes('judge'));
  await first.kill();
  await site.worker();

  await expectCorrectedOnce(site);
  expect(site.live()).toEqual(['screen', 'judge', 'judge']);
  expect((await waiting.done).code).toBe(0);
});

test('killed while waiting for a batch: the batch is not submitted again', async () => {
  const site = await tempFleet(['a']);
  site.model.batches.holding = true;
  site.sweepOverdue();
  const first = await site.worker();
  await until(() => first.logged('Waiting for a batch').length > 0);
  await first.kill();
  site.model.batches.holding = false;
  await site.worker();

  await expectCorrectedOnce(site);
  expect(site.batched().map(({ prompt }) => prompt)).toEqual(['screen', 'judge']);
});

test('killed before it learns the id of a batch: the batch is found, not submitted again', async () => {
  const site = await tempFleet(['a']);
  site.sweepOverdue();
  const first = site.launch('worker');
  site.model.batches.onCreate = () => first.kill().then(() => undefined);
  await first.done;
  await site.worker();

  await expectCorrectedOnce(site);
  expect(site.batched().map(({ prompt }) => prompt)).toEqual(['screen', 'judge']);
});

test.each([
  ['before the note is replaced', /memory\/staging\.md$/],
  ['between the note and the state', /\/state\.json$/],
])('killed in a commit, %s: it lands once, and nothing is paid again', async (_, path) => {
  const site = await tempFleet(['a']);
  await site.run('enqueue a');
  expect((await site.run('worker', { nodeArgs: killedAt(path) })).signal).toBe('SIGKILL');
  await site.worker();

  await expectCorrectedOnce(site);
  expect(site.live()).toEqual(['screen', 'judge']);
  expect(Object.keys(readFiles(site.store('a').memory))).toEqual(['MEMORY.md', 'staging.md']);
});

test('a namespace that has taken five workers down is failed with the reason', async () => {
  const site = await tempFleet(['a']);
  await site.run('enqueue a');
  const queue = site.dreams();
  const [job] = await queue.getWaiting();
  // BullMQ's count of the times that a job's worker vanished.
  await site.redis.call('hset', queue.toKey(job.id), 'stc', 5);
  await site.worker();
  await site.idle();

  const troubles = [{ name: 'a', state: 'failed', reason: expect.stringContaining('died or froze 5 times') }];
  expect(await site.status()).toMatchObject({ code: 1, namespaces: { troubles } });
  expect(site.live()).toEqual([]);
});

test('SIGTERM lets a running dream finish', async () => {
  const gate = gated();
  const site = await tempFleet(['a'], gate);
  const worker = await site.worker({ env: { MEMDREAM_TIME_SCALE: '1' } });
  await site.run('enqueue a');
  await until(() => site.live().length === 1);
  expect((await site.run('status --alive')).code).toBe(0);
  const done = worker.kill('SIGTERM');
  await until(() => worker.logged('Stopping').length > 0);
  gate.open();

  expect((await done).code).toBe(0);
  await expectCorrectedOnce(site);
  expect((await site.run('status --alive')).code).toBe(1);
});

test('SIGTERM hands back a dream that takes too long', async () => {
  const site = await tempFleet(['a'], judgeStallsOnce());
  const worker = await site.worker();
  await site.run('enqueue a');
  await until(() => site.live().includes('judge'));

  expect((await worker.kill('SIGTERM')).code).toBe(0);
  expect(await site.dreams().getActiveCount()).toBe(0);
  expect(new Inbox(site.store('a').dir).tickets()).toHaveLength(1);
  await site.worker();
  await expectCorrectedOnce(site);
  expect(site.live()).toEqual(['screen', 'judge', 'judge']);
});
