import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readFiles } from '../support/files.ts';
import { newsFor, notesOf, tempFleet, tenantsIn, until, upgrade } from '../support/fleet.ts';
import { cutShort, httpError, stall } from '../support/model-server.ts';
import { figure, LONG, seeded } from './size.ts';

const { WORKERS, BLOWS, TENANTS_A_BLOW } = LONG
  ? { WORKERS: 3, BLOWS: 40, TENANTS_A_BLOW: 2 }
  : { WORKERS: 2, BLOWS: 4, TENANTS_A_BLOW: 2 };
const BUDGET = { dream: 2, day: 5, night: 100 };
const MODEL_FAULTS = [
  httpError(429),
  httpError(529),
  stall(),
  stall({ begun: true }),
  ...['reset', 'end', 'error'].map(cutShort),
];
const BATCH_FAULTS = [{ status: 429 }, { status: 529 }, { status: 500, lost: true }];

const filesOf = (id) => ({
  ...notesOf(id),
  ...newsFor(id),
  [`tenants/${id}/memory/deploy.md`]: 'Try each deploy on [[stagin]] first.\n',
});
const endOf = (site, id) => ({
  notes: readFiles(site.store(id).memory),
  changes: [...site.store(id).runs()].flatMap((run) => run.changes.map(({ rule }) => rule)).sort(),
});

test.for([
  ['live', false],
  ['in batches', true],
])('%s, workers under faults end where a calm run does', { timeout: 1_800_000 }, async ([name, batches]) => {
  const random = seeded();
  const pick = (list) => list[Math.floor(random() * list.length)];
  const ids = Array.from({ length: BLOWS * TENANTS_A_BLOW }, (_, i) => `t${i}`);
  const dealt = { kill: 0, restart: 0, flush: 0, model: 0 };
  let stormy = true;
  const faultFrom = (faults) => (stormy && random() < 0.25 && ++dealt.model ? pick(faults) : undefined);

  const site = await tempFleet(['first'], {
    answer: (request) => (batches ? undefined : faultFrom(MODEL_FAULTS)) ?? upgrade(request),
    config: { batches, budget: BUDGET, schedule: { cron: '*/2 * * * * *' } },
  });
  site.model.batches.onCreate = () => faultFrom(BATCH_FAULTS);
  site.model.batches.resultType = () => faultFrom(['errored', 'expired', 'missing']) ?? 'succeeded';
  const workers = await Promise.all(Array.from({ length: WORKERS }, () => site.worker()));
  const ended = [];
  const replace = async (i) => {
    ended.push(await workers[i].kill());
    workers[i] = await site.worker();
  };
  const blows = {
    kill: () => replace(Math.floor(random() * WORKERS)),
    restart: () => site.redis.stop().then(site.redis.start),
    flush: () => site.redis.call('flushall'),
  };

  for (let blow = 0; blow < BLOWS; blow++) {
    const asked = () => site.live().length + site.batched().length;
    const before = asked();
    for (const id of ids.slice(blow * TENANTS_A_BLOW, (blow + 1) * TENANTS_A_BLOW)) site.write(filesOf(id));
    // Each blow should fall while work is under way, but every slot may be stalled.
    for (let waits = 0; waits < 120 && asked() === before; waits++) await sleep(25);
    await sleep(random() * 150);
    const kind = ['kill', 'restart', 'kill', 'flush'][blow % 4];
    dealt[kind]++;
    await blows[kind]();
  }
  stormy = false;
  // A stalled request is given up after two minutes. A kill ends it sooner.
  if (!batches) await Promise.all(workers.map((_, i) => replace(i)));
  const undone = () => ids.filter((id) => site.store(id).lastAttempt()?.result !== 'done');
  await until(() => undone().length === 0).catch(() => {});
  ended.push(...(await Promise.all(workers.map((worker) => worker.kill()))));
  expect(undone().map((id) => [id, site.store(id).lastAttempt()])).toEqual([]);

  const calm = await tempFleet(['first'], { redis: site.redis, config: { budget: BUDGET } });
  for (const id of ids) calm.write(filesOf(id));
  expect((await calm.run('run --all')).code).toBe(0);
  for (const id of ids) {
    expect(endOf(site, id), id).toEqual(endOf(calm, id));
    expect(site.note(id)).toContain('Postgres 17');
    const paid = site
      .store(id)
      .spending.payments()
      .reduce((sum, { cost }) => sum + cost, 0);
    const { spent, held } = site.store(id).ownAllowance.balance(site.fleet.day());
    expect(spent + held, id).toBeGreaterThan(paid - 1e-6);
    expect(spent + held, id).toBeLessThanOrEqual(BUDGET.day);
  }
  const night = site.fleet.allowance.balance(site.fleet.day());
  expect(night.spent + night.held).toBeLessThanOrEqual(BUDGET.night);
  const requests = [...site.model.requests, ...site.batched()];
  expect(requests.filter((request) => tenantsIn(request).length > 1)).toEqual([]);
  expect(ended.filter(({ signal }) => signal !== 'SIGKILL')).toEqual([]);
  expect(ended.flatMap(({ stdout }) => stdout.match(/.*A bug in memdream.*/g) ?? [])).toEqual([]);
  expect(dealt.model).toBeGreaterThan(0);
  const counts = { namespaces: ids.length, ...dealt, requests: requests.length, calm: calm.live().length, ...night };
  figure(`soak ${name}: ${JSON.stringify(counts)}`);
});
