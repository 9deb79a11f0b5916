import { describe, expect, test } from 'vitest';
import { runDream } from '../../src/dream/dream.ts';
import { modelAccessFor } from '../../src/model/access.ts';
import { DEFAULT_SETTINGS } from '../../src/namespace/settings.ts';
import { human } from '../support/logs.ts';
import { modelServer } from '../support/model-server.ts';
import { indexed, opened, tempNamespace } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';
import { correction, HUMAN_SAYS, metered, roomFor, SHOP, UPGRADE, UPGRADED } from './shop.ts';

const LIMITS = { day: '2026-11-20', namespace: 100, fleet: 100 };

/** Returns a function that runs one dream to its end, live or through batches. */
async function nights(shop, answer, batch) {
  const server = await modelServer(answer);
  const modelAccess = await modelAccessFor({}, { env: server.env, batch });
  async function night(settings, limits = {}) {
    const options = { settings: { ...DEFAULT_SETTINGS, ...settings }, modelAccess, limits: { ...LIMITS, ...limits } };
    for (;;) {
      const { run } = await runDream(opened(shop), options);
      if (run) return run;
    }
  }
  const sent = () => [...server.requests, ...server.batches.created.flatMap(({ requests }) => requests)];
  return { night, sent };
}

describe.each([
  ['live', false, 1],
  ['through batches', true, 0.5],
])('%s', (_, batch, factor) => {
  test('a cap with room for two requests a night gets through several groups, though a session comes each day', async () => {
    const names = Array.from({ length: 35 }, (_, i) => `worker${i + 100}`);
    const said = (name) => `We moved ${name} to port 9000`;
    const rule = (name) => `Always drain ${name} before a restart`;
    const shop = tempNamespace(
      indexed(Object.fromEntries(names.map((name) => [`${name}.md`, `The ${name} listens on port 8000.\n`]))),
      { moves: names.map((name) => human(`${said(name)}. ${rule(name)}.`)) },
    );
    const model = metered({
      corrections: names.map((name) => correction(`${name}.md`, said(name), 'port 8000', 'port 9000')),
      lessons: names.map((name) => ({ note: `${name}.md`, quote: rule(name), text: `${rule(name)}.`, asked: true })),
    });
    const { night, sent } = await nights(shop, model, batch);
    const settings = { ...roomFor(2), maxCost: roomFor(2).maxCost * factor };
    let isDone = false;
    for (let day = 10; day < 25 && !isDone; day++) {
      const run = await night(settings);
      expect(run.spend.requests).toBeGreaterThan(0);
      expect(run.spend.cost).toBeLessThanOrEqual(settings.maxCost);
      isDone = run.complete;
      shop.log(`day${day}`, human(`Good morning, it is day ${day}.`, `2026-12-${day}T12:00:00Z`));
    }
    expect(isDone).toBe(true);
    for (const name of names) expect(shop.notes()[`${name}.md`]).toMatch(/port 9000.*Always drain/s);
    const times = (name) => sent().filter(({ prompt }) => prompt === name).length;
    expect([times('judge'), times('write')]).toEqual([2, 2]);
    expect(shop.store.fleetAllowance.balance(LIMITS.day).held).toBe(0);
  });

  test.each([
    ['--max-cost', (cap) => [{ maxCost: cap }]],
    ['budget.day', (cap) => [{}, { namespace: cap }]],
    ['budget.night', (cap) => [{}, { fleet: cap }]],
  ])('a request that alone exceeds %s is not put off to the next night', async (setting, capped) => {
    const shop = tempNamespace(SHOP, HUMAN_SAYS);
    const { night, sent } = await nights(shop, scripted(UPGRADE), batch);
    const { halt } = await night(...capped(0.05));
    expect(halt.message).toContain(setting);
    expect(halt.message).toContain('running again will not help');
    expect(sent()).toEqual([]);
    const least = Number(/at least \$(\d\.\d\d)\.$/.exec(halt.message)[1]);
    expect(await night(...capped(least))).toMatchObject({ complete: true });
    expect(shop.notes()).toEqual(UPGRADED);
  });
});
