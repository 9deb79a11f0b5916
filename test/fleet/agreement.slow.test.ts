import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { lastTrouble } from '../../src/console/lookups.ts';
import { countMarks } from '../../src/fleet/marks.ts';
import { erase } from '../../src/index.ts';
import { readFiles } from '../support/files.ts';
import { tempFleet } from '../support/fleet.ts';
import { API_KEY } from '../support/model-server.ts';
import { dreamedFleet, heldLesson } from '../support/troubled-fleet.ts';

/** Requires the page, `report --all` and `status` to agree, and returns what they say. */
async function agreed(site) {
  const shown = await site.scope.summaries.report();
  const reported = (await site.run('report --all --json')).json();
  const status = await site.status();
  const gist = ({ namespaces, notices }) => ({
    rows: namespaces.map(({ name, marks }) => [name, ...marks].join(' ')),
    troubles: namespaces.flatMap(({ trouble }) => trouble ?? []),
    notices: notices.map(({ message }) => message),
  });
  const { rows, troubles, notices } = gist(shown);
  expect(gist(reported)).toEqual({ rows, troubles, notices });
  expect(new Set(status.namespaces.troubles)).toEqual(new Set(troubles));
  expect(status.namespaces).toMatchObject({ total: rows.length, marks: countMarks(shown.namespaces) });
  expect([...status.attention, ...status.warnings]).toEqual(expect.arrayContaining(notices));
  expect(await site.page()).toContain(`Failed namespaces: ${shown.totals.errors}`);
  expect(await site.page()).not.toMatch(/NaN|undefined|\[object/);
  return { rows, notices, reasons: troubles.map(({ reason }) => reason) };
}

const HEALTHY = { rows: ['a', 'b'], notices: [], reasons: [] };
const like = (pattern) => expect.stringMatching(pattern);
const edited = (change) => (text) => JSON.stringify({ ...JSON.parse(text), ...change });

test('a refused key is a notice, and its namespace comes before every other failure', async () => {
  const site = await dreamedFleet(['a', 'b', 'z']);
  await site.refuse('z');
  site.damage(join(site.store('b').dir, 'state.json'));
  const { rows, notices } = await agreed(site);
  expect(rows).toEqual(['z failed', 'b failed', 'a']);
  expect(notices).toEqual([like(/has been stopped.*refused the key/)]);
  expect((await site.run('report --all')).stdout).toMatch(/^The fleet has been stopped/);
  expect((await site.run('report --all --format markdown')).stdout).toContain('The fleet has been stopped');
});

test('a key that is refused in `run --all` is a notice too, until a dream gets through', async () => {
  const site = await dreamedFleet(['a', 'b']);
  site.say('b');
  await site.run('run --all', { env: { ANTHROPIC_API_KEY: `not-${API_KEY}` } });
  expect(await agreed(site)).toMatchObject({ rows: ['b failed', 'a'], notices: [like(/refused the key/)] });
  await site.run('run --all');
  expect(await agreed(site)).toEqual(HEALTHY);
});

test("the fleet's cap is a notice, whether it is spent or too low for one request", async () => {
  const spent = await dreamedFleet(['a', 'b']);
  await spent.fleet.allowance.charge(spent.fleet.day(), 0, spent.fleet.config.nightBudget);
  spent.say('b');
  await spent.run('run --all');
  expect(await agreed(spent)).toMatchObject({ rows: ['b behind', 'a'], notices: [like(/held back 1 namespace\./)] });

  const low = await dreamedFleet(['a', 'b'], { config: { budget: { night: 0.01 } } });
  expect((await agreed(low)).notices).toEqual([like(/held back 2 namespaces.*too low/)]);
});

test('a fleet whose workers are gone says so', async () => {
  const site = await dreamedFleet(['a', 'b']);
  site.sweepOverdue(2);
  expect((await agreed(site)).notices).toEqual([like(/No worker/), like(/sweep is overdue/)]);
});

test('a sweep that was recorded with no usable time counts as none', async () => {
  const site = await dreamedFleet(['a', 'b']);
  site.sweepOverdue(2);
  site.damage(join(site.files.dir, 'sweep.json'), edited({ time: 'soon' }));
  expect((await agreed(site)).notices).toEqual([like(/No worker/)]);
});

test('without Redis, status says that the queue is unknown, and still lists the troubles', async () => {
  const site = await dreamedFleet(['a', 'b']);
  site.damage(join(site.store('b').dir, 'state.json'));
  await site.redis.stop();
  expect((await agreed(site)).rows).toEqual(['b failed', 'a']);
  expect(await site.status()).toMatchObject({ code: 1, queue: null, workers: null, attention: [like(/is unknown/)] });
  expect((await site.run('status')).stdout).toMatch(/Queue +unknown.*failed +b /s);
});

test.each(['tenants/b/memory', 'tenants/b'])('with %s moved away, b fails until it is back or erased', async (path) => {
  const site = await dreamedFleet(['a', 'b']);
  const { dir } = site.store('b');
  const moveBack = site.move(path);
  expect(await agreed(site)).toMatchObject({ rows: ['b failed', 'a'], reasons: [like(/is gone.*memdream erase b$/)] });
  expect(await site.run('run --all')).toMatchObject({ code: 1, stdout: like(/is gone/) });
  for (const command of ['report b', 'review b', 'log b', 'enqueue b', 'review --all', 'undo --night 2020-01-01']) {
    const { stdout, stderr } = await site.run(command);
    expect(stdout + stderr, command).toMatch(/is gone.*memdream erase b/);
  }
  expect(await site.page('/namespaces/b')).toMatch(/is gone.*memdream erase b/);
  moveBack();
  expect(await agreed(site)).toEqual(HEALTHY);

  site.move(path);
  const moved = readFiles(join(site.dir, 'elsewhere'));
  expect(await site.run('erase b')).toMatchObject({ code: 1, stdout: like(/keeps its notes if it was moved/) });
  expect(existsSync(dir)).toBe(true);
  expect((await site.run('erase b --yes')).code).toBe(0);
  expect((await site.run('erase b --yes')).code).toBe(0);
  expect([existsSync(dir), existsSync(join(site.dir, path))]).toEqual([false, false]);
  expect(readFiles(join(site.dir, 'elsewhere'))).toEqual(moved);
  expect((await agreed(site)).rows).toEqual(['a']);
});

test('a tenant that comes back after its erasure is not dreamed from its old turns', async () => {
  const site = await dreamedFleet(['a', 'b']);
  const moveBack = site.move('tenants/b');
  await site.run('erase b --yes');
  moveBack();
  site.model.requests.length = 0;
  await site.run('run --all');
  expect(site.model.requests.filter(({ text }) => text.includes('We upgraded'))).toEqual([]);
  expect((await agreed(site)).rows.sort()).toEqual(['a', 'b']);
});

test('a missing tenant is found without its home.json, and the library erases it', async () => {
  const site = await dreamedFleet(['a', 'big_shop']);
  rmSync(join(site.store('big_shop').dir, 'home.json'));
  site.move('tenants/big_shop');
  expect((await agreed(site)).rows).toEqual(['big_shop failed', 'a']);
  await erase('big_shop', { config: site.fleet.config.path, redisUrl: site.redis.url });
  expect((await agreed(site)).rows).toEqual(['a']);
});

test('a named namespace is erased without its folder, though a folder has its name', async () => {
  const site = await dreamedFleet(['a'], { config: { namespaces: { tenants: { memory: './tenants/a/memory' } } } });
  const { dir } = site.store('tenants');
  site.move('tenants/a/memory');
  expect((await site.run('erase tenants --yes')).code).toBe(0);
  expect([existsSync(dir), readdirSync(join(site.dir, 'tenants/a/chats'))]).toEqual([false, ['one.jsonl']]);
});

test('a renamed tenant is not missing, and its old name cannot erase its state', async () => {
  const site = await dreamedFleet(['a', 'b']);
  await site.run('pause b');
  const { dir } = site.store('b');
  site.move('tenants/b', 'tenants/c');
  expect((await agreed(site)).rows).toEqual(['c paused', 'a']);
  expect(await site.run('erase b --yes')).toMatchObject({ code: 2, stderr: like(/now belongs to c/) });
  expect(existsSync(dir)).toBe(true);
});

test("a pattern's folder that is gone is one failure", async () => {
  const site = await dreamedFleet(['a', 'b']);
  site.move('tenants');
  expect((await agreed(site)).rows).toEqual(['{id} failed']);
});

test.each([
  ['state.json', 'truncated', undefined],
  ['state.json', 'emptied', () => ''],
  ['state.json', 'reshaped', edited({ held: 7 })],
  ['state.json', 'from a newer version', edited({ format: 99 })],
  ['allowance.json', 'truncated', undefined],
  ['runs/1.json', 'null', () => 'null'],
])('%s, %s, fails its row until it is restored', async (file, _, change) => {
  const site = await dreamedFleet(['a', 'b']);
  const restore = site.damage(join(site.store('b').dir, file), change);
  expect(await agreed(site)).toMatchObject({ rows: ['b failed', 'a'], reasons: [expect.stringContaining(file)] });
  await site.page('/namespaces/b');
  restore();
  expect(await agreed(site)).toEqual(HEALTHY);
});

test.each(['damaged', 'lost'])('a dream that failed on a %s state is only behind after the repair', async (fate) => {
  const site = await dreamedFleet(['a', 'b']);
  const path = join(site.store('b').dir, 'state.json');
  const restore = site.damage(path);
  if (fate === 'lost') rmSync(path);
  await site.run('run b');
  expect((await agreed(site)).rows).toEqual(['b failed', 'a']);
  restore();
  expect((await agreed(site)).rows).toEqual(['b behind', 'a']);
  expect(lastTrouble(site.scope.open('b'))).toBeUndefined();
  await site.run('run --all');
  expect(await agreed(site)).toEqual(HEALTHY);
});

test('a cache of any wrong shape is passed over, and a summary is counted again', async () => {
  const site = await dreamedFleet(['a', 'b']);
  const shapes = {
    'summary.json': [
      { notes: undefined },
      { held: '2' },
      { statuses: {} },
      { index: 5 },
      { lastDream: 7 },
      { time: '' },
    ],
    'attempt.json': [{ result: 'failed', error: {} }, { result: 'lost' }, { halt: 5 }, { behindSince: 1e99 }],
    'home.json': [{ memory: 5 }],
  };
  for (const [file, changes] of Object.entries(shapes)) {
    for (const change of changes) {
      site.damage(join(site.store('b').dir, file), edited(change));
      expect(await agreed(site)).toEqual(HEALTHY);
      expect((await site.status()).namespaces.uncounted).toBe(0);
      await site.scope.summaries.refreshOld();
      expect((await site.scope.summaries.report()).totals.notes).toBe(2);
      await site.run('run b');
    }
  }
});

test.each(['pending.json', 'consent.json', 'summary.json', 'attempt.json', 'inbox'])(
  'a %s that cannot be read fails one row',
  async (name) => {
    const site = await dreamedFleet(['a', 'b']);
    const path = join(site.store('b').dir, name);
    rmSync(path, { force: true });
    if (name === 'inbox') writeFileSync(path, '');
    else mkdirSync(path);
    expect((await agreed(site)).rows).toEqual(['b failed', 'a']);
    rmSync(path, { recursive: true });
    expect(await agreed(site)).toEqual(HEALTHY);
  },
);

test.each(['allowance.json', 'stopped.json', 'fleet.json'])("the fleet's damaged %s is a notice", async (name) => {
  const site = await dreamedFleet(['a', 'b']);
  mkdirSync(site.files.dir, { recursive: true });
  const path = join(name === 'allowance.json' ? site.fleet.stateRoot : site.files.dir, name);
  writeFileSync(path, '{"format":1,"days":[');
  expect(await agreed(site)).toEqual({ ...HEALTHY, notices: [expect.stringContaining(`${name} is damaged`)] });
  rmSync(path);
  expect(await agreed(site)).toEqual(HEALTHY);
});

test('a held lesson, a log near deletion and a pause are marked, and sorted by need', async () => {
  const site = await dreamedFleet(['a', 'b', 'c', 'd'], { answer: heldLesson });
  await site.run('pause b');
  await site.teach('c');
  await site.neglect('d');
  expect((await agreed(site)).rows).toEqual(['d expiring', 'c held', 'b paused', 'a']);
  expect((await site.run('status')).stdout).toContain('1 with logs near deletion, 1 with held changes, 1 paused');
  expect((await site.run('report --all')).stdout).toMatch(/d +1 unread log.*\n +c +1 held.*\n +b +paused\n/);
});

test.each(['outdated', 'missing', 'damaged'])('status counts a namespace whose summary is %s', async (fate) => {
  const site = await dreamedFleet(['a', 'b'], { answer: heldLesson });
  const path = join(site.store('b').dir, 'summary.json');
  const restore = site.damage(path);
  await site.teach('b');
  restore();
  if (fate === 'missing') rmSync(path);
  if (fate === 'damaged') site.damage(path);
  const before = readFiles(site.fleet.stateRoot);
  expect((await site.status()).namespaces).toMatchObject({ uncounted: 0, marks: { held: 1 } });
  expect(readFiles(site.fleet.stateRoot)).toEqual(before);
  // Until a background round has counted it, the page says "Not counted yet". It never shows outdated counts.
  if (fate !== 'outdated') await site.scope.summaries.refreshOld();
  expect((await agreed(site)).rows).toEqual(['b held', 'a']);
});

test('status names the namespaces that it did not get to count', async () => {
  const site = await tempFleet(Array.from({ length: 102 }, (_, i) => `t${100 + i}`));
  expect((await site.run('status')).stdout).toMatch(/Uncounted +t200, t201\n/);
});

test('a record that the page has cached is read again once it changes', async () => {
  const site = await dreamedFleet(['a', 'b']);
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 10_000);
  await site.scope.summaries.report();
  later.mockRestore();
  site.damage(join(site.store('a').dir, 'allowance.json'));
  await site.run('pause b');
  expect((await agreed(site)).rows).toEqual(['a failed', 'b paused']);
});
