import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesWith } from '../privacy/person.ts';
import { gated, tempFleet, tenantsIn, until } from '../support/fleet.ts';

async function everythingIn(redis) {
  const read = {
    string: ['get'],
    hash: ['hgetall'],
    stream: ['xrange', '-', '+'],
    list: ['lrange', 0, -1],
    zset: ['zrange', 0, -1],
    set: ['smembers'],
  };
  const entries = [];
  for (const key of await redis.keys('*')) {
    const [command = 'get', ...rest] = read[await redis.type(key)] ?? [];
    entries.push(key, await redis.call(command, key, ...rest));
  }
  return JSON.stringify(entries);
}

test('erased while a reply is pending: the memory, the state, Redis and the logs hold nothing, next night too', async () => {
  const { open, answer } = gated();
  const site = await tempFleet(['zelda', 'other'], { answer, config: { batches: false } });
  const { dir } = site.store('zelda');
  const worker = await site.worker();
  await site.run('enqueue zelda');
  await until(() => site.model.requests.length > 0);

  expect(await site.run('erase zelda')).toMatchObject({ code: 1, stdout: expect.stringContaining('staging.md') });
  expect(site.note('zelda')).toContain('canary-zelda');
  expect(await site.run('erase zelda --yes')).toMatchObject({ code: 0, stderr: '' });
  open();
  await site.idle();
  site.sweepOverdue();
  await site.corrected('other');
  await until(() => worker.logged('Reported').length > 0);

  expect(await site.run('undo zelda')).toMatchObject({ code: 2, stderr: expect.stringContaining('was erased') });
  expect(await site.run('enqueue zelda')).toMatchObject({ code: 2, stderr: expect.stringContaining('was erased') });
  for (const line of ['run zelda --full', 'report --all', 'report zelda']) expect((await site.run(line)).code).toBe(0);
  expect(site.model.requests.slice(1).flatMap(tenantsIn)).not.toContain('zelda');
  expect(readdirSync(join(site.dir, 'tenants/zelda/memory'))).toEqual([]);
  expect(existsSync(dir)).toBe(false);
  expect(filesWith('zelda', site.fleet.stateRoot)).toEqual([]);
  expect(await everythingIn(site.redis.client())).not.toContain('zelda');
  expect(worker.output.stdout + worker.output.stderr).not.toContain('canary');
});

test("its queued jobs go, and the fleet's stored reports stop naming it", async () => {
  const site = await tempFleet(['zelda', 'other']);
  site.sweepOverdue();
  const worker = await site.worker();
  await until(() => worker.logged('Reported').length > 0);
  await worker.kill();
  for (const id of ['zelda', 'other']) await site.run(`enqueue ${id}`);
  expect(filesWith('zelda', site.files.dir)).toHaveLength(6);

  expect((await site.run('erase zelda --yes')).code).toBe(0);
  expect(filesWith('zelda', site.fleet.stateRoot)).toEqual([]);
  expect(filesWith('other', join(site.files.dir, 'reports'))).toHaveLength(6);
  expect(await everythingIn(site.redis.client())).not.toContain('zelda');
  expect((await site.dreams().getJobs()).map(({ data }) => data.namespace)).toEqual(['other']);
});

test('the sweep passes over a namespace until it has consent', async () => {
  const site = await tempFleet(['ann', 'bob'], { config: { startPaused: true } });
  expect((await site.run('resume ann --json')).json()).toEqual({ paused: false, changed: true });
  expect((await site.run('run --all --json')).json().dreamed.map(({ name }) => name)).toEqual(['ann']);
  expect(site.model.requests.flatMap(tenantsIn)).not.toContain('bob');
  expect(await site.run('enqueue bob')).toMatchObject({ code: 2, stderr: expect.stringContaining('is paused') });
});
