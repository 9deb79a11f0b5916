import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Queues } from '../../src/queue/queues.ts';
import { writeFiles } from '../support/files.ts';
import { EVERY_SECOND, tempFleet, until } from '../support/fleet.ts';

const folderOf = (site) => join(site.files.dir, 'reports');
const latest = (site, extension) => readFileSync(join(folderOf(site), `latest.${extension}`), 'utf8');
const rowsOf = (site) => Object.fromEntries(JSON.parse(latest(site, 'json')).namespaces.map((row) => [row.name, row]));
const reported = (worker, times = 1) => until(() => worker.logged('Reported').length >= times);
/** Several rounds of upkeep, in each of which a report could have been enqueued. */
const rounds = () => sleep(1000);
/** An hour is 3.6 seconds. */
const hurried = { env: { MEMDREAM_TIME_SCALE: '0.001' } };

test('it waits for the batches, through a lost Redis, and two workers write it once', async () => {
  const site = await tempFleet(['a', 'b']);
  site.model.batches.holding = true;
  site.sweepOverdue();
  const workers = await Promise.all([site.worker(), site.worker()]);
  const logged = (words) => workers.flatMap((worker) => worker.logged(words));
  await until(() => site.batched().length === 2);
  await site.redis.call('flushall');
  await until(() => logged('Swept').length === 2);
  await rounds();
  expect(site.files.reports.last()).toBeUndefined();

  site.model.batches.holding = false;
  await until(() => logged('Reported').length > 0);
  await rounds();
  expect(logged('Reported')).toMatchObject([{ namespaces: 2, errors: 0, dreamsLeft: 0 }]);
  expect(rowsOf(site).a).toMatchObject({ attempt: { result: 'done' }, summary: { waitingBytes: 0 } });
  expect(latest(site, 'html')).toMatch(/^<!doctype html>/i);
  expect(latest(site, 'md')).toContain('2 namespaces');
  const path = join(folderOf(site), 'latest.html');
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(await site.status()).toMatchObject({ code: 0, lastReport: { path, night: site.fleet.day() } });
  expect((await site.run('status')).stdout).toContain(path);
});

test('a night with nothing due refreshes the summaries, and a damaged namespace is a row', async () => {
  const site = await tempFleet(['a', 'b']);
  await site.run('run --all');
  const { summary } = site.store('a');
  summary.write({ ...summary.read(), notes: 99 });
  writeFiles(site.store('b').dir, { 'state.json': '{"cut' });
  site.sweepOverdue();
  const worker = await site.worker();
  await reported(worker);

  expect(worker.logged('Swept')).toMatchObject([{ enqueued: 0 }]);
  expect(summary.read().notes).toBe(1);
  expect(rowsOf(site)).toMatchObject({ a: { summary: { notes: 1 } }, b: { error: expect.stringMatching(/damaged/) } });
});

test('a frequent cron brings one report an hour', async () => {
  const site = await tempFleet(['a'], { config: { schedule: { cron: EVERY_SECOND, quietFor: '1h' } } });
  const worker = await site.worker({ env: { MEMDREAM_TIME_SCALE: '0.05' } });
  await reported(worker);
  const sweeps = worker.logged('Swept').length;
  await until(() => worker.logged('Swept').length >= sweeps + 3);
  expect(worker.logged('Reported')).toHaveLength(1);
});

test('a night that outlasts the next tick is reported as it stands, and again once it is over', async () => {
  const site = await tempFleet(['a'], { config: { schedule: { cron: EVERY_SECOND } } });
  site.model.batches.holding = true;
  const worker = await site.worker(hurried);
  await reported(worker);
  expect(worker.logged('Reported')[0].dreamsLeft).toBeGreaterThan(0);

  site.model.batches.holding = false;
  await until(() => worker.logged('Reported').at(-1).dreamsLeft === 0);
  expect(rowsOf(site).a.attempt.result).toBe('done');
});

test('a report that cannot be written shows in status, and is written once that is mended', async () => {
  const site = await tempFleet(['a'], { config: { batches: false } });
  site.sweepOverdue();
  writeFiles(site.files.dir, { reports: 'in the way' });
  const worker = await site.worker({ env: { MEMDREAM_TIME_SCALE: '0.005' } });
  await until(() => worker.logged('EEXIST').length > 0);
  // A job logs its end just before Redis hears of it.
  const status = () => expect.poll(site.status, { timeout: 90_000 });
  await status().toMatchObject({
    code: 1,
    attention: [expect.stringMatching(/report could not.*EEXIST/)],
  });

  rmSync(folderOf(site));
  await reported(worker);
  await status().toMatchObject({ code: 0 });
});

test('a report that keeps killing its worker falls back on the stored summaries', async () => {
  const site = await tempFleet(['a']);
  await site.run('run --all');
  const { summary } = site.store('a');
  summary.write({ ...summary.read(), notes: 99 });
  site.sweepOverdue(0);
  const queues = new Queues(site.redis.client(), site.files.establish().id);
  await queues.setMark(site.files.lastSweep.read().time);
  await queues.addOnce('report', 0);
  await site.redis.call('hset', `${queues.prefix}:report:1`, 'stc', 3);
  const worker = await site.worker();
  await reported(worker);

  expect(worker.logged('died or froze')).toMatchObject([{ level: 'error' }]);
  expect(rowsOf(site).a.summary.notes).toBe(99);
});

test('thirty nights are kept, and files that are not reports', async () => {
  const site = await tempFleet([]);
  writeFiles(folderOf(site), { '2026-01-01-incident.md': 'mine' });
  for (let day = 1; day <= 31; day++) {
    const night = `2026-01-${String(day).padStart(2, '0')}`;
    site.files.reports.write({ time: night, night, sweep: night, dreamsLeft: 0 }, { html: night, json: '', md: '' });
  }

  const names = readdirSync(folderOf(site)).sort();
  expect(names).toHaveLength(1 + 30 * 3 + 3);
  expect(names.slice(0, 2)).toEqual(['2026-01-01-incident.md', '2026-01-02.html']);
  expect(latest(site, 'html')).toBe('2026-01-31');
});

test('a summary that cannot be refreshed leaves a good dream good', async () => {
  const site = await tempFleet(['a']);
  writeFiles(site.store('a').dir, { 'summary.json/in-the-way': '' });
  const worker = await site.worker();

  expect((await site.run('enqueue a --wait')).code).toBe(0);
  expect(site.store('a').lastAttempt().result).toBe('done');
  expect(worker.logged('summary is out of date')).toMatchObject([{ level: 'warn', namespace: 'a' }]);
});
