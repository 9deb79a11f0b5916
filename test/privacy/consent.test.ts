import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pause, resume } from '../../src/actions/pause.ts';
import { windowsOf } from '../../src/evidence/transcripts/windows.ts';
import { chatter, expectAtRest, HUMAN_SAYS, SHOP, UPGRADE, UPGRADED, WE_UPGRADED } from '../dream/shop.ts';
import { writeFiles } from '../support/files.ts';
import { human } from '../support/logs.ts';
import { opened, tempNamespace } from '../support/namespace.ts';
import { inSeconds, interrupted, nightly, sent } from './person.ts';

const said = (content, more = {}) => ({ role: 'user', content, ...more });
const jsonl = (messages) => messages.map((message) => `${JSON.stringify(message)}\n`).join('');

async function readable(shop) {
  const texts = [];
  for await (const { turns } of windowsOf(opened(shop).readableTranscripts(), () => 1))
    texts.push(...turns.map(({ text }) => text));
  return texts;
}

test('a paused memory is not dreamed, and what was said before the pause is read after it', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  expect([await pause(opened(shop)), await pause(opened(shop))]).toEqual([true, false]);
  expect(await shop.dream(UPGRADE)).toMatchObject({ id: null, prompts: [], problems: [{ rule: 'withdrawn' }] });
  expect(shop.notes()).toEqual(SHOP);
  expect([await resume(opened(shop)), await resume(opened(shop))]).toEqual([true, false]);
  await shop.dream(UPGRADE);
  expect(shop.notes()).toEqual(UPGRADED);
  await expectAtRest(shop, UPGRADE);
});

test.each([
  ['dated', 'chat.jsonl', jsonl, () => ({ timestamp: new Date().toISOString() })],
  ['dated in local time', 'chat.jsonl', jsonl, () => ({ timestamp: inSeconds(7200).slice(0, -1) })],
  ['undated', 'chat.jsonl', jsonl, () => ({})],
  ['undated, with CRLF and a BOM', 'chat.jsonl', (all) => `\ufeff${jsonl(all).replaceAll('\n', '\r\n')}`, () => ({})],
  ['an undated document', 'chat.json', (all) => JSON.stringify(all), () => ({})],
  ['an indented document', 'chat.json', (all) => JSON.stringify({ messages: all }, null, 2), () => ({})],
])('what is said while paused is never read: %s', async (_, name, format, stamp) => {
  const shop = tempNamespace(SHOP);
  const messages = [];
  const say = async (text) => {
    messages.push(said(text, stamp()));
    writeFiles(shop.logs, { [name]: format(messages) });
    const now = Date.now();
    await expect.poll(Date.now, { interval: 1 }).toBeGreaterThan(now);
  };
  await say('Before the pause.');
  await pause(opened(shop));
  await say('Quokka.');
  await resume(opened(shop));
  await say('After the pause.');

  expect(await readable(shop)).toEqual(['Before the pause.', 'After the pause.']);
  const run = await shop.dream({}, { full: true });
  expect(sent(run)).toContain('After the pause.');
  expect(sent(run)).not.toContain('Quokka');
  expect(run.after.transcripts).toMatchObject({ waiting: 0, skipped: { 'said while paused': expect.any(Number) } });
});

test('a log from the pause that arrives later is known by its times', async () => {
  const shop = tempNamespace(SHOP);
  await pause(opened(shop));
  const [{ from }] = shop.store.consent.choices().silences;
  await expect.poll(Date.now, { interval: 1 }).toBeGreaterThan(Date.parse(from.time));
  await resume(opened(shop));
  shop.log('late', human('Quokka.', from.time), human('Later.', inSeconds(5)));
  expect(await readable(shop)).toEqual(['Later.']);
});

test('a namespace that starts paused reads nothing from before its consent', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  const settings = { startPaused: true };
  expect((await shop.dream(UPGRADE, settings)).prompts).toEqual([]);
  expect(existsSync(shop.stateRoot)).toBe(false);
  await resume(opened(shop, settings));
  expect(opened(shop, settings).isPaused()).toBe(false);
  expect(sent(await shop.dream(UPGRADE, settings))).not.toContain(WE_UPGRADED);
  expect(shop.notes()).toEqual(SHOP);
});

test('a pause stops a dream whose reply is pending, which sends no more and loses none of its work', async () => {
  const shop = tempNamespace(SHOP, { long: [...['a', 'b', 'c', 'd', 'e'].flatMap(chatter), human(`${WE_UPGRADED}.`)] });
  const run = await interrupted(shop, UPGRADE, () => pause(opened(shop)));
  expect(run).toMatchObject({ id: null, complete: false, prompts: ['screen'] });
  expect(shop.notes()).toEqual(SHOP);
  await resume(opened(shop));
  await shop.dream(UPGRADE);
  expect(shop.notes()).toEqual(UPGRADED);
});

test('a dream that waits for a batch cancels it once paused', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  const { batches, step } = await nightly(shop, UPGRADE);
  await step();
  await pause(opened(shop));
  batches.holding = false;
  expect(await step()).toMatchObject({ withdrawn: true, workLeft: false });
  expect(batches.created).toMatchObject([{ cancelled: true, removed: true }]);
  expect(shop.notes()).toEqual(SHOP);
  expect(existsSync(join(shop.store.dir, 'pin.json'))).toBe(false);
});

test('recordings are read as transcripts', async () => {
  const shop = tempNamespace(SHOP);
  writeFiles(shop.store.recordings, { 'chat.jsonl': jsonl([said(`${WE_UPGRADED}.`)]) });
  await shop.dream(UPGRADE);
  expect(shop.notes()).toEqual(UPGRADED);
});
