import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { forget } from '../../src/actions/forget.ts';
import { correction, SHOP, UPGRADE, WE_UPGRADED } from '../dream/shop.ts';
import { agent, human, tool } from '../support/logs.ts';
import { indexed, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { filesWith, interrupted, nightly, sent } from './person.ts';

const NOTES = {
  ...SHOP,
  'MEMORY.md': `- [Quokka](quokka.md) — the pet is a quokka\n${SHOP['MEMORY.md']}`,
  'quokka.md': 'Her quokka is called Pip.\n',
};
const RENAMED = 'My quokka is now called Max';
const SAYS = { chat: [human(`${RENAMED}.`), human(`${WE_UPGRADED}.`)] };
const SCRIPT = { corrections: [correction('quokka.md', RENAMED, 'Pip', 'Max'), ...UPGRADE.corrections] };

const forgetIn = (shop, note = 'quokka', api = undefined) => forget(opened(shop), note, api);
const traces = (shop) => filesWith('quokka', shop.memory, shop.stateRoot);

test('the note, its entry and its history go; its turns are not sent again; other changes can be undone', async () => {
  const shop = tempNamespace(NOTES, SAYS);
  const { changes } = await shop.dream(SCRIPT);
  const receipt = await forgetIn(shop, 'Quokka');
  expect(receipt).toMatchObject({ note: 'quokka.md', changed: ['MEMORY.md'], changes: 1, turns: 1, unfinished: [] });
  expect(receipt.survivors.map(({ place }) => place)).toContain(join(shop.logs, 'chat.jsonl'));
  expect(traces(shop)).toEqual([]);

  const { problems } = await shop.undo('1');
  const { id } = changes.find(({ note }) => note === 'quokka.md');
  expect(problems).toMatchObject([{ message: expect.stringContaining(`${id} was not undone`) }]);
  expect(shop.notes()).toEqual(SHOP);
  const again = await shop.dream(SCRIPT, { full: true });
  expect(sent(again)).toContain(WE_UPGRADED);
  expect(sent(again)).not.toMatch(/quokka/i);
  expect(Object.keys(again.after.transcripts.skipped)).toEqual(['forgotten turns']);
  expect(traces(shop)).toEqual([]);
});

test.each([
  ['a held change', (shop) => shop.dream(SCRIPT, { apply: 'none' })],
  ['an undone change', (shop) => shop.dream(SCRIPT).then(() => shop.undo())],
  ['a confirmation', (shop) => shop.dream({ confirmations: [{ note: 'quokka.md', quote: RENAMED }] })],
  ['a doubt', (shop) => shop.dream({ corrections: [{ note: 'quokka.md', quote: RENAMED, doubt: 'Which quokka?' }] })],
  ['a deletion by hand', (shop) => shop.dream(SCRIPT).then(() => rmSync(join(shop.memory, 'quokka.md')))],
  [
    'a merge of its twin',
    (shop) => {
      shop.write({ 'quokka-copy.md': NOTES['quokka.md'] });
      return shop.dream({}, OFFLINE);
    },
  ],
])('nothing of it is left after %s', async (_, history) => {
  const shop = tempNamespace(NOTES, SAYS);
  await history(shop);
  await forgetIn(shop, 'quokka.md');
  expect(traces(shop)).toEqual([]);
});

test('a change that stood next to its entry can still be undone', async () => {
  const index = `${SHOP['MEMORY.md']}- [Pet](pet.md) — she keeps a small brown quokka in the garden behind the house, a quokka\n`;
  const shop = tempNamespace({ ...SHOP, 'MEMORY.md': index, 'pet.md': 'Pip.\n', 'unlisted.md': 'Tea is at four.\n' });
  await shop.dream({}, OFFLINE);
  await forgetIn(shop, 'pet');
  expect(traces(shop)).toEqual([]);
  expect((await shop.undo()).problems).toEqual([]);
  expect(shop.notes()['MEMORY.md']).toBe(SHOP['MEMORY.md']);
});

test('a correction of another note from the same turn loses its quote, and can still be undone', async () => {
  const shop = tempNamespace(NOTES, { chat: [human(`${RENAMED}. ${WE_UPGRADED}.`)] });
  await shop.dream(SCRIPT);
  expect(await forgetIn(shop)).toMatchObject({ changes: 1 });
  expect(filesWith(WE_UPGRADED, shop.stateRoot)).toEqual([]);
  await shop.undo();
  expect(shop.notes()).toEqual(SHOP);
});

test('a lesson is not learned again, and the exchange that had the agent write a note is not sent', async () => {
  const shop = tempNamespace(indexed({ 'tags.md': 'Sign every release tag.\n', 'pet.md': 'Owns a quokka.\n' }));
  const write = tool('Write', { file_path: join(shop.memory, 'pet.md'), content: 'Owns a quokka.\n' }, 'ok');
  shop.log('chat', human('I have a quokka'), agent('A quokka, noted'), write, human('Never feed a wombat bread.'));
  const lessons = [{ note: 'food.md', quote: 'feed a wombat', text: 'A wombat gets no bread.', asked: true }];
  await shop.dream({ lessons });
  expect(shop.notes()['food.md']).toContain('wombat');
  for (const note of ['food', 'pet']) await forgetIn(shop, note);
  expect(sent(await shop.dream({ lessons }, { full: true }))).not.toMatch(/quokka|wombat/);
  expect([...traces(shop), ...filesWith('wombat', shop.memory, shop.stateRoot)]).toEqual([]);
});

test('a dream whose reply is pending is dropped', async () => {
  const shop = tempNamespace(NOTES, SAYS);
  expect(await interrupted(shop, SCRIPT, () => forgetIn(shop))).toMatchObject({ id: null, complete: false });
  expect(shop.notes()).toEqual(SHOP);
  expect(traces(shop)).toEqual([]);
});

test.each([true, false])('a pending batch is deleted unused (with a key: %s)', async (hasKey) => {
  const shop = tempNamespace(NOTES, SAYS);
  const { batches, api, step } = await nightly(shop, SCRIPT);
  await step();
  await batches.end();
  expect((await forgetIn(shop, 'quokka', hasKey ? api : undefined)).unfinished).toHaveLength(hasKey ? 0 : 1);
  await step();
  expect(batches.created[0].removed).toBe(true);
  expect(traces(shop)).toEqual([]);
});

test.each([
  ['LF', (text) => text],
  ['CRLF and a BOM', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
])('it leaves index pages, shared lines and hubs, and other notes are only named: %s', async (_, saved) => {
  const hub = (members) => `---\nmemdream: hub\n---\n\n# Pets\n\n## Notes\n\n${members}- [tags](tags.md)\n`;
  const shop = tempNamespace({
    ...NOTES,
    'MEMORY.md': saved(
      '- [More](more.md)\n- [Quokka](quokka.md) — a pet\n  - a brown quokka\n- [tags](tags.md), [[quokka]]\n',
    ),
    'more.md': saved('---\nmemdream: index-page\n---\n\n- [Quokka](quokka.md) — a quokka\n- [staging](staging.md)\n'),
    'hub-pets.md': saved(hub('- [quokka](quokka.md)\n')),
    'garden.md': 'See [[quokka]].\n',
  });
  const { survivors } = await forgetIn(shop);
  expect(traces(shop)).toEqual(['garden.md']);
  expect(survivors[0].place).toBe(join(shop.memory, 'garden.md'));
  expect(shop.notes()).toMatchObject({
    'MEMORY.md': saved('- [More](more.md)\n- [tags](tags.md), \n'),
    'hub-pets.md': saved(hub('')),
  });
});

test("a hub's theme that quotes it goes", async () => {
  const queue = (name) =>
    `The ${name} queue. Jobs time out after 30 seconds. ${'It is drained by workers. '.repeat(12)}\n`;
  const names = ['quokka', 'b', 'c', 'd', 'e'];
  const facts = Array.from({ length: 36 }, (_, i) => [`fact-${i}.md`, `Fact ${i} holds.\n`]);
  const shop = tempNamespace(indexed(Object.fromEntries([...names.map((n) => [`q-${n}.md`, queue(n)]), ...facts])));
  const quotes = ['quokka', 'b'].map((name) => ({ note: `q-${name}.md`, quote: `The ${name} queue. Jobs time out` }));
  const group = (text) => ({
    hubs: [{ title: 'Queues', notes: Array.from(text.matchAll(/\[(\d+)\] q-/g), ([, n]) => Number(n)) }],
  });
  await shop.dream({ also: { group, hub: () => ({ themes: [{ claim: 'Jobs time out.', quotes, rank: 1 }] }) } });
  expect(traces(shop)).toContain('hub-queues.md');
  await forgetIn(shop, 'q-quokka');
  expect(traces(shop)).toEqual([]);
  expect(shop.notes()['hub-queues.md']).toContain('- [q-b](q-b.md)');
});

test('a folded episode leaves its topic, which keeps the rest', async () => {
  const [mine, other] = [
    '## Quokka day\n\nThe quokka bit the vet.\n\nFrom: days/quokka\n\n',
    '## Rain\n\nIt rained.\n\nFrom: days/rain\n\n',
  ];
  const shared = (sources) => `## In several notes\n\nShut the gate.\n\nFrom: ${sources}\n`;
  const shop = tempNamespace(indexed({ 'days/quokka.md': 'The quokka bit the vet.\n' }));
  await shop.dream({}, OFFLINE);
  rmSync(join(shop.memory, 'days/quokka.md'));
  shop.write({ 'days.md': `# Days\n\n${mine}${other}${shared('days/quokka (Quokka; day); days/rain')}` });
  await forgetIn(shop, 'days/quokka.md');
  expect(shop.notes()['days.md']).toBe(`# Days\n\n${other}${shared('days/rain')}`);
  expect(traces(shop)).toEqual([]);
});

test('it refuses the index, an unknown note, and an old name for a whole other note', async () => {
  const shop = tempNamespace({ ...NOTES, 'quokka-copy.md': NOTES['quokka.md'] });
  await shop.dream({}, OFFLINE);
  const before = { notes: shop.notes(), state: shop.stateFiles() };
  await expect(forgetIn(shop, 'MEMORY.md')).rejects.toThrow('is no note');
  await expect(forgetIn(shop, '../wombat.md')).rejects.toThrow('There is no note');
  await expect(forgetIn(shop, 'quokka-copy')).rejects.toThrow('is now in quokka.md');
  expect({ notes: shop.notes(), state: shop.stateFiles() }).toEqual(before);
});

test('a note that was renamed by hand is forgotten with the index entry and the history of its old name', async () => {
  const shop = tempNamespace(indexed({ 'home.md': 'Lives at 12 Larkspur Lane.\n', 'tea.md': 'Takes tea at four.\n' }));
  await shop.dream();
  renameSync(join(shop.memory, 'home.md'), join(shop.memory, 'where.md'));
  await forget(opened(shop), 'where.md');
  expect(shop.notes()).toEqual(indexed({ 'tea.md': 'Takes tea at four.\n' }));
  expect(JSON.stringify(shop.stateFiles())).not.toContain('home.md');
});
