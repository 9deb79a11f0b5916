import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { staleness } from '../../src/actions/staleness.ts';
import { Folder } from '../../src/memory/folder.ts';
import { Note } from '../../src/memory/note.ts';
import { NO_TOKENS } from '../../src/model/prices.ts';
import { emptyState } from '../../src/state/state.ts';
import { trimState } from '../../src/store/cleanup.ts';
import { toRecord } from '../../src/store/records.ts';
import { memdream } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { human } from '../support/logs.ts';
import { indexed, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
const NOTES = indexed({ 'deploys.md': 'Deploys run on Fridays.\n', 'staging.md': 'See [[deplyos]].\n' });

/** Run 1 has repaired a link. */
async function dreamed() {
  const shop = tempNamespace(NOTES);
  await shop.dream({}, OFFLINE);
  return shop;
}

/** Adds runs that changed nothing, up to this number. */
function runsUpTo({ store }, last) {
  const quiet = { ...store.run(1), changes: [] };
  for (let id = store.runIds()[0] + 1; id <= last; id++)
    writeFiles(store.dir, { [`runs/${id}.json`]: toRecord({ ...quiet, id }) });
}

function age({ store }, days, ...ids) {
  for (const id of ids)
    writeFiles(store.dir, { [`runs/${id}.json`]: toRecord({ ...store.run(id), time: daysAgo(days).toISOString() }) });
}

function dreamAgain(shop) {
  shop.append('deploys.md', 'One more line.\n');
  return shop.dream({}, OFFLINE);
}

test('a run goes, with its undo copy, once it is both 90 days old and not among the last 100', async () => {
  const shop = await dreamed();
  runsUpTo(shop, 103);
  age(shop, 91, 1, 2, 5);
  age(shop, 89, 3);

  expect((await dreamAgain(shop)).id).toBe(104);
  expect(shop.store.runIds().slice(-3)).toEqual([5, 4, 3]);
  expect(readdirSync(join(shop.store.dir, 'undo'))).toEqual([]);
  expect((await dreamAgain(shop)).id).toBe(105);
});

test('undo, log and why say that a dropped run is gone', async () => {
  const shop = await dreamed();
  runsUpTo(shop, 100);
  age(shop, 91, 1);
  await dreamAgain(shop);

  await expect(shop.undo('1.1')).rejects.toThrow('Run 1 is gone. A run is kept for 90 days');
  await expect(shop.undo('102')).rejects.toThrow('There is no run or change 102');
  const [log, why] = await Promise.all(
    [
      ['log', shop.memory],
      ['why', shop.memory, 'staging.md'],
    ].map((args) => memdream([...args, '--state', shop.stateRoot])),
  );
  expect(log.stdout).toContain('1 earlier run is gone.');
  expect(why.stdout).toContain('No run that is kept changed it.\n1 earlier run is gone.');
});

test('a chain of undos stays whole while its last link is kept, and then goes whole', async () => {
  const shop = await dreamed();
  await shop.undo('1');
  runsUpTo(shop, 10);
  await shop.undo('2');
  runsUpTo(shop, 109);
  age(shop, 91, ...shop.store.runIds());
  await dreamAgain(shop);

  expect(shop.store.runIds().slice(-4)).toEqual([12, 11, 2, 1]);
  await expect(shop.undo('1')).rejects.toThrow('brought back by run 11');
  await dreamAgain(shop);
  expect(shop.store.runIds().at(-1)).toBe(12);
});

test('what was undone stays refused after its runs are gone', async () => {
  const shop = await dreamed();
  await shop.undo();
  runsUpTo(shop, 101);
  age(shop, 91, 1, 2);
  await dreamAgain(shop);

  expect(shop.store.droppedRuns()).toBe(2);
  expect(await dreamAgain(shop)).toMatchObject({ changes: [], declined: 1 });
});

test('a damaged old run is named and left, and the others still go', async () => {
  const shop = await dreamed();
  runsUpTo(shop, 101);
  age(shop, 91, 2);
  writeFiles(shop.store.dir, { 'runs/1.json': '{"cut' });

  const { problems, complete } = await dreamAgain(shop);
  expect(complete).toBe(true);
  expect(problems).toMatchObject([{ rule: 'retention', message: expect.stringContaining('1.json is damaged') }]);
  expect(shop.store.runIds().slice(-2)).toEqual([3, 1]);
});

test('a dry run, and a dream with nothing to do, drop nothing', async () => {
  const shop = await dreamed();
  runsUpTo(shop, 105);
  age(shop, 91, 1);
  await shop.dream({}, OFFLINE);
  shop.append('deploys.md', 'One more line.\n');
  await shop.dream({}, { ...OFFLINE, dryRun: true });
  expect(shop.store.droppedRuns()).toBe(0);
});

test('old payments become one line, and both totals stay', async () => {
  const shop = await dreamed();
  const path = join(shop.store.dir, 'spend.jsonl');
  const paid = (days) => JSON.stringify({ time: daysAgo(days), cost: 0.25, tokens: { ...NO_TOKENS, input: 10 } });
  writeFileSync(path, [300, 200, 91, 89, 1].map(paid).join('\n'));
  await dreamAgain(shop);
  shop.store.spending.add(NO_TOKENS, 1);

  expect(shop.store.spending.payments().map(({ cost, tokens }) => [cost, tokens.input])).toEqual([
    [0.75, 30],
    [0.25, 10],
    [0.25, 10],
    [1, 0],
  ]);
  expect((await staleness(opened(shop))).spend).toEqual({ total: 2.25, last30Days: 1.25 });
});

test('a log that has rested for 30 days keeps its cursor but not its turns, unless they are undated', async () => {
  const shop = tempNamespace(NOTES, { old: [human('Good morning.')], recent: [human('Good evening.')] });
  writeFiles(shop.logs, { 'undated.jsonl': '{"role":"user","content":"Good night."}\n' });
  const path = (name) => join(shop.logs, `${name}.jsonl`);
  for (const [name, days] of Object.entries({ old: 31, recent: 29, undated: 31 }))
    utimesSync(path(name), daysAgo(days), daysAgo(days));
  await shop.dream();

  const { cursors } = shop.store.state();
  expect(cursors[path('old')]).toMatchObject({ seen: '', offset: readFileSync(path('old')).length });
  expect([cursors[path('recent')].seen.length, cursors[path('undated')].seen.length]).toEqual([20, 10]);
  expect(await shop.dream()).toMatchObject({ id: null, requests: [] });

  shop.log('old', human('Good morning.'), human('Back again.'));
  const [{ text }] = (await shop.dream()).requests;
  expect([text.includes('Good morning.'), text.includes('Back again.')]).toEqual([false, true]);
});

test('the newest refusals and link verdicts stay, as does the verdict on a link that is still broken', () => {
  const numbered = (length) => Array.from({ length }, (_, i) => `link${i}`);
  const linkVerdicts = numbered(1003).map((key) => ({ key, to: null, options: [] }));
  const folder = new Folder([new Note('plan.md', 'See [[link1]].\n')]);

  const state = trimState({ ...emptyState(), refused: numbered(100_002), linkVerdicts }, folder);
  expect([state.refused.length, state.refused[0]]).toEqual([100_000, 'link2']);
  expect(state.linkVerdicts.map(({ key }) => key)).toEqual(['link1', ...numbered(1003).slice(3)]);
});
