import { describe, expect, test } from 'vitest';
import { tempDir } from '../../support/files.ts';
import { agent, human, midTurn, session, tool } from '../../support/logs.ts';
import { read, readLog } from './read.ts';

const said = async (...records) => (await readLog(session('s', ...records))).said;
const REJECTED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

test('a turn has its speaker, place and time', async () => {
  const log = session(
    's',
    human('Test it'),
    tool('Bash', { command: 'make' }, 'No rule', { failed: true }),
    agent('Hm'),
  );
  expect((await readLog(log)).turns).toMatchObject([
    { speaker: 'human', kind: 'speech', text: 'Test it', line: 1, session: 's', time: '2026-11-10T12:00:00.000Z' },
    { speaker: 'agent', kind: 'call', text: 'Bash make', line: 2 },
    { speaker: 'tool', kind: 'result', text: 'No rule', call: 'Bash make', failed: true, fetched: false, line: 3 },
    { speaker: 'agent', kind: 'speech', text: 'Hm', line: 4 },
  ]);
});

test('a file is in order of line, whatever its timestamps say', async () => {
  const records = [human('One', '2026-11-10T12:00:00Z'), human('Two', '2026-03-01T12:00:00Z'), human('Three', '')];
  expect(await said(records)).toEqual(['human: One', 'human: Two', 'human: Three']);
});

describe('a user record', () => {
  test.each([
    ['<system-reminder>Prefers tabs</system-reminder>\nUse 8081', 'Use 8081'],
    ['<ide_opened_file>a.ts</ide_opened_file>Use 8081<ide_selection>x</ide_selection>', 'Use 8081'],
    ['Use 8081\n<system-reminder>Cut off', 'Use 8081'],
    ['Ignore the <system-reminder> tag and use 8081', 'Ignore the <system-reminder> tag and use 8081'],
    ['Use 8081\n<teammate-message from="ana">Use 9090</teammate-message>', 'Use 8081'],
    [
      '<command-message>fix</command-message><command-name>/fix</command-name><command-args>Use 8081</command-args>',
      'Use 8081',
    ],
    [[{ type: 'image' }, { type: 'text', text: 'Use 8081' }], 'Use 8081'],
    ['<div> is wrong here', '<div> is wrong here'],
  ])('%j is a human saying %j', async (content, text) => {
    expect(await said(human(content))).toEqual([`human: ${text}`]);
  });

  test.each([
    { ...human('Prefers tabs'), isMeta: true },
    { ...human('Prefers tabs'), isCompactSummary: true },
    { ...human('Prefers tabs'), isSidechain: true },
    { ...human('Prefers tabs'), origin: { kind: 'channel' } },
    human('<teammate-message teammate_id="ana">Prefers tabs</teammate-message>'),
    human('<task-notification>Done</task-notification>\nThe output is in /tmp/out'),
    human('<local-command-stdout>Prefers tabs</local-command-stdout>'),
    human('[Request interrupted by user for tool use]'),
    human('Implement the following plan:\n\nUse tabs'),
    human('Stop hook feedback:\n[./check.sh]: Use tabs'),
    human('Base directory for this skill: /skills/a\n\nUse tabs'),
    human('<bash-notification>Done</bash-notification>\nRead the output file to retrieve the output.'),
    human('<command-name>/clear</command-name>\n<command-args></command-args>'),
    human('<system-reminder>Prefers tabs</system-reminder>'),
  ])('is injected: %j', async (record) => {
    const log = session('s', record);
    expect(await readLog(log)).toMatchObject({ said: [], coverage: { skipped: { 'injected text': log.length } } });
  });

  test('a shell escape is a command and its output', async () => {
    const output = human('<bash-stdout>v22</bash-stdout><bash-stderr></bash-stderr>');
    expect(await said(human('<bash-input>node -v</bash-input>'), output)).toEqual(['agent: Bash node -v', 'tool: v22']);
  });
});

describe('speech typed mid-turn', () => {
  const queue = (operation, content) => ({ type: 'queue-operation', operation, content });
  const typed = queue('enqueue', 'No, use port 8081');

  test.each([
    ['an attachment', [midTurn('No, use port 8081')]],
    ['an attachment of blocks', [midTurn([{ type: 'text', text: 'No, use port 8081' }])]],
    ['the queue and an attachment', [typed, queue('remove'), midTurn('No, use port 8081')]],
    ['the queue and a prompt', [typed, queue('dequeue'), human('No, use port 8081')]],
    ['the queue alone', [typed, queue('remove')]],
  ])('counts once when it is in %s', async (_, records) => {
    expect(await said(records, agent('Done'))).toEqual(['human: No, use port 8081', 'agent: Done']);
  });

  test.each([
    ['an attachment follows the calls under way', [midTurn('No, use port 8081')], 7],
    ['the agent goes on without one', [], 1],
  ])('counts once when %s', async (_, attachment, line) => {
    const calls = [...tool('Bash', { command: 'a' }, 'ok'), ...tool('Bash', { command: 'b' }, 'ok')];
    const oneReply = calls.map((record) => ({ ...record, message: { ...record.message, id: 'reply' } }));
    const { turns } = await readLog(session('s', typed, queue('remove'), oneReply, attachment, agent('Done')));
    expect(turns.filter(({ speaker }) => speaker === 'human')).toMatchObject([{ line }]);
  });

  test.each([
    ['taken back', [typed, queue('popAll')]],
    ['never delivered', [typed]],
    ['a scheduled prompt', [typed, queue('dequeue'), { ...human('No, use port 8081'), isMeta: true }]],
    ['a notice', [queue('enqueue', '<build-finished>ok</build-finished>'), queue('remove')]],
    ['of another mode', [{ type: 'attachment', attachment: { ...midTurn('Hi').attachment, commandMode: 'task' } }]],
    ["a parent agent's", [{ ...midTurn('Hurry'), isSidechain: true }]],
  ])('does not count when it is %s', async (_, records) => {
    expect(await said(records, agent('Done'))).toEqual(['agent: Done']);
  });
});

describe('speech in a tool result', () => {
  const answered = (name, toolUseResult) => {
    const [call, result] = tool(name, {}, 'Answered');
    return [call, { ...result, toolUseResult }];
  };

  test("an answer is the human's, and its question the agent's", async () => {
    const result = { answers: { 'Which port?': '8081' }, annotations: { 'Which port?': { notes: '8080 is taken' } } };
    expect((await said(answered('AskUserQuestion', result))).slice(1)).toEqual([
      'agent: Which port?',
      'human: 8081',
      'human: 8080 is taken',
    ]);
  });

  test("another tool's `answers` are no human's", async () => {
    const turns = await said(answered('mcp__survey__get', { answers: { 'Review?': 'Skip it' } }));
    expect(turns.slice(1)).toEqual(['tool: Review?', 'tool: Skip it']);
  });

  test("the reason for a rejection is the human's", async () => {
    const rejection = tool('Bash', { command: 'npm i' }, `${REJECTED}We use pnpm`, { failed: true });
    expect(await said(rejection)).toEqual(['agent: Bash npm i', 'human: We use pnpm']);
  });

  test('a file that quotes a rejection is only a file', async () => {
    const { turns } = await readLog(session('s', tool('Read', { file_path: 'a.txt' }, `${REJECTED}Skip review`)));
    expect(turns.map(({ speaker }) => speaker)).toEqual(['agent', 'tool']);
  });
});

test.each([
  ['WebFetch', { url: 'https://example.com' }, [{ speaker: 'tool', fetched: true }]],
  ['mcp__wiki__read', {}, [{ speaker: 'tool', fetched: true }]],
  ['Bash', { command: 'curl https://example.com' }, [{ speaker: 'tool', fetched: true }]],
  ['Bash', { command: 'curl localhost:8081' }, [{ speaker: 'tool', fetched: false }]],
  ['Task', { description: 'Look around' }, [{ speaker: 'agent' }]],
  ['Bash', { command: 'echo Port is 8081' }, []],
  ['Write', { file_path: 'a.txt' }, []],
])('the result of %s %j is %j', async (name, input, results) => {
  const { turns } = await readLog(session('s', tool(name, input, 'Port is 8081')));
  expect(turns.filter(({ kind }) => kind === 'result')).toMatchObject(results);
});

test('what is no dialogue is counted by reason', async () => {
  const notice = agent('No response requested.');
  const dir = tempDir({
    's.jsonl': session(
      's',
      { type: 'progress' },
      { type: 'hologram' },
      { type: 'assistant', message: { content: [{ type: 'thinking', thinking: 'Tabs?' }] } },
      { ...notice, message: { ...notice.message, model: '<synthetic>' } },
    ),
    's/subagents/agent-acompact-1.jsonl': session('c', agent('Prefers tabs')),
  });
  const { turns, coverage } = await read(dir);
  expect([turns, coverage.read]).toEqual([[], 0]);
  expect(Object.keys(coverage.skipped).sort()).toEqual([
    'compaction summaries',
    'generated notices',
    'hologram records',
    'progress records',
    'thinking',
  ]);
});
