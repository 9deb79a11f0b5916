import { expect, test } from 'vitest';
import { writeFiles } from '../support/files.ts';
import { tempFleet, until } from '../support/fleet.ts';
import { silentServer } from '../support/redis.ts';

const anyPort = { config: { worker: { port: 0 } } };

async function monitored(site) {
  const worker = await site.worker();
  const { address, port } = worker.logged('Started')[0].listening;
  const get = (path) => fetch(`http://127.0.0.1:${port}${path}`);
  const health = () => get('/health').then(async (response) => ({ code: response.status, ...(await response.json()) }));
  const metrics = async () => {
    const lines = (await (await get('/metrics')).text()).matchAll(/^memdream_(\S+) (\S+)$/gm);
    return Object.fromEntries(Array.from(lines, ([, name, value]) => [name, Number(value)]));
  };
  return { address, get, health, metrics };
}

test('the metrics agree with what the night did, and name no namespace', async () => {
  const site = await tempFleet(['acme', 'zenith'], anyPort);
  writeFiles(site.store('zenith').dir, { 'state.json': '{"cut' });
  site.sweepOverdue();
  const { address, get, metrics } = await monitored(site);
  await until(async () => {
    const now = await metrics();
    return now.last_census_timestamp_seconds > now.last_report_timestamp_seconds;
  });

  const payments = site.store('acme').spending.payments();
  const sum = (of) => payments.reduce((total, payment) => total + of(payment), 0);
  const cost = expect.closeTo(
    sum(({ cost }) => cost),
    8,
  );
  expect(await metrics()).toMatchObject({
    'dreams_total{result="done"}': 1,
    'dreams_total{result="unfinished"}': 0,
    'dreams_total{result="failed"}': 1,
    'changes_total{fate="applied"}': 1,
    requests_total: 2,
    'tokens_total{kind="output"}': sum(({ tokens }) => tokens.output),
    spend_usd_total: cost,
    'today_usd{state="spent"}': cost,
    'queue_dreams{state="delayed"}': 0,
    last_sweep_timestamp_seconds: Date.parse(site.files.lastSweep.read().time) / 1000,
    fleet_stopped: 0,
    namespaces: 2,
    'troubled_namespaces{state="failed"}': 1,
    'troubled_namespaces{state="overdue"}': 0,
    'notes{status="fresh"}': 1,
    held_changes: 0,
  });
  const response = await get('/metrics');
  expect(response.headers.get('content-type')).toContain('version=0.0.4');
  expect(await response.text()).not.toMatch(/acme|zenith|Postgres|staging/);
  expect(address).toBe('127.0.0.1');
  expect((await get('/other')).status).toBe(404);
});

test('health says why it is 503, and the metrics go on without Redis', async () => {
  const site = await tempFleet(['a'], anyPort);
  const { health, metrics } = await monitored(site);
  await until(async () => (await health()).ok);
  expect(await health()).toEqual({ code: 200, ok: true });

  await site.redis.stop();
  await until(async () => !(await health()).ok);
  expect(await health()).toEqual({ code: 503, ok: false, reason: 'Redis is not connected.' });
  const during = await metrics();
  expect(during.redis_up).toBe(0);
  expect(Object.keys(during).join()).not.toContain('queue_dreams');
  await site.redis.start();
  await until(async () => (await health()).ok);

  site.files.stop('The key was refused.');
  expect(await health()).toMatchObject({ code: 503, reason: expect.stringContaining('fleet is stopped') });
  expect(await metrics()).toMatchObject({ fleet_stopped: 1, redis_up: 1 });
});

test('a port in use is exit 2, and a stopped fleet stays stopped', async () => {
  const { port } = await silentServer();
  const site = await tempFleet(['a'], { config: { worker: { port } } });
  site.files.stop('The key was refused.');

  const { code, stderr } = await site.run('worker');
  expect(code).toBe(2);
  expect(stderr).toContain(`port ${port} of 127.0.0.1 (it is in use)`);
  expect(site.files.stopped()).toBeDefined();
});

test.each([
  [{ port: 65536 }, 'must be a port number'],
  [{ port: ':9464' }, 'must be a port number'],
  [{ port: 0, host: '127.0.0.1:9464' }, 'must be an address with no port'],
])('worker: %j is refused', async (worker, words) => {
  const site = await tempFleet(['a']);
  site.configure({ worker });
  expect(await site.run('worker')).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});
