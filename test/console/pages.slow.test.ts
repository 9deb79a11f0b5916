import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempConsole } from '../support/console.ts';
import { writeFiles } from '../support/files.ts';

const namesIn = ({ text }) => Array.from(text.matchAll(/<b><a href="[^"]*"><bdi>(.*?)</g), ([, name]) => name);

/** The paths that are opened or read from now on. */
function watchReads() {
  const spies = [
    ...['openSync', 'readFileSync', 'open', 'readFile', 'createReadStream'].map((name) => vi.spyOn(fs, name)),
    ...['open', 'readFile'].map((name) => vi.spyOn(fs.promises, name)),
  ];
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
  return () => spies.flatMap((spy) => spy.mock.calls.map(([path]) => String(path)));
}

test('the fleet page opens no note and no transcript, even when a summary is missing', async () => {
  const { page, store } = await tempConsole({ others: ['bakery'] });
  store.summary.clear();
  const opened = watchReads();
  const ofTenants = () => opened().filter((path) => path.includes('/tenants/'));
  expect((await page('/')).text).toContain('1 not counted yet');
  expect(opened()).toContainEqual(expect.stringMatching(/bakery.*summary\.json$/));
  expect(ofTenants()).toEqual([]);

  await page('/namespaces/shop');
  expect(ofTenants()).toEqual(
    expect.arrayContaining([expect.stringMatching(/\.md$/), expect.stringMatching(/\.jsonl$/)]),
  );
});

test('the fleet is in order of risk, and can be searched and paged', async () => {
  const { page } = await tempConsole({ others: Array.from({ length: 51 }, (_, i) => `café-${i + 10}`) });
  const first = namesIn(await page('/?page=nonsense'));
  expect([first.length, first[0]]).toEqual([50, 'shop']);
  expect(namesIn(await page('/?page=99'))).toEqual(['café-59', 'café-60']);
  expect(namesIn(await page('/?q=+CAFÉ+42'))).toEqual(['café-42']);
  expect(namesIn(await page('/?status=contradicted'))).toEqual(['shop']);
  expect((await page('/?q=caf')).text).toContain('href="?q=caf&amp;page=2#namespaces"');
});

test("a namespace's notes can be filtered and paged", async () => {
  const { page, store } = await tempConsole();
  writeFiles(store.memory, Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`n${i + 10}.md`, `Fact ${i}.\n`])));
  expect(namesIn(await page('/namespaces/shop?status=contradicted'))).toEqual(['staging.md', 'Run 1']);
  expect(namesIn(await page('/namespaces/shop?q=N42'))).toEqual(['n42.md', 'Run 1']);
  expect(namesIn(await page('/namespaces/shop?page=2'))).toEqual(['n59.md', 'Run 1']);
});

test('a summary is refreshed in the background only when it is missing, outdated or a day old', async () => {
  const { scope, store } = await tempConsole();
  const summary = store.summary.read();
  const heldAfter = async (change) => {
    change();
    await scope.summaries.refreshOld();
    return store.summary.read().held;
  };
  const aged = (hours) => () => {
    store.summary.write({ ...summary, held: 7, time: new Date().toISOString() });
    vi.setSystemTime(Date.now() + hours * 3_600_000);
  };
  onTestFinished(() => vi.useRealTimers());
  expect(await heldAfter(aged(23))).toBe(7);
  expect(await heldAfter(aged(25))).toBe(1);
  vi.useRealTimers();
  const olderThanTheState = new Date(Date.now() - 3_600_000).toISOString();
  expect(await heldAfter(() => store.summary.write({ ...summary, held: 7, time: olderThanTheState }))).toBe(1);
  expect(await heldAfter(() => store.summary.clear())).toBe(1);
  expect(await heldAfter(() => writeFiles(store.dir, { 'summary.json': '{' }))).toBe(1);
});

test('a damaged namespace is a message and a row, until it is mended', async () => {
  const { page, scope, store } = await tempConsole({ others: ['bakery'] });
  const state = fs.readFileSync(`${store.dir}/state.json`);
  writeFiles(store.dir, { 'state.json': '{' });
  expect(await page('/namespaces/shop')).toEqual({ status: 409, text: expect.stringContaining('is damaged') });
  const fleet = await page('/');
  expect(fleet).toEqual({ status: 200, text: expect.stringContaining('is damaged') });
  expect(namesIn(fleet)).toEqual(['shop', 'bakery']);

  writeFiles(store.dir, { 'state.json': state });
  await scope.summaries.refreshOld();
  expect((await page('/')).text).not.toContain('is damaged');
});

test('while a dream holds the lock, pages show and a button says why it cannot act', async () => {
  const { page, store, held, text } = await tempConsole();
  // The button waits 12 seconds for the lock, by this clock.
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() * 100);
  onTestFinished(() => clock.mockRestore());
  const answer = await store.withRunLock(() => page(`/namespaces/shop/accept/${held}`, 'POST'));
  expect(answer).toEqual({ status: 200, text: expect.stringMatching(/Not done.*Another memdream is working/) });
  expect(text()).toContain('Postgres 15');
});
