import { expect, test } from 'vitest';
import { jsonl, readLog } from './read.ts';

const called = (id, name, input) => ({ id, type: 'function', function: { name, arguments: input } });
const CHAT = [
  { role: 'system', content: 'The user is an admin.' },
  { role: 'developer', content: 'Be brief.' },
  { role: 'user', content: [{ type: 'text', text: 'Where is order 7?' }] },
  {
    role: 'assistant',
    content: null,
    tool_calls: [called('a', 'orders', '{"query":"7"}'), called('b', 'web', '{"cut')],
  },
  { role: 'tool', tool_call_id: 'b', content: 'Strike today' },
  { role: 'tool', tool_call_id: 'a', content: 'Shipped' },
  { role: 'assistant', function_call: { name: 'clock', arguments: '{}' } },
  { role: 'function', name: 'clock', content: 'Noon' },
];

test.each([jsonl(CHAT), JSON.stringify(CHAT, null, 2), JSON.stringify({ messages: CHAT })])(
  'calls are paired with their results (%#)',
  async (log) => {
    const { turns, badLines } = await readLog(log);
    expect(turns.filter(({ kind }) => kind !== 'call')).toMatchObject([
      { speaker: 'human', text: 'Where is order 7?' },
      { speaker: 'tool', text: 'Strike today', call: 'web {"cut', fetched: true },
      { speaker: 'tool', text: 'Shipped', call: 'orders 7', fetched: false },
      { speaker: 'tool', text: 'Noon', call: 'clock {}' },
    ]);
    expect(badLines).toEqual([]);
  },
);
