import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { enqueue } from '../../src/queue/enqueue.ts';
import { gated, tempFleet, tenantsIn, until } from '../support/fleet.ts';

const ask = (site, id, options = {}) => enqueue(site.fleet, id, { redisUrl: site.redis.url, ...options });

test('--wait shows progress and the result; the same input again asks nothing', async () => {
  const gate = gated();
  const site = await tempFleet(['a'], gate);
  const commands = await site.redis.watch();
  await site.worker();
  const waiting = site.launch('enqueue a --wait');
  await until(() => waiting.output.stderr.includes('Reading notes and transcripts'));
  gate.open();

  const { code, stdout } = await waiting.done;
  expect(code).toBe(0);
  expect(stdout).toContain('Run 1 made 1 change');
  expect(stdout).toContain('Postgres 17');
  expect((await site.run('enqueue a --wait --json')).json()).toMatchObject({ run: { id: null, changes: [] } });
  expect(site.live()).toEqual(['screen', 'judge']);
  expect(commands.join('\n')).not.toMatch(/canary|Postgres/);
});

test('requests during a run collapse into one follow-up, which keeps --full', async () => {
  const gate = gated();
  const site = await tempFleet(['a'], gate);
  const workers = await Promise.all([site.worker(), site.worker()]);
  await ask(site, 'a');
  await until(() => site.live().length === 1);
  await ask(site, 'a', { full: true });
  await ask(site, 'a');
  gate.open();
  await site.idle();

  const dreamed = () => workers.flatMap((worker) => worker.logged('Dreamed'));
  await until(() => dreamed().length >= 2);
  expect(dreamed()).toHaveLength(2);
  expect(site.live().slice(0, 3)).toEqual(['screen', 'judge', 'screen']);
});

test('it goes ahead of the nightly work, its own included', async () => {
  const gate = gated();
  const config = { batches: false, worker: { concurrency: 1 } };
  const site = await tempFleet(['a', 'b', 'c'], { ...gate, config });
  site.sweepOverdue();
  await site.worker();
  await until(() => site.live().length === 1);
  await ask(site, 'c');
  gate.open();
  await site.idle();

  expect(site.model.requests.flatMap(tenantsIn).join('')).toBe('aaccbb');
});

test('a pending batch holds no slot; a request cancels it, keeps its replies and goes on live', async () => {
  const site = await tempFleet(['a', 'b'], { config: { worker: { concurrency: 1 } } });
  Object.assign(site.model.batches, { holding: true, resultType: () => 'succeeded' });
  site.sweepOverdue();
  await site.worker();
  await until(() => site.batched().length === 2);

  const { run } = await ask(site, 'a', { wait: true });
  expect(run.changes).toHaveLength(1);
  expect(site.live()).toEqual(['judge']);
  expect(site.model.batches.created.map(({ cancelled = false }) => cancelled)).toEqual([true, false]);
});

test('it waits for a run that was typed by hand, and does not do its work again', async () => {
  const gate = gated();
  const site = await tempFleet(['a'], gate);
  await site.worker();
  const byHand = site.launch('run a');
  await until(() => site.live().length === 1);
  const onProgress = (doing) => doing.includes('another dream') && gate.open();

  expect(await ask(site, 'a', { wait: true, onProgress })).toMatchObject({ run: { changes: [] } });
  expect((await byHand.done).code).toBe(0);
  expect(site.live()).toEqual(['screen', 'judge']);
});

test('a line that the agent adds while a reply is pending survives, and the correction lands next time', async () => {
  const gate = gated();
  const site = await tempFleet(['a'], gate);
  await site.worker();
  await ask(site, 'a');
  await until(() => site.live().length === 1);
  appendFileSync(join(site.dir, 'tenants/a/memory/staging.md'), 'Backups run hourly.\n');
  gate.open();
  await ask(site, 'a', { wait: true });

  expect(site.note('a')).toBe('Staging runs Postgres 17. It is called canary-a.\nBackups run hourly.\n');
});

test('whoever waits is told when the namespace is gone by its turn', async () => {
  const site = await tempFleet(['a', 'b']);
  const waiting = site.launch('enqueue a --wait');
  await until(() => waiting.output.stderr.includes('no worker is running'));
  rmSync(join(site.dir, 'tenants/a'), { recursive: true });
  await site.worker();

  expect(await waiting.done).toMatchObject({ code: 2, stderr: expect.stringContaining('no namespace "a"') });
});
