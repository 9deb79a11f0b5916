import { appendFileSync, chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listNamespaces } from '../../src/config/namespaces.ts';
import { fingerprintOf } from '../../src/fleet/fingerprint.ts';
import { writeFiles } from '../support/files.ts';
import { EVERY_SECOND, newsFor, notesOf, tempFleet, tenantsIn, until } from '../support/fleet.ts';
import { human, session } from '../support/logs.ts';

const everySecond = { config: { schedule: { cron: EVERY_SECOND } } };

async function sweeps(worker, count) {
  const before = worker.logged('Swept').length;
  await until(() => worker.logged('Swept').length >= before + count);
}

test('ticks dream what changed, by batch, and then nothing until it changes again', async () => {
  const site = await tempFleet(['a', 'b'], everySecond);
  const note = join(site.dir, 'tenants/a/memory/staging.md');
  chmodSync(note, 0o640);
  const commands = await site.redis.watch();
  const worker = await site.worker();
  await site.corrected('a', 'b');
  await site.idle();
  await sweeps(worker, 2);

  expect(worker.logged('Swept').at(-1)).toMatchObject({ namespaces: 2, enqueued: 0 });
  expect(site.live()).toEqual([]);
  expect(site.batched().map(tenantsIn).sort()).toEqual([['a'], ['a'], ['b'], ['b']]);
  expect(statSync(note).mode & 0o777).toBe(0o640);

  appendFileSync(join(site.dir, 'tenants/b/chats/one.jsonl'), session('two', human('Is canary-b up?')));
  await until(() => site.batched().length > 4);
  await site.idle();
  expect(site.batched().slice(4).map(tenantsIn)).toEqual([['b']]);

  const { code, stdout, stderr } = await worker.kill('SIGTERM');
  expect(code).toBe(0);
  expect(commands.join('\n')).toContain('"namespace":"b"');
  expect([stdout, stderr, ...commands].join('\n')).not.toMatch(/canary|Postgres/);
});

test('of 300 namespaces with 6 changed, only those 6 reach the model', async () => {
  const ids = Array.from({ length: 300 }, (_, i) => `t${i}`);
  const changed = ids.filter((_, i) => i % 50 === 7);
  const site = await tempFleet([]);
  site.write(Object.assign({}, ...ids.map(notesOf)));
  // Dreaming them all first would be slow, so each gets the record that such a dream leaves.
  for (const namespace of listNamespaces(site.fleet.config).namespaces) {
    const { fingerprint } = fingerprintOf(site.fleet.open(namespace));
    const attempt = { format: 1, time: new Date().toISOString(), result: 'done', problems: 0, fingerprint };
    writeFiles(site.fleet.store(namespace).dir, { 'attempt.json': JSON.stringify(attempt) });
  }
  site.write(Object.assign({}, ...changed.map(newsFor)));
  site.sweepOverdue();

  const worker = await site.worker();
  await site.corrected(...changed);
  await site.idle();
  expect(worker.logged('Swept')).toMatchObject([{ namespaces: 300, enqueued: 6 }]);
  expect(site.batched().map(tenantsIn).sort()).toEqual([...changed, ...changed].sort().map((id) => [id]));
  expect(await site.status()).toMatchObject({ code: 0, namespaces: { total: 300, due: 0 } });
});

test('a session is dreamed only once it has been quiet, and the config is followed without a restart', async () => {
  const site = await tempFleet(['a'], { config: { schedule: { cron: EVERY_SECOND, quietFor: '1h' } } });
  const worker = await site.worker();
  await sweeps(worker, 1);
  site.write({ 'memdream.yaml': 'namespaces: [' });
  await until(() => worker.logged('stays in force').length > 0);
  await sweeps(worker, 1);
  expect(site.batched()).toEqual([]);

  site.configure({ batches: false, schedule: { cron: '*/2 * * * * *', quietFor: '1s' } });
  await site.corrected('a');
  expect(site.live()).toEqual(['screen', 'judge']);
  await until(() => worker.logged('Set the schedule').at(-1).cron === '*/2 * * * * *');
});

test('broken namespaces do not stop the others, and status names each with its reason', async () => {
  const site = await tempFleet(['a', 'b', 'c']);
  writeFiles(site.store('a').dir, { 'state.json': '{"cut' });
  writeFiles(site.store('b').dir, { 'attempt.json': '{"cut' });
  site.sweepOverdue();
  await site.worker();
  await site.corrected('c');
  await site.idle();

  const { code, stdout } = await site.run('status');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^failed +a .*state\.json is damaged/m);
  expect(stdout).not.toMatch(/^\w+ +[bc] /m);
  expect(site.store('b').lastAttempt().result).toBe('done');
});

test('unordered, errored, expired and missing batch results all end in the same corrections', async () => {
  const fates = ['errored', 'expired', 'missing'];
  const site = await tempFleet(fates);
  const failed = new Set();
  site.model.batches.resultType = (request) =>
    failed.size < failed.add(request.id).size ? tenantsIn(request)[0] : 'succeeded';
  site.sweepOverdue();
  await site.worker();
  await site.corrected(...fates);
  await site.idle();

  expect(site.batched()).toHaveLength(12);
  expect(fates.map((id) => site.store(id).spending.payments().length)).toEqual([2, 2, 2]);
  expect(await site.status()).toMatchObject({ code: 0, spend: { days: [{ held: 0 }] } });
});

test('two fleets on one Redis keep to their own jobs', async () => {
  const mine = await tempFleet(['a']);
  const theirs = await tempFleet(['a'], { redis: mine.redis });
  await mine.worker();
  expect((await theirs.run('enqueue a')).stderr).toContain('No worker is running');
  expect((await mine.run('enqueue a --wait')).code).toBe(0);
  await mine.idle();

  expect(theirs.note('a')).toContain('Postgres 15');
  expect(await theirs.status()).toMatchObject({ workers: 0, queue: { waiting: 1 } });
});

test('with no model the worker warns, and makes structural repairs', async () => {
  const site = await tempFleet(['a']);
  site.write({ 'tenants/a/memory/tags.md': 'Sign every release tag.\n' });
  site.sweepOverdue();
  const worker = await site.worker({ env: { ANTHROPIC_API_KEY: '' } });
  await until(() => worker.logged('Dreamed').length > 0);

  expect(worker.logged('No model')).toMatchObject([{ level: 'warn' }]);
  expect(site.store('a').run(1).changes).toHaveLength(1);
  expect(site.batched()).toEqual([]);
  expect(await site.status()).toMatchObject({ code: 0, namespaces: { troubles: [{ name: 'a', state: 'behind' }] } });
});
