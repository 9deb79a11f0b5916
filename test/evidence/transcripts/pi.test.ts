import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../../support/files.ts';
import { jsonl, read, readLog } from './read.ts';

const log = (...messages) =>
  jsonl([
    { type: 'session', id: 's', cwd: '/app' },
    ...messages.map((message, i) => ({ type: 'message', timestamp: 1794312000 + i, message })),
    { type: 'compaction', summary: 'The user wants tabs' },
  ]);
const user = (content, rest = {}) => ({ role: 'user', content, ...rest });
const SENDER = 'Sender (untrusted metadata):\n```json\n{"name": "Ann"}\n```\n\n';

test.each([
  '[OpenClaw heartbeat poll]',
  '[cron:7 digest 2026-11-10 12:00] Send the digest',
  '[Tue 2026-11-10 12:00 UTC] [Subagent Context] Find the invoice',
  `${SENDER}[Inter-session message] Hello`,
  '[Bootstrap pending]\nRead BOOTSTRAP.md',
  'System: [2026-11-10 12:00:01 UTC] Exec completed',
  'Chat window (untrusted, chronological):\n#1 Bob: use tabs',
])("%j is no human's", async (text) => {
  expect((await readLog(log(user(text)))).said).toEqual([]);
});

test.each([
  '[Tue 2026-11-10 12:00 GMT+1] [urgent] Use pnpm',
  `System: [2026-11-10 12:00:01 UTC] Exec completed\n\n${SENDER}${SENDER}[Tue 2026-11-10 12:00 UTC] [urgent] Use pnpm`,
  '[Telegram Ann id:7 2026-11-10 12:00 UTC] [urgent] Use pnpm\n[message_id: 4]',
  '<skill name="deploy">Steps</skill>\n\n[urgent] Use pnpm',
])('the speech in %j is found', async (text) => {
  expect((await readLog(log(user(text)))).said).toEqual(['human: [urgent] Use pnpm']);
});

test("tools are read, and neither the memory nor another session is a human's word", async () => {
  const used = (name, input, text) => [
    { role: 'assistant', content: [{ type: 'toolCall', id: name, name, arguments: input }] },
    { role: 'toolResult', toolCallId: name, content: [{ type: 'text', text }] },
  ];
  const { said, accesses } = await readLog(
    log(
      user('Hello', { provenance: { kind: 'inter_session' } }),
      ...used('edit', { path: 'memory/db.md', oldText: '15', newText: '17' }, 'Replaced'),
      ...used('memory_search', { query: 'db' }, 'Postgres 15'),
      { role: 'bashExecution', command: 'node -v', output: 'v22', exitCode: 0 },
    ),
  );
  expect(said).toEqual(['agent: memory_search db', 'agent: bash node -v', 'tool: v22']);
  expect(accesses).toMatchObject([{ kind: 'write', note: 'db.md', text: '17', replaced: '15' }]);
});

test('a role is known in any case, and an unknown one is named', async () => {
  const { said, badLines } = await readLog(log(user('Hi', { role: 'User ' }), user('Ho', { role: 'guest' })));
  expect([said, badLines]).toMatchObject([['human: Hi'], [{ line: 3 }]]);
});

test('an archived session goes on from its cursor, and the index of sessions is no log', async () => {
  const dir = tempDir({ 's.jsonl': log(user('Hi')), 'sessions.json': '{\n "agent:main:main": {"sessionId": "s"}\n}' });
  const { cursors } = await read(dir);
  for (const cursor of Object.values(cursors)) cursor.seen = '';
  renameSync(join(dir, 's.jsonl'), join(dir, 's.jsonl.reset.2026-11-11T04-00-00.000Z'));
  expect(await read(dir, cursors)).toMatchObject({ said: [], problems: [] });
});

test.each([
  ['missing', ''],
  ['torn at its start', 'sion","id":"s","cwd":"/app"}\n'],
  ['torn at its end', '{"type":"session","id":"s","cw\n'],
  ['torn after its first brace', '{\n'],
  ['torn after a later bracket', '{"type":"session","tools":[\n'],
  ['torn after a comma', '{"type":"session",\n'],
])('a log whose first line is %s is read', async (_, first) => {
  const rest = log(user('Hi'), { role: 'assistant', content: 'Ho' }).replace(/.*\n/, '');
  expect((await readLog(first + rest)).said).toEqual(['human: Hi', 'agent: Ho']);
});
