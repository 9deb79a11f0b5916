import { describe, expect, test } from 'vitest';
import { tempDir, writeFiles } from '../../support/files.ts';
import { jsonl, read, readLog } from './read.ts';

const user = (content, timestamp) => ({ role: 'user', content, timestamp });
const CHAT = [
  { role: 'system', content: 'Be brief' },
  user('Is "order [7}" late? \\', '2026-11-10 12:00'),
  {
    role: 'assistant',
    content: [
      { type: 'text', text: 'Checking…' },
      { type: 'tool_use', id: 'a', name: 'order', input: { query: '7' } },
      { type: 'tool_use', id: 'b', name: 'memory', input: { command: 'view', path: '/memories/orders.md' } },
    ],
  },
  user([
    { type: 'tool_result', tool_use_id: 'b', content: 'Order 7 is late' },
    { type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text: 'Shipped' }] },
  ]),
];
const SAID = ['human: Is "order [7}" late? \\', 'agent: Checking…', 'agent: order 7', 'tool: Shipped'];

describe.each([
  ['JSONL', jsonl],
  ['JSONL with a BOM, CRLF and blank lines', (list) => `\ufeff${jsonl(list).replaceAll('\n', '\r\n\r\n')}`],
  ['an array on one line', (list) => JSON.stringify(list)],
  ['an indented array with a BOM', (list) => `\ufeff${JSON.stringify(list, null, 2)}\n`],
  ['{messages} on one line', (messages) => JSON.stringify({ messages })],
  ['indented {messages}', (messages) => JSON.stringify({ tools: [{}], n: 9 ** messages.length, messages }, null, 2)],
])('%s', (_, save) => {
  test('gives the turns and the memory access', async () => {
    const { said, turns, accesses, coverage, problems } = await readLog(save(CHAT), 'chat.json');
    expect(said).toEqual(SAID);
    expect(turns[0]).toMatchObject({ session: 'chat', time: '2026-11-10T12:00:00.000Z' });
    expect(accesses).toMatchObject([{ kind: 'read', note: 'orders.md' }]);
    expect([coverage.waiting, problems]).toEqual([0, []]);
  });

  test('gives each turn once as it is saved again with more', async () => {
    const chat = [user('Yes'), user('Yes'), ...CHAT, user('Yes')];
    const dir = tempDir();
    const runs = [];
    for (let n = 0; n <= chat.length; n++) {
      writeFiles(dir, { 'chat.json': save(chat.slice(0, n)) });
      runs.push(await read(dir, runs.at(-1)?.cursors));
    }
    expect(runs.flatMap(({ said }) => said)).toEqual(['human: Yes', 'human: Yes', ...SAID, 'human: Yes']);
    expect(runs.flatMap(({ accesses }) => accesses)).toHaveLength(1);
  });

  test('gives each turn once when it is caught half written', async () => {
    const whole = Buffer.from(save(CHAT));
    for (let cut = 5; cut < whole.length; cut += 37) {
      const dir = tempDir({ 'chat.json': whole.subarray(0, cut) });
      const first = await read(dir);
      writeFiles(dir, { 'chat.json': whole });
      expect([...first.said, ...(await read(dir, first.cursors)).said]).toEqual(SAID);
    }
  });
});

test('a turn of an indented document has the line where its message starts', async () => {
  const { turns } = await readLog(JSON.stringify([user('One'), user('Two')], null, 2), 'chat.json');
  expect(turns.map(({ line }) => line)).toEqual([2, 6]);
});

test("roles in any case; a conversation's time stands for its messages'", async () => {
  const log = jsonl([{ created_at: 1794312000, messages: [{ role: 'Human', content: 'Hi' }] }]);
  expect((await readLog(log)).turns).toMatchObject([{ speaker: 'human', time: '2026-11-10T12:00:00.000Z' }]);
});

test('the same words on the same day in two chats are two turns', async () => {
  const chat = jsonl([user('Yes', '2026-11-10')]);
  expect((await read(tempDir({ 'a.jsonl': chat, 'b.jsonl': chat }))).said).toEqual(['human: Yes', 'human: Yes']);
});

test('an ambiguous timestamp is named once, and its turn is read undated', async () => {
  const dir = tempDir({ 'a.jsonl': jsonl([user('Hi', '01/02/2026')]) });
  const { turns, problems, cursors } = await read(dir);
  expect(turns).toMatchObject([{ text: 'Hi', time: undefined }]);
  expect(problems).toMatchObject([{ rule: 'unclear-time', message: expect.stringContaining('"01/02/2026"') }]);
  expect((await read(dir, cursors)).problems).toEqual([]);
});

test('a message of an unknown role is named', async () => {
  const { said, badLines } = await readLog(jsonl([CHAT[0], { role: 'customer', content: 'Hi' }, user('Ho')]));
  expect(said).toEqual(['human: Ho']);
  expect(badLines).toMatchObject([{ line: 2, reason: 'messages of an unknown role or type' }]);
});
