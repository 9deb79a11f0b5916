import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { forget } from '../../src/actions/forget.ts';
import { historyOf } from '../../src/actions/history.ts';
import { staleness } from '../../src/actions/staleness.ts';
import { contextOf } from '../../src/evidence/context.ts';
import { contextRows } from '../../src/report/context-text.ts';
import { historyText, lineRanges } from '../../src/report/history-text.ts';
import { paintFor } from '../../src/report/terminal.ts';
import { SHOP, UPGRADE, WE_UPGRADED } from '../dream/shop.ts';
import { filesWith, sent } from '../privacy/person.ts';
import { agent, human, tool } from '../support/logs.ts';
import { OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { fake } from '../support/secret-forms.ts';

const HOLD = { apply: 'none' };
const why = async (shop, note) =>
  historyText(historyOf(await staleness(opened(shop)), shop.store, note), { paint: paintFor({}, {}), target: 'shop' });
const contextIn = (shop) => shop.store.state().held[0].change.evidence[0].context;

test('a held change keeps the turns around its quote, and shows them once the log is gone', async () => {
  const chat = [
    human('Good morning'),
    human('Is the rehearsal over?'),
    agent('Which cluster do you mean?'),
    ...[1, 2, 3].map((n) => tool('Bash', { command: `make step${n}` }, `step ${n} passed`)),
    human(`The blue one. ${WE_UPGRADED}, for a trial.`),
    agent('Noted.\u001b[2J'),
    human('Thanks'),
    agent('Goodbye'),
  ];
  const shop = tempNamespace(SHOP, { chat });
  await shop.dream(UPGRADE, HOLD);
  rmSync(join(shop.logs, 'chat.jsonl'));
  expect(contextIn(shop).map(({ text }) => text)).toEqual([
    'Is the rehearsal over?',
    'Which cluster do you mean?',
    'step 3 passed',
    `The blue one. ${WE_UPGRADED}, for a trial.`,
    'Noted.\u001b[2J',
    'Thanks',
  ]);
  const shown = await why(shop, 'staging');
  expect(shown).toMatch(/\| agent, .*\n *\| {3}Which cluster.*> human, .*\n *> {3}The blue one/s);
  expect(shown).toContain('Noted.\\u001b[2J');
});

test('the context is redacted before it is cut, and is sent to no judge', async () => {
  const key = `sk-ant-api03-${fake(93)}AA`;
  const chat = [agent('Marmots first.'), agent(`${'word '.repeat(200)}${key}${' x'.repeat(220)}`), human(WE_UPGRADED)];
  const shop = tempNamespace(SHOP, { chat });
  const run = await shop.dream(UPGRADE, HOLD);
  expect(contextIn(shop)[1].text).toMatch(/^….*REDACTED/i);
  expect(filesWith(fake(16), shop.stateRoot)).toEqual([]);
  expect(sent({ requests: run.requests.filter(({ prompt }) => prompt === 'judge') })).not.toContain('Marmots');
});

test.each([
  ['held', HOLD],
  ['applied', {}],
])(
  'forgetting a note takes the context from a change to another that is %s, and leaves its quote',
  async (_, options) => {
    const chat = [human('Her quokka is called Pip.'), agent('What a sweet marsupial!'), human(WE_UPGRADED)];
    const shop = tempNamespace({ ...SHOP, 'quokka.md': 'Her quokka is called Pip.\n' }, { chat });
    await shop.dream(UPGRADE, options);
    expect(filesWith('marsupial', shop.stateRoot)).not.toEqual([]);
    await forget(opened(shop), 'quokka');
    expect([...filesWith('quokka', shop.stateRoot), ...filesWith('marsupial', shop.stateRoot)]).toEqual([]);
    expect(await why(shop, 'staging')).toContain(`“${WE_UPGRADED}”`);
  },
);

test('a quote of code opens to whole lines with their number, and to its commit', () => {
  const base = { speaker: 'tool', kind: 'result', session: '', commit: 'abcdef012345' };
  const text = Array.from({ length: 200 }, (_, i) => `const value${i} = ${i};`).join('\n');
  const code = { ...base, id: 'code', source: 'code', file: 'a.ts', line: 11, text };
  const message = { ...base, id: 'message', source: 'prose', file: '', line: 0, text: 'Add the values' };
  const start = text.indexOf('value100');
  const context = contextOf(code, { start, end: start + 8 }, [message, code]);
  const [commit, lines] = contextRows({ turn: 'code', text: 'value100', commit: base.commit, context });
  expect(commit).toMatchObject({ label: 'the message of commit abcdef0', text: 'Add the values', isQuoted: false });
  expect(lines).toMatchObject({ label: 'a.ts, from line 92', isQuoted: true });
  expect(lines.text).toMatch(/^const value81 = 81;\n.*\nconst value117 = 117;$/s);
});

test("a note's history names the writes that introduced its lines, after a rename and without the log", async () => {
  const path = '/home/me/memory/staging.md';
  const chat = [
    tool('Write', { file_path: path, content: 'Staging runs Postgres 15.\nIt has one replica.\n' }, 'ok'),
    tool('Edit', { file_path: path, old_string: 'It has one replica.', new_string: 'It has two replicas.' }, 'ok'),
  ];
  const shop = tempNamespace({ 'staging.md': 'Staging runs Postgres 15.\nIt has two replicas.\n' }, { chat });
  const expected = /line 2: It has two replicas.\n.*12:02 UTC, .*chat.jsonl:3\n +line 1: Staging .*\n.*chat.jsonl:1\n/;
  expect(await why(shop, 'staging')).toMatch(expected);
  await shop.dream({}, OFFLINE);
  rmSync(join(shop.logs, 'chat.jsonl'));
  renameSync(join(shop.memory, 'staging.md'), join(shop.memory, 'stage.md'));
  expect(await why(shop, 'stage')).toMatch(expected);
});

test('lines are named in ranges', () => {
  expect([[4], [3, 7, 8, 9, 11, 12]].map(lineRanges)).toEqual(['line 4', 'lines 3, 7-9, 11-12']);
});
