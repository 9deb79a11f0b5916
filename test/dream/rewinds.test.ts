import { describe, expect, test } from 'vitest';
import { forget } from '../../src/actions/forget.ts';
import { review } from '../../src/actions/review.ts';
import { staleness } from '../../src/actions/staleness.ts';
import { jsonl, readLog } from '../evidence/transcripts/read.ts';
import { writeFiles } from '../support/files.ts';
import { agent, human, session, tool } from '../support/logs.ts';
import { OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { correction, except, expectAtRest, SHOP } from './shop.ts';

const TYPO = 'Staging is on Postgres 71';
const MEANT = 'Staging is on Postgres 17';
const SCRIPT = { corrections: [correction('staging.md', TYPO, 'Postgres 15', 'Postgres 71')] };
const minute = (i) => new Date(Date.UTC(2026, 10, 10, 12, i)).toISOString();

/** Each record follows the one before it, unless it names the position of its parent in `after`. */
function chained(...records) {
  const linked = records.flat().map(({ after, ...record }, i) => {
    const parent = after === undefined ? i - 1 : after;
    return { parentUuid: parent < 0 ? null : `s-${parent}`, ...record };
  });
  return session('s', linked);
}
const after = (position, record) => ({ ...record, after: position });
const event = (payload) => ({ type: 'event_msg', payload });
const rollout = (...events) =>
  jsonl(
    [{ type: 'session_meta', payload: { id: 's', cwd: '/shop' } }, ...events.map(event)].map((record, i) => ({
      timestamp: minute(i),
      ...record,
    })),
  );
const [asks, replies] = ['user_message', 'agent_message'].map((type) => (message) => ({ type, message }));
const rolledBack = (turns) => ({ type: 'thread_rolled_back', num_turns: turns });
const piLog = (...entries) =>
  jsonl([
    { type: 'session', id: 's', cwd: '/shop' },
    ...entries.map(([role, text, parent], i) => ({
      type: 'message',
      id: `e${i}`,
      parentId: i === 0 ? null : `e${parent ?? i - 1}`,
      timestamp: minute(i),
      message: { role, content: [{ type: 'text', text }] },
    })),
  ]);

/** Each writes a greeting and `said`, and then, if there is a `next` prompt, a rewind and that prompt. */
const LOGS = {
  'Claude Code': (said, next) =>
    chained(human('Hello'), agent('Hi'), human(said), agent('Noted'), next ? after(1, human(next)) : []),
  Codex: (said, next) =>
    rollout(asks('Hello'), replies('Hi'), asks(said), replies('Noted'), ...(next ? [rolledBack(1), asks(next)] : [])),
  pi: (said, next) =>
    piLog(
      ['user', 'Hello'],
      ['assistant', 'Hi'],
      ['user', said],
      ['assistant', 'Noted'],
      ...(next ? [['user', next, 1]] : []),
    ),
};

function shopSaying(said, write = LOGS['Claude Code']) {
  const shop = tempNamespace(SHOP);
  const rewind = (next = 'Never mind') => writeFiles(shop.logs, { 's.jsonl': write(said, next) });
  rewind('');
  const status = async (note = 'staging.md') => (await staleness(opened(shop))).notes.find(({ path }) => path === note);
  return { ...shop, rewind, status };
}

describe.each(Object.entries(LOGS))('in a log of %s', (_, write) => {
  test('what a rewind took back is not read', async () => {
    const shop = shopSaying(TYPO, write);
    shop.rewind();
    const run = await shop.dream(SCRIPT);
    expect(run.requests[0].text).toMatch(/Hello.*Hi.*Never mind/s);
    expect(run.requests[0].text).not.toMatch(/71|Noted/);
    expect(run.after.transcripts.skipped).toHaveProperty(['turns that a rewind took back']);
    expect([shop.notes(), run.doubts]).toEqual([SHOP, []]);
  });

  test('a note that was corrected by such a turn becomes doubtful, once', async () => {
    const shop = shopSaying(TYPO, write);
    await shop.dream(SCRIPT);
    shop.rewind();
    const reason = `Change 1.1 rests on words that a rewind took back: “${TYPO}”`;
    expect((await shop.dream(SCRIPT)).doubts).toEqual([{ note: 'staging.md', reason }]);
    expect(await shop.status()).toMatchObject({ status: 'doubtful', reason, verifiedBy: null });
    await expectAtRest(shop, SCRIPT);
    expect((await shop.dream(SCRIPT, { full: true })).doubts).toEqual([]);
    expect((await shop.status()).status).toBe('doubtful');
  });

  test('a prompt that is sent again in the same words still stands', async () => {
    const shop = shopSaying(TYPO, write);
    await shop.dream(SCRIPT);
    shop.rewind(TYPO);
    expect((await shop.dream(SCRIPT)).doubts).toEqual([]);
    expect((await shop.status()).verifiedBy.text).toBe(TYPO);
  });
});

test('the prompt that replaces a typo corrects the note, and leaves no doubt', async () => {
  const shop = shopSaying(TYPO);
  await shop.dream(SCRIPT);
  shop.rewind(MEANT);
  const run = await shop.dream({ corrections: [correction('staging.md', MEANT, 'Postgres 71', 'Postgres 17')] });
  expect([shop.notes()['staging.md'], run.doubts]).toEqual(['Staging runs Postgres 17.\n', []]);
  expect((await shop.status()).verifiedBy.text).toBe(MEANT);
});

test.each(['before', 'after'])('an undo %s the dream that meets the rewind leaves no doubt', async (when) => {
  const shop = shopSaying(TYPO);
  await shop.dream(SCRIPT);
  shop.rewind();
  if (when === 'after') await shop.dream(SCRIPT);
  await shop.undo('1.1');
  await shop.dream(SCRIPT, { full: true });
  expect(shop.notes()).toEqual(SHOP);
  expect((await shop.status()).status).not.toBe('doubtful');
});

test('a held change is dropped, even if the settings would now apply it', async () => {
  const shop = shopSaying(TYPO);
  const [{ id }] = (await shop.dream(SCRIPT, { apply: 'none' })).held;
  shop.rewind();
  const run = await shop.dream(SCRIPT);
  expect([shop.notes(), run.after.held, run.complete]).toEqual([SHOP, 0, true]);
  expect(run.problems).toMatchObject([{ rule: 'taken-back', message: expect.stringContaining(id) }]);
  expect((await shop.status()).reason).toMatch(/^A held change to it rested on/);
});

test('a change that a person accepted becomes doubtful, with no model', async () => {
  const shop = shopSaying(TYPO);
  const [{ id }] = (await shop.dream(SCRIPT, { apply: 'none' })).held;
  await review(opened(shop), { accept: [id] });
  shop.rewind();
  await shop.dream({}, OFFLINE);
  expect(shop.store.state().ledger['staging.md'].doubt.reason).toMatch(/^Change 2\.1 rests on/);
});

test('a queued suspect is not judged', async () => {
  const shop = shopSaying(TYPO);
  expect((await shop.dream(except('judge', () => ({ changes: 'none' }), SCRIPT))).after.queued).toBe(1);
  shop.rewind();
  expect((await shop.dream(SCRIPT)).prompts).not.toContain('judge');
  expect([shop.notes(), (await shop.status()).reason]).toEqual([SHOP, expect.stringMatching(/^It was suspected/)]);
});

test('a confirmation is withdrawn', async () => {
  const shop = shopSaying('We are still on 15');
  await shop.dream({ confirmations: [{ note: 'staging.md', quote: 'still on 15' }] });
  shop.rewind();
  await shop.dream();
  expect(await shop.status()).toMatchObject({ status: 'doubtful', verifiedBy: null });
});

describe('a lesson', () => {
  const RULE = 'Deploy only on Tuesdays';
  const lessons = (asked) => ({ lessons: [{ note: 'deploys.md', quote: RULE, text: `${RULE}.`, asked }] });

  test('that was written becomes doubtful, and forgetting it leaves none of its words', async () => {
    const shop = shopSaying(RULE);
    await shop.dream(lessons(true));
    shop.rewind();
    expect((await shop.dream()).doubts).toMatchObject([{ note: 'deploys.md' }]);
    await forget(opened(shop), 'deploys.md');
    expect(Object.values(shop.stateFiles()).join()).not.toContain('Tuesdays');
  });

  test('that waits to recur is dropped', async () => {
    const shop = shopSaying(RULE);
    await shop.dream(lessons(false));
    expect(shop.store.state().lessons).toHaveLength(1);
    shop.rewind();
    await shop.dream();
    expect(shop.store.state().lessons).toEqual([]);
  });
});

test('a rewind in a fork takes nothing back from the log that it copied', async () => {
  const shop = shopSaying(TYPO);
  writeFiles(shop.logs, { 't.jsonl': LOGS['Claude Code'](TYPO) });
  await shop.dream(SCRIPT);
  writeFiles(shop.logs, { 't.jsonl': LOGS['Claude Code'](TYPO, 'Never mind') });
  expect((await shop.dream(SCRIPT)).doubts).toEqual([]);
});

test('a write to the memory in an abandoned branch still counts', async () => {
  const write = tool('Write', { file_path: '/shop/memory/a.md', content: TYPO }, 'Done');
  const { said, accesses } = await readLog(chained(human(TYPO), write, after(-1, human(MEANT))));
  expect([said, accesses]).toMatchObject([[`human: ${MEANT}`], [{ kind: 'write', note: 'a.md' }]]);
});

const [A, B, C, OK] = [human('a'), human('b'), human('c'), agent('ok')];
const BOUNDARY = { type: 'system', subtype: 'compact_boundary' };
const REMINDER = '<system-reminder>Be brief.</system-reminder>';
const WRAPPED = (text) => human(`<ide_opened_file>a.ts</ide_opened_file>${text}${REMINDER}`);
const CAVEAT = { ...human('<local-command-caveat>Caveat</local-command-caveat>'), isMeta: true };
const piSays = (text, parent) => ['user', text, parent];
const archived = (log) =>
  jsonl([
    { kind: 'header', generation: 1 },
    ...log
      .trim()
      .split('\n')
      .map((line) => ({ row: { event_json: line } })),
  ]);
const completed = (text) => ({ type: 'item_completed', item: { type: 'UserMessage', content: [{ text }] } });

test.each([
  ['two rewinds to one place', chained(A, OK, A, after(1, B), after(1, C)), 'ac'],
  ['a rewind over several prompts', chained(A, OK, B, OK, B, OK, after(1, C)), 'ac'],
  [
    'a rewind over a compaction',
    chained(A, OK, B, after(-1, { ...BOUNDARY, logicalParentUuid: 's-2' }), B, after(1, C)),
    'ac',
  ],
  ['a rewind in JSON with spaces', chained(A, OK, B, after(1, C)).replaceAll('":', '": '), 'ac'],
  ['a rewind after a long line', chained(A, OK, { ...B, pad: 'x'.repeat(300_000) }, after(1, C)), 'ac'],
  ['a rewind of a prompt between wrappers', chained(A, OK, WRAPPED('b'), OK, after(1, C)), 'ac'],
  ['a rewind to a prompt between wrappers', chained(A, OK, B, OK, after(1, WRAPPED('c'))), 'ac'],
  [
    'a rewind that a local command follows',
    chained(A, OK, B, OK, after(1, CAVEAT), human('<command-name>/model</command-name>'), C),
    'ac',
  ],
  ['a cleared context', chained(A, OK, after(-1, CAVEAT), human('<command-name>/clear</command-name>'), B), 'ab'],
  [
    'a notice that quotes a command',
    chained(A, OK, B, after(1, human('<task-notification>Ran <command-name>/x</command-name></task-notification>'))),
    'ab',
  ],
  [
    'a rewind to a paste',
    chained(A, OK, B, after(1, WRAPPED('<pasted_content id="p">x</pasted_content id="p">'))),
    'a',
  ],
  ['a notice in brackets', chained(A, OK, B, after(1, human('[Background job ended with code 1]'))), 'ab'],
  ['a known prompt of the harness', chained(A, OK, B, after(1, human('Stop hook feedback: go on'))), 'ab'],
  ['a compaction', chained(A, OK, after(-1, BOUNDARY), B), 'ab'],
  ['a sidechain', chained(A, OK, after(-1, { ...C, isSidechain: true }), after(1, B)), 'ab'],
  ['a progress record', chained(A, OK, B, after(1, { type: 'progress' }), C), 'abc'],
  ['a late tool result', chained(A, OK, B, after(1, tool('Bash', {}, 'x')[1]), C), 'abc'],
  ['a notice', chained(A, OK, B, after(1, human('<task-notification>Done</task-notification>'))), 'ab'],
  ['a session in two terminals', chained(A, OK, B, after(1, C), after(2, A)), 'abca'],
  ['a log whose parents are all null', chained([A, OK, B].map((record) => after(-1, record))), 'ab'],
  ['a rollback of two turns', rollout(asks('a'), asks('b'), asks('b'), rolledBack(2), asks('c')), 'ac'],
  ['two rollbacks', rollout(asks('a'), asks('b'), asks('c'), rolledBack(1), rolledBack(1)), 'a'],
  ['a rollback in capitals', rollout(asks('a'), asks('b'), { ...rolledBack(1), type: 'THREAD_ROLLED_BACK' }), 'a'],
  ['a rollback of no turn', rollout(asks('a'), rolledBack(0)), 'a'],
  ['a rollback of too many', rollout(asks('a'), rolledBack(9), asks('b')), 'b'],
  [
    'a rollback of prompts that are logged twice',
    rollout(asks('a'), asks('b'), asks('c'), completed('c'), rolledBack(2)),
    'a',
  ],
  ['a return to an earlier branch of pi', piLog(piSays('a'), piSays('b'), piSays('c', 0), piSays('d', 1)), 'abd'],
  ['a branch in an archive of OpenClaw', archived(piLog(piSays('a'), piSays('b'), piSays('c', 0))), 'ac'],
  ['a stray reply in pi', piLog(piSays('a'), piSays('b'), ['assistant', 'ok', 0]), 'ab'],
])('%s', async (_, log, prompts) => {
  const { turns } = await readLog(log);
  expect(turns.flatMap(({ speaker, text }) => (speaker === 'human' ? text : [])).join('')).toBe(prompts);
});

test.each(Object.entries(LOGS))(
  'a rewind is found in a log of %s that was saved as an indented array',
  async (_, write) => {
    const records = write(TYPO, MEANT)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const { said } = await readLog(JSON.stringify(records, null, 2), 'log.json');
    expect(said).toEqual(['human: Hello', 'agent: Hi', `human: ${MEANT}`]);
  },
);

test('a rollback with no count takes back the last prompt', async () => {
  const { said } = await readLog(rollout(asks('Hello'), asks(TYPO), rolledBack(null), asks(MEANT)));
  expect(said).toEqual(['human: Hello', `human: ${MEANT}`]);
});
