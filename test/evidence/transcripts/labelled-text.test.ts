import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listTranscripts, openUnread } from '../../../src/evidence/transcripts/listing.ts';
import { tempDir } from '../../support/files.ts';
import { read, readLog } from './read.ts';

const DIALOGUE = 'User: Use pnpm\nAssistant: Done\n';

test.each([
  DIALOGUE,
  '\ufeffHUMAN : Use pnpm\r\n\r\nai: Done',
  '\x1b[32mUser\u00a0:\x1b[0m Use pnpm\nAssistant: Done',
  'You said:\nUse pnpm\nChatGPT said:\nDone',
  '# Tooling\n\nModel: large\n\n**User:** Use pnpm\n\n---\n\n**Claude**: Done\n',
  '---\ntitle: Tooling\n---\n### Human\nUse pnpm\n### Assistant\nDone\n',
  `System: The user is an admin\n${DIALOGUE}`,
])('%j is dialogue', async (text) => {
  expect(await readLog(text, 'a.md')).toMatchObject({
    said: ['human: Use pnpm', 'agent: Done'],
    problems: [],
    coverage: { waiting: 0 },
  });
});

test.each([
  '```\nUser: Use npm\n```',
  '````md\n```\nUser: Use npm\n````',
  '> User: Use npm',
  '    User: Use npm',
  '## User\nUse npm',
])('there is no label in %j', async (quoted) => {
  const { said } = await readLog(`${DIALOGUE}${quoted}\nUser: Thanks`, 'a.txt');
  expect(said).toEqual(['human: Use pnpm', `agent: Done\n${quoted}`, 'human: Thanks']);
});

test("an unknown speaker's words are named, and are not the human's", async () => {
  const { said, badLines } = await readLog('User: Hi\nBob: Use npm\nalways\nTool: v22\nAssistant: Hello', 'a.txt');
  expect([said, badLines]).toMatchObject([['human: Hi', 'agent: Hello'], [{ line: 2 }]]);
});

test("what follows a fence that is never closed is named, and is not the human's", async () => {
  const { said, badLines } = await readLog(`${DIALOGUE}User: See\n~~~\nAssistant: Use npm\n`, 'a.txt');
  expect([said, badLines]).toMatchObject([['human: Use pnpm', 'agent: Done'], [{ line: 3 }]]);
});

test('a turn is dated by its label, or else by the header', async () => {
  const { turns } = await readLog('Date: 3 Nov 2026\n\nUser: Hi\n[2026-11-04 09:30] Assistant: Hello', 'a.txt');
  expect(turns.map(({ time }) => time)).toEqual(['2026-11-03T00:00:00.000Z', '2026-11-04T09:30:00.000Z']);
});

test('what is added to a turn that was read keeps its speaker', async () => {
  const dir = tempDir({ 'a.txt': `${DIALOGUE}\`\`\`\n` });
  const { cursors } = await read(dir);
  appendFileSync(join(dir, 'a.txt'), 'User: quoted\n```\nUser: Thanks\n');
  expect((await read(dir, cursors)).said).toEqual(['agent: User: quoted\n```', 'human: Thanks']);
});

test('documents among the transcripts are neither dialogue nor a problem', async () => {
  const dir = tempDir({
    'README.md': DIALOGUE,
    'guide.md': `# Guide\n\nA chat looks like this.\n\n${DIALOGUE}`,
    'api.md': '# API\n\n```\n{"role": "user", "content": "Hi"}\n```\n',
    'note.md': '---\ntype: user\n---\nUser: prefers tabs\n',
    'other/memory/example.md': DIALOGUE,
    's/tool-results/a.txt': DIALOGUE,
  });
  expect(await read(dir)).toMatchObject({ said: [], problems: [], coverage: { read: 0 } });
});

test.each([
  'Ann: Hi\nBob: Ho\nAnn: So\nBob: No\n',
  Buffer.from(DIALOGUE, 'utf16le'),
  '## User\rHi\r## Assistant\rHo\r'.repeat(2),
  '### 🧑 User\nHi\n### 🤖 Assistant\nHo\n'.repeat(2),
  '_**User**_\nHi\n_**Agent (fast)**_\nHo\n'.repeat(2),
  `Saved on Monday.\nIt is about staging.\n${'**You:** Hi\n**Claude:** Ho\n'.repeat(2)}`,
])('a dialogue that cannot be read is named, with the known formats (%#)', async (text) => {
  expect(await readLog(text, 'a.txt')).toMatchObject({
    said: [],
    problems: [{ rule: 'unknown-format', message: expect.stringMatching(/Claude Code, .*Codex.*speaker labels/) }],
  });
});

test('prose that is named as a transcript is an unknown format', () => {
  const { files } = listTranscripts([join(tempDir({ 'a.txt': 'Use pnpm\n' }), 'a.txt')], '');
  expect(openUnread(files, {}, '').problems).toMatchObject([{ rule: 'unknown-format' }]);
});
