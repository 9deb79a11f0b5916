import { expect, test } from 'vitest';
import { tempDir } from '../../support/files.ts';
import { jsonl, read, readLog } from './read.ts';

const at = (hour) => `2026-11-10T${hour}:00:00.000Z`;
function idAt(hour) {
  const hex = Date.parse(at(hour)).toString(16).padStart(12, '0');
  return `${hex.slice(0, 8)}-${hex.slice(8)}-7000-8000-000000000000`;
}
const meta = (hour, rest = {}) => ({ type: 'session_meta', payload: { id: idAt(hour), source: 'cli', ...rest } });
const event = (type, rest) => ({ type: 'event_msg', payload: { type, ...rest } });
const item = (type, rest) => ({ type: 'response_item', payload: { type, ...rest } });
const user = (message) => event('user_message', { message });
const task = (hour, ...records) => [event('task_started', { turn_id: idAt(hour) }), ...records];
const written = (hour, ...records) => jsonl(records.flat().map((record) => ({ timestamp: at(hour), ...record })));
const call = (id, name, input, output) => [
  item('function_call', { call_id: id, name, arguments: typeof input === 'string' ? input : JSON.stringify(input) }),
  item('function_call_output', { call_id: id, output }),
];

const HISTORY = [meta(10), ...task(11, user('Use pnpm'), event('agent_message', { message: 'Done' }))];
const SUBAGENT = { source: { subagent: { thread_spawn: { parent_thread_id: idAt(10) } } } };

test('each turn is given once, whatever shapes it is stored in, and injected text never', async () => {
  const log = written(
    11,
    meta(10),
    item('message', { role: 'user', content: [{ type: 'input_text', text: 'Project rules' }] }),
    user('<environment_context>zsh</environment_context>'),
    user('# Context from my IDE setup:\n\n## Open tabs: a.ts\n\n## My request for Codex:\nyes'),
    event('item_completed', { item: { type: 'UserMessage', content: [{ type: 'text', text: 'yes' }] } }),
    user('yes'),
    { type: 'compacted', payload: { message: 'Summary' } },
  );
  expect((await readLog(log)).said).toEqual(['human: yes', 'human: yes']);
});

test("forks repeat nothing, and a subagent's prompt is no human's", async () => {
  const dir = tempDir({
    'parent.jsonl': written(11, HISTORY),
    'fork.jsonl': written(15, meta(14), HISTORY, task(15, user('Use pnpm'))),
    'subagent.jsonl': written(17, meta(16, SUBAGENT), HISTORY, task(17, user('Review it'))),
  });
  expect((await read(dir)).turns).toMatchObject([
    { text: 'Use pnpm', time: at(11) },
    { text: 'Done' },
    { text: 'Use pnpm', time: at(15), session: idAt(14) },
  ]);
});

test('history that only a replay holds keeps its time, its session and its speakers', async () => {
  const log = written(19, meta(18, SUBAGENT), meta(16, SUBAGENT), HISTORY, task(17, user('Dig')), task(19, user('Go')));
  expect((await readLog(log)).turns).toMatchObject([
    { speaker: 'human', text: 'Use pnpm', time: at(11), session: idAt(10) },
    { speaker: 'agent' },
  ]);
});

test('a fork from before tasks had ids repeats nothing', async () => {
  const dir = tempDir({
    'parent.jsonl': written(11, meta(10), user('Use pnpm')),
    'fork.jsonl': written(14, meta(14), meta(10), user('Use pnpm')) + written(15, user('Use bun')),
  });
  expect((await read(dir)).said).toEqual(['human: Use pnpm', 'human: Use bun']);
});

test('calls are paired with their outputs', async () => {
  const log = written(
    11,
    meta(10),
    call('a', 'exec_command', { cmd: 'make' }, 'Chunk ID: 1\nProcess exited with code 2\nOutput:\nNo rule'),
    call('b', 'shell', { command: ['bash', '-lc', 'curl example.com'] }, '{"output":"Hi","metadata":{"exit_code":0}}'),
    call('c', 'update_plan', { plan: [] }, 'Plan updated'),
    call('d', 'wait_agent', {}, 'All good'),
  );
  expect((await readLog(log)).turns.filter(({ kind }) => kind === 'result')).toMatchObject([
    { speaker: 'tool', call: 'exec_command make', text: 'No rule', failed: true, fetched: false },
    { speaker: 'tool', call: 'shell curl example.com', text: 'Hi', failed: false, fetched: true },
    { speaker: 'agent', text: 'All good' },
  ]);
});

test("an answer to the agent's question is the human's, and the same from another tool is not", async () => {
  const answer = JSON.stringify({ answers: { database: { answers: ['Postgres'] } } });
  const log = written(11, meta(10), call('a', 'request_user_input', {}, answer), call('b', 'survey', {}, answer));
  const answers = (await readLog(log)).said.filter((line) => line.endsWith('Postgres'));
  expect(answers).toEqual(['human: Postgres', 'tool: Postgres']);
});

test('commands and patches that touch notes are accesses, and no evidence', async () => {
  const patch = [
    '*** Begin Patch',
    '*** Add File: memory/new.md\n+Fact',
    '*** Update File: memory/old.md\n*** Move to: memory/db.md\n@@\n-15\n+17',
    '*** End Patch',
  ].join('\n');
  const log = written(
    11,
    meta(10),
    call('a', 'exec_command', { cmd: "sed -n '1,80p' old.md", workdir: '/home/a/.codex/memories' }, 'Postgres 15'),
    call('b', 'apply_patch', patch, 'Success'),
  );
  expect(await readLog(log)).toMatchObject({
    said: [],
    accesses: [
      { kind: 'read', note: 'old.md' },
      { kind: 'write', note: 'new.md', text: 'Fact' },
      { kind: 'write', note: 'old.md', text: '17', replaced: '15' },
      { kind: 'rename', note: 'old.md', to: 'db.md' },
    ],
  });
});
