import { expect, test } from 'vitest';
import { tempFleet, until } from '../support/fleet.ts';
import { httpError, MONTHLY_CAP, OWN_LIMIT } from '../support/model-server.ts';
import { STORE, storeServer } from '../support/store-server.ts';

test('run --all stops at the monthly cap, and says so once', async () => {
  const site = await tempFleet(['a', 'b', 'c', 'd', 'e'], { answer: () => MONTHLY_CAP });
  const { code, stdout, stderr } = await site.run('run --all');
  expect(code).toBe(1);
  expect(stdout).toContain('2 not reached');
  expect((stdout + stderr).match(/monthly spend cap/g)).toHaveLength(1);
  expect(site.live()).toHaveLength(3);
});

test("the workers stop at a cap in a batch's results", async () => {
  const site = await tempFleet(['a'], { answer: () => MONTHLY_CAP });
  site.sweepOverdue();
  const worker = await site.worker();
  await until(() => worker.logged('monthly spend cap').length > 0);
  await until(() => site.dreams().isPaused());
  expect(site.files.stopped().message).toContain('monthly spend cap');
  expect(site.batched()).toHaveLength(1);
});

test('the workers stop at a limit that a hosted store reports', async () => {
  const server = await storeServer({ 'a.md': 'A note.\n' });
  server.hooks.before = () => OWN_LIMIT;
  const site = await tempFleet([], { config: { namespaces: { shop: { memoryStore: STORE } } } });
  const worker = await site.worker({ env: server.env });
  await site.run('enqueue shop', { env: server.env });
  await until(() => worker.logged('The fleet is stopped, and').length > 0);
  expect(site.files.stopped().message).toContain('Raise the limit');
});

test("a worker logs an errored result's message", async () => {
  const site = await tempFleet(['a'], { answer: () => httpError(400, { message: 'effort: not supported' }) });
  site.sweepOverdue();
  const worker = await site.worker();
  await until(() => worker.logged('effort: not supported').length > 0);
  expect(site.files.stopped()).toBeUndefined();
});

test.each(['run --all', 'worker'])('%s stops when the first pull of a hosted store meets the cap', async (command) => {
  const server = await storeServer();
  server.hooks.before = () => MONTHLY_CAP;
  const namespaces = {
    one: { memoryStore: STORE },
    two: { memoryStore: 'memstore_02Test' },
    z: { memory: './tenants/z/memory' },
  };
  const site = await tempFleet(['z'], { config: { namespaces } });
  if (command === 'worker') {
    site.sweepOverdue();
    await site.worker({ env: server.env });
    await until(() => site.dreams().isPaused());
    expect(site.files.stopped().message).toContain('monthly spend cap');
  } else {
    const { stdout, stderr } = await site.run(command, { env: server.env });
    expect(stdout).toContain('1 not reached');
    expect(stderr).toContain('monthly spend cap');
  }
  expect(server.requests).toHaveLength(1);
});
