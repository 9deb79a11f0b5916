import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../../support/files.ts';
import { human, session } from '../../support/logs.ts';
import { jsonl, read, readLog } from './read.ts';

const pretty = (value) => JSON.stringify(value, null, 2);
const HI = { role: 'user', content: 'Hi' };

test.each([
  ['s/custom-title.json', '{"customTitle":"Fix the user page"}'],
  ['s/custom-title.json', '{"type":"custom-title","customTitle":"Fix","sessionId":"s"}'],
  ['s/subagents/a.meta.json', '{"agentType":"Explore"}'],
  ['s/subagents/workflows/w/journal.jsonl', jsonl([{ type: 'result', agentId: 'a', result: { text: 'Done' } }])],
  ['s/subagents/workflows/w/journal.jsonl', jsonl([{ type: 'started', sessionId: 's' }])],
  ['s.trajectory-path.json', pretty({ traceSchema: 'openclaw-trajectory-pointer', sessionId: 's' })],
  ['s.trajectory.jsonl', jsonl([{ traceSchema: 'x', type: 'run', sessionId: 's', data: { messages: [HI] } }])],
  ['sessions-index.json', pretty({ entries: [{ sessionId: 's', firstPrompt: 'Hi' }] })],
  ['users.json', '[{"full_name":"Ann","role":"user"}]'],
  ['memories.json', '[{"type":"user","content":"Likes tea"}]'],
  ['message_feedback.json', '[{"user_id":"u","rating":"thumbs_up","content":"{}"}]'],
  ['model_comparisons.json', pretty([{ input: { messages: [HI] } }])],
  ['not_yet_invented.json', '["file-1", "file-2"]'],
  ['settings.json', Buffer.from('\ufeff{"theme":"dark"}', 'utf16le')],
])('the side file %s is passed over (%#)', async (name, content) => {
  const dir = tempDir({ 's.jsonl': session('s', human('Ho')), [name]: content });
  expect(await read(dir)).toMatchObject({ said: ['human: Ho'], problems: [], badLines: [] });
});

test.each([
  [{ speaker: 'Ann', text: 'Hi' }],
  [{ role: 'user', parts: [{ text: 'Hi' }] }],
  [{ prompt: 'Hi', response: 'Ho' }],
  [{ chats: [{ messages: [{ author: 'Ann', body: 'Hi' }] }] }],
  [
    {
      conversations: [
        { from: 'human', value: 'Hi' },
        { from: 'gpt', value: 'Ho' },
      ],
    },
  ],
])('dialogue in an unknown shape is named (%#)', async (record) => {
  expect((await readLog(jsonl([record]))).problems).toMatchObject([{ rule: 'unknown-format' }]);
});

test.each([
  ['Messages', [{ role: 'assistant', content: { words: 'Hi' } }]],
  ['Claude Code', [{ type: 'assistant', sessionId: 's', message: { role: 'assistant', words: 'Hi' } }]],
  ['pi', [{ type: 'message', message: { role: 'assistant', words: 'Hi' } }]],
  [
    'Codex',
    [
      { type: 'session_meta', timestamp: '2026-11-10', payload: {} },
      { type: 'response_item', payload: HI },
    ],
  ],
])('a %s log that holds a message but gives no dialogue is counted and named, once', async (_, records) => {
  const dir = tempDir({ 'a.jsonl': jsonl(records) });
  const { problems, cursors } = await read(dir);
  expect(problems).toEqual([
    { rule: 'no-dialogue', file: join(dir, 'a.jsonl'), message: expect.stringContaining('holds 1 message,') },
  ]);
  expect((await read(dir, cursors)).problems).toEqual([]);
});

test('a session that holds only what the harness wrote is no loss', async () => {
  const log = session('s', human('<local-command-stdout>Cleared</local-command-stdout>'));
  expect(await readLog(log)).toMatchObject({ said: [], problems: [] });
});

const HO = { role: 'user', content: 'Ho' };
const event = (type, message) => ({ type: 'event_msg', payload: { type, message } });

test.each([
  [HO, { type: 'entry', message: HI }],
  [HO, { author: 'Ann', content: 'Hi' }],
  [
    HO,
    {
      messages: [
        { role: 'guest', content: 'Hi' },
        { role: 'assistant', content: 'Ha' },
      ],
    },
  ],
  [
    { type: 'user', sessionId: 's', message: HO },
    { type: 'user.', sessionId: 's', message: HI },
  ],
  [
    { type: 'message', message: HO },
    { type: 'message.', message: HI },
  ],
  [HO, { role: 'user', parts: [{ text: 'Hi' }] }],
  [HO, { role: 'user', content: { words: 'Hi' } }],
  [HO, { role: 'user', content: [{ type: 'dictation', text: 'Hi' }] }],
  [
    { type: 'user', sessionId: 's', message: HO },
    { type: 'user', sessionId: 's', content: 'Hi' },
  ],
  [
    { type: 'message', message: HO },
    { type: 'message', message: { role: 'user', words: 'Hi' } },
  ],
  [HO, { role: 'user', content: [{ type: 'text', text: { value: 'Hi' } }] }],
  [HO, { role: 'user', content: 17 }],
  [HO, [HI]],
  [{ type: 'user', sessionId: 's', message: HO }, HI],
  [{ type: 'message', message: HO }, HI],
  [event('user_message', 'Ho'), HI],
  [
    { type: 'message', message: HO },
    { type: 'message', message: { role: 'user', content: [{ type: 'text', words: 'Hi' }] } },
  ],
  [
    event('user_message', 'Ho'),
    { type: 'event_msg', payload: { type: 'item_completed', item: { type: 'UserMessage', content: { words: 'Hi' } } } },
  ],
  [event('user_message', 'Ho'), event('user_message.', 'Hi')],
  [event('user_message', 'Ho'), { type: 'event_msg', payload: { type: 'user_message', words: 'Hi' } }],
  [event('user_message', 'Ho'), { ...event('user_message', 'Hi'), type: 'event' }],
  [event('user_message', 'Ho'), { type: 'said', payload: HI }],
])('a message of an unknown role or type is named beside other dialogue (%#)', async (...records) => {
  const { said, badLines } = await readLog(jsonl(records));
  expect(said.filter((turn) => !turn.startsWith('agent'))).toEqual(['human: Ho']);
  expect(badLines).toMatchObject([{ line: 2, reason: 'messages of an unknown role or type' }]);
});

const HALF_KNOWN = [
  { type: 'text', text: 'Ho' },
  { type: 'dictation', text: 'Hi' },
];

test.each([
  { type: 'user', sessionId: 's', message: { role: 'user', content: HALF_KNOWN } },
  { role: 'user', content: HALF_KNOWN },
  { chat_messages: [{ sender: 'human', content: HALF_KNOWN }] },
])('an unknown block is named, and the text beside it is read (%#)', async (record) => {
  const { said, badLines } = await readLog(jsonl([record]));
  expect({ said, badLines }).toMatchObject({ said: ['human: Ho'], badLines: [{ line: 1 }] });
});

test('a tool result with a copy of its text is no unknown block', async () => {
  const message = { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', text: 'Ho', content: 'Ho' }] };
  for (const record of [message, { type: 'user', sessionId: 's', message }])
    expect(await readLog(jsonl([record]))).toMatchObject({ said: ['tool: Ho'], badLines: [] });
});

test('a person’s words in an unknown kind of block of an export are named', async () => {
  const claude = [
    { sender: 'human', text: 'Ho' },
    { sender: 'human', content: [{ type: 'dictation', text: 'Hi' }] },
  ];
  const node = (parent, content) => ({ parent, message: { author: { role: 'user' }, content } });
  const mapping = {
    a: node(null, { content_type: 'text', parts: ['Ho'] }),
    b: node('a', { content_type: 'dictation', text: 'Hi' }),
  };
  const renamed = { ...mapping, b: node('a', { content_type: 'text', words: ['Hi'] }) };
  const chatGpt = [mapping, renamed].map((each) => ({ mapping: each, current_node: 'b' }));
  for (const conversation of [{ chat_messages: claude }, ...chatGpt])
    expect(await readLog(jsonl([conversation]))).toMatchObject({ said: ['human: Ho'], badLines: [{ line: 1 }] });
});

test('a rollout with calls, whose speech is in no event, is named', async () => {
  const items = [HI, { type: 'function_call', name: 'shell', call_id: 'a' }, { role: 'assistant', content: 'Ha' }];
  const { badLines } = await readLog(jsonl(items.map((payload) => ({ type: 'response_item', payload }))));
  expect(badLines).toMatchObject([{ line: 3, reason: 'messages of an unknown role or type' }]);
});

test('the text blocks of OpenAI’s Responses API are read', async () => {
  const said = (role, type) => ({ role, content: [{ type, text: 'Hi' }] });
  const log = jsonl([said('user', 'input_text'), said('assistant', 'output_text')]);
  expect(await readLog(log)).toMatchObject({ said: ['human: Hi', 'agent: Hi'], badLines: [] });
});
