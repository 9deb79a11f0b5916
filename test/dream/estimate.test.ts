import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dream } from '../../src/actions/dream.ts';
import { estimate } from '../../src/actions/estimate.ts';
import { expectedRequests } from '../../src/dream/allowances.ts';
import { DreamContext } from '../../src/dream/context.ts';
import { readInputs } from '../../src/dream/inputs.ts';
import { Rehearsal } from '../../src/dream/rehearsal.ts';
import { takeSnapshot } from '../../src/dream/snapshot.ts';
import { modelAccessFor } from '../../src/model/access.ts';
import { DEFAULT_SETTINGS } from '../../src/namespace/settings.ts';
import { estimateText } from '../../src/report/request-text.ts';
import { readFiles, tempDir } from '../support/files.ts';
import { agent, human } from '../support/logs.ts';
import { modelServer } from '../support/model-server.ts';
import { indexed, opened, tempNamespace } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';
import { chatter, HUMAN_SAYS, SHOP, UPGRADE, UPGRADED } from './shop.ts';

const estimated = (shop, settings = {}, options = {}) => estimate(opened(shop, settings), options);

/** Notes with index lines that make a claim, and with too much text to be folded. */
function manyNotes(count) {
  const names = Array.from({ length: count }, (_, i) => `service-${i}`);
  const body = (name) =>
    Array.from({ length: 30 }, (_, k) => `- Step ${k} of ${name} takes ${k + 2} minutes to run.\n`);
  return {
    'MEMORY.md': names.map((name) => `- [${name}](${name}.md) — was moved to the new cluster in March\n`).join(''),
    ...Object.fromEntries(names.map((name) => [`${name}.md`, body(name).join('')])),
  };
}

/** Dialogue that fills about this many windows, in which the human says little. */
function windows(count) {
  const talk = Array.from({ length: 20 * count - 4 }, (_, i) => agent(`${i}: ${'lorem ipsum dolor '.repeat(220)}`));
  return { long: [human('Go on.'), ...talk] };
}

describe('an estimate counts', () => {
  test.each([
    ['with dialogue', windows(2), ['screen', 'group', 'relink', 'entries']],
    ['without', {}, ['nominate', 'merge', 'group', 'relink', 'entries']],
  ])('the requests of every stage of a first dream, %s, and none for the second', async (_, sessions, prompts) => {
    const shop = tempNamespace({ ...manyNotes(40), 'start.md': 'Read [[the-service-handbook]] first.\n' }, sessions);
    const before = await estimated(shop);
    const run = await shop.dream();
    expect(new Set(run.prompts)).toEqual(new Set(prompts));
    expect(before.requests).toBe(run.prompts.length);
    expect(before.cost).toBeGreaterThan(run.spend.cost);
    expect(await estimated(shop)).toMatchObject({ requests: 0, cost: 0, batchCost: 0, leastCap: 0, unreadBytes: 0 });
  });

  test('the notes once at the price of a cache write, and then at that of a read', async () => {
    const input = { price: { input: 1, output: 0 } };
    const notes = indexed(manyNotes(30));
    const [one, five] = await Promise.all([1, 5].map((n) => estimated(tempNamespace(notes, windows(n)), input)));
    const [bareOne, bareFive] = await Promise.all([1, 5].map((n) => estimated(tempNamespace(SHOP, windows(n)), input)));
    expect(five.requests - one.requests).toBe(4);
    const noteCost = Object.values(notes).join('').length / 2.5 / 1e6;
    const forNotes = (cost) => (five[cost] - one[cost] - (bareFive[cost] - bareOne[cost])) / 4 / noteCost;
    expect(forNotes('cost')).toBeGreaterThan(0.1);
    expect(forNotes('cost')).toBeLessThan(0.4);
    // A batch pays half, but each of its requests may have to write the cache.
    expect(forNotes('batchCost')).toBeGreaterThan(1.25 / 2);
  });

  test('more to write for a memory that is still empty', async () => {
    const told = { facts: Array.from({ length: 20 }, (_, i) => human(`Supplier ${i} ${'pays late '.repeat(12)}`)) };
    const output = { price: { input: 0, output: 10 } };
    const grown = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`note-${i}.md`, `Fact ${i} holds.\n`]));
    const [young, old] = await Promise.all([{}, grown].map((notes) => estimated(tempNamespace(notes, told), output)));
    expect(young.cost).toBeGreaterThan(1.5 * old.cost);
  });

  test('either folding small notes or comparing and grouping them, and not both in full', async () => {
    const notes = Array.from({ length: 80 }, (_, i) => [`run-${i}.md`, `Run${i} passed with job${i} on host${i}.\n`]);
    const shop = tempNamespace(Object.fromEntries(notes));
    const inputs = await readInputs(await takeSnapshot(opened(shop), false), shop.store.state(), shop.memory, []);
    const rehearsal = new Rehearsal(DEFAULT_SETTINGS, new Map());
    await new DreamContext(inputs, 'stated', rehearsal).runPasses();
    const known = expectedRequests(rehearsal, inputs).filter(({ prompt }) => prompt);
    expect(Object.fromEntries(known.map(({ prompt, times }) => [prompt, times]))).toEqual({
      topics: 1,
      nominate: 0.25,
      group: 0.25,
    });
  });

  test('more thinking at a higher effort, and nothing else', async () => {
    const shop = tempNamespace(SHOP, HUMAN_SAYS);
    const [medium, high] = [await estimated(shop), await estimated(shop, { effort: 'high' })];
    expect(high.thinkingCost).toBeCloseTo(2 * medium.thinkingCost, 6);
    expect(high.cost - high.thinkingCost).toBeCloseTo(medium.cost - medium.thinkingCost, 4);
  });

  test('no cache read and no batch for a command, which it does not start', async () => {
    const shop = tempNamespace(indexed(manyNotes(30)), windows(3));
    const dir = tempDir();
    const [api, via] = [await estimated(shop), await estimated(shop, { via: `touch ${join(dir, 'started')}` })];
    expect(via.cost).toBeGreaterThan(api.cost);
    expect(via.batchCost).toBe(via.cost);
    expect(readFiles(dir)).toEqual({});
  });

  test('only what has no reply, whether stored or given, and stores none', async () => {
    const [shop, twin] = [tempNamespace(SHOP, HUMAN_SAYS), tempNamespace(SHOP, HUMAN_SAYS)];
    await twin.dream(UPGRADE, { dryRun: true });
    expect(await estimated(twin)).toMatchObject({ requests: 0, cost: 0 });

    const stored = Object.entries(twin.stateFiles()).filter(([path]) => path.startsWith('replies/'));
    const replies = new Map(stored.map(([path, text]) => [/\w{64}/.exec(path)[0], JSON.parse(text)]));
    const screening = new Map([...replies].filter(([, { data }]) => data.contradicted));
    const [whole, rest] = [await estimated(shop), await estimated(shop, {}, { replies: screening })];
    expect(rest.requests).toBe(1);
    expect(rest.cost).toBeLessThan(whole.cost);
    expect(await estimated(shop, {}, { replies })).toMatchObject({ requests: 0, cost: 0 });
    expect([shop.notes(), shop.stateFiles()]).toEqual([SHOP, {}]);
  });

  test('every transcript again for a full dream', async () => {
    const shop = tempNamespace(SHOP, HUMAN_SAYS);
    await shop.dream(UPGRADE);
    const before = shop.stateFiles();
    const unreadBytes = readFileSync(join(shop.logs, 'upgrade.jsonl')).length;
    expect(await estimated(shop, {}, { full: true })).toMatchObject({ requests: 1, unreadBytes });
    expect(shop.stateFiles()).toEqual(before);
  });
});

test("the empty replies of a dream's own estimate do not reach the dream", async () => {
  const notes = { ...manyNotes(45), ...SHOP, 'MEMORY.md': manyNotes(45)['MEMORY.md'] + SHOP['MEMORY.md'] };
  const [shop, twin] = [tempNamespace(notes, HUMAN_SAYS), tempNamespace(notes, HUMAN_SAYS)];
  const server = await modelServer(scripted(UPGRADE));
  const told = [];
  const modelAccess = await modelAccessFor({}, { env: server.env });
  await dream(opened(shop), { modelAccess, onEstimate: (result) => told.push([result, server.requests.length]) });
  expect(told).toEqual([[await estimated(twin), 0]]);
  const texts = ({ requests }) => requests.map(({ text }) => text).sort();
  expect(texts(server)).toEqual(texts(await twin.dream(UPGRADE)));
  expect(shop.notes()['staging.md']).toBe(UPGRADED['staging.md']);
});

test('an estimate says when the cap is too low for one request, and the cap that it names is enough', async () => {
  const shop = tempNamespace(SHOP, { long: chatter('ant') });
  const text = estimateText(await estimated(shop, { maxCost: 0.2 }));
  const least = Number(/cannot finish under \$0\.20 .* at least \$(\d\.\d\d)\.$/.exec(text)[1]);
  expect(await shop.dream({}, { maxCost: least - 0.01 })).toMatchObject({ prompts: [], complete: false });
  expect(await shop.dream({}, { maxCost: least })).toMatchObject({ prompts: ['screen'], complete: true });
});
