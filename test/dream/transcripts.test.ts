import { expect, test } from 'vitest';
import { staleness } from '../../src/actions/staleness.ts';
import { writeFiles } from '../support/files.ts';
import { human, midTurn, session, tool } from '../support/logs.ts';
import { indexed, opened, tempNamespace } from '../support/namespace.ts';
import { chatter, correction, expectAtRest, HUMAN_SAYS, SHOP, UPGRADE, UPGRADED, WE_UPGRADED } from './shop.ts';

const screened = (run) => run.requests.flatMap(({ prompt, text }) => (prompt === 'screen' ? text : [])).join('\n');

test('a correction at the end of a log of many windows is found', async () => {
  const records = Array.from({ length: 60 }, (_, i) => chatter(`topic-${i}`));
  const shop = tempNamespace(SHOP, { long: [records, HUMAN_SAYS.upgrade] });
  const run = await shop.dream(UPGRADE, { maxCost: 10 });
  expect(shop.notes()).toEqual(UPGRADED);
  expect(run.prompts.length).toBeGreaterThan(30);
  expect(run.after.transcripts.waiting).toBe(0);
});

test('what a human types mid-turn is human evidence, once', async () => {
  const quote = 'No, use port 8081';
  const queued = { type: 'queue-operation', operation: 'enqueue', content: quote };
  const chat = [human('Start it.'), queued, tool('Bash', { command: 'npm start' }, 'ok'), midTurn(quote)];
  const shop = tempNamespace(indexed({ 'port.md': 'Use port 8080.\n' }), { chat });
  const run = await shop.dream({ corrections: [correction('port.md', quote, '8080', '8081')] });
  expect(run.changes).toMatchObject([{ level: 'stated', evidence: [{ speaker: 'human' }] }]);
  expect(screened(run).split(quote)).toHaveLength(2);
});

test('a half-written line waits, and is read once when it is finished', async () => {
  const log = session('chat', human('Hello.'), HUMAN_SAYS.upgrade);
  const shop = tempNamespace(SHOP);
  writeFiles(shop.logs, { 'chat.jsonl': log.slice(0, -50) });
  const first = await shop.dream(UPGRADE);
  expect(first).toMatchObject({ changes: [], problems: [] });
  expect(first.after.transcripts.waiting).toBeGreaterThan(0);

  writeFiles(shop.logs, { 'chat.jsonl': log });
  expect(screened(await shop.dream(UPGRADE))).not.toContain('Hello.');
  expect(shop.notes()).toEqual(UPGRADED);
  await expectAtRest(shop, UPGRADE);
});

test.each([
  ['truncated', []],
  ['replaced', [human('Padding. '.repeat(200))]],
])('a log that was %s is read again from its start', async (_, rest) => {
  const shop = tempNamespace(SHOP, { chat: [human('Hello.'), human('Anyone there?')] });
  await shop.dream(UPGRADE);
  shop.log('chat', { ...human(WE_UPGRADED), uuid: 'new' }, rest);
  await shop.dream(UPGRADE);
  expect(shop.notes()).toEqual(UPGRADED);
});

test('a bad line is named, and the rest of its log is read', async () => {
  const shop = tempNamespace(SHOP);
  writeFiles(shop.logs, {
    'chat.jsonl': session('chat', human('Hello.'), HUMAN_SAYS.upgrade).replace('\n', '\n{"broken\n'),
  });
  expect(await shop.dream(UPGRADE)).toMatchObject({ complete: true, problems: [{ rule: 'bad-log-line', line: 2 }] });
  expect(shop.notes()).toEqual(UPGRADED);
});

test('50 notes with no transcripts get an index, and are counted as not checked', async () => {
  const notes = Array.from({ length: 50 }, (_, i) => [`shelf-${i}.md`, `Shelf ${i} holds spare parts.\n`]);
  const shop = tempNamespace(Object.fromEntries(notes));
  const { after } = await shop.dream({}, { modelAccess: { kind: 'none' } });
  expect(after).toMatchObject({ notes: 50, unchecked: 50 });
  expect(shop.notes()['MEMORY.md'].match(/\(shelf-\d+\.md\)/g)).toHaveLength(50);
});

test.each([
  ['an array', (messages) => messages],
  ['one line', (messages) => ({ messages })],
])('a JSON document (%s) that breaks off is named by a dream and a report, until it is whole', async (_, wrap) => {
  const shop = tempNamespace(SHOP);
  const whole = JSON.stringify(wrap(['Hi', 'Staging is on 17'].map((content) => ({ role: 'user', content }))));
  const warning = {
    file: expect.stringMatching(/chat\.json$/),
    message: expect.stringContaining('ends in the middle'),
  };
  writeFiles(shop.logs, { 'chat.json': whole.slice(0, -8), 'settings.json': '{"theme": ' });
  expect((await shop.dream()).problems).toMatchObject([warning]);
  expect((await staleness(opened(shop))).warnings).toMatchObject([warning]);
  writeFiles(shop.logs, { 'chat.json': whole });
  expect((await shop.dream()).problems).toEqual([]);
});

test('a report names the bad lines and the logs without dialogue that a dream then names', async () => {
  const shop = tempNamespace(SHOP);
  writeFiles(shop.logs, {
    'torn.jsonl': `${session('a', chatter('a'))}{"type":"user","mess\n${session('b', chatter('b'))}`,
    'mute.jsonl': '{"role":"assistant","content":{"words":"Hi"}}\n',
  });
  const { warnings } = await staleness(opened(shop));
  expect(warnings).toMatchObject([{ rule: 'bad-log-line', line: 11 }, { rule: 'no-dialogue' }]);
  expect((await shop.dream()).problems).toEqual(warnings);
});
