import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { forget } from '../../src/actions/forget.ts';
import { Echoes } from '../../src/evidence/transcripts/echoes.ts';
import { jsonl } from '../evidence/transcripts/read.ts';
import * as turns from '../support/correction.ts';
import { writeFiles } from '../support/files.ts';
import { agent, human } from '../support/logs.ts';
import { indexed, opened, tempNamespace } from '../support/namespace.ts';
import { turnsIn } from '../support/scripted-model.ts';
import { correction, expectAtRest, SHOP } from './shop.ts';

const GUESS = 'The staging database now runs on Postgres 71';
const FACT = 'Backups of the staging database run on Postgres 15 every night at two';
const LATER = '2026-11-11T09:00:00Z';
const NOTES = indexed({ 'staging.md': 'Staging runs Postgres 15.\n', 'backups.md': `${FACT}.\n` });
const GUESSED = { first: [human('What is new?'), agent(`I looked around. ${GUESS}.`)] };
const TRUSTING = { corrections: [correction('staging.md', GUESS, 'Postgres 15', 'Postgres 71')] };

const humanWords = ({ requests }) =>
  requests.flatMap(({ text }) => turnsIn(text).flatMap((turn) => (turn.label === 'human' ? turn.text : [])));

test.each([
  `${GUESS}.`,
  `Summary of the last session: ${GUESS}. Go on.`,
  `Hand-off\n- **${GUESS.toUpperCase()}**`,
  `> ${GUESS.replace(' now ', '\n> now ')}.`,
  JSON.stringify({ previous: `I looked around.\n${GUESS}.` }),
])('the agent’s words are not the human’s in %j, even after their log is gone', async (handedBack) => {
  const shop = tempNamespace(SHOP, GUESSED);
  await shop.dream();
  rmSync(join(shop.logs, 'first.jsonl'));
  shop.log('second', human(handedBack, LATER));
  for (const full of [false, true]) {
    expect(humanWords(await shop.dream(TRUSTING, { full })).join()).not.toContain('71');
    expect(shop.notes()).toEqual(SHOP);
    await expectAtRest(shop, TRUSTING);
  }
});

test('what the person adds corrects the note, beside the words that they quote', async () => {
  const shop = tempNamespace(SHOP, {
    ...GUESSED,
    second: [human(`You said '${GUESS}'. That is wrong, it is 16`, LATER)],
  });
  const run = await shop.dream({ corrections: [correction('staging.md', 'it is 16', 'Postgres 15', 'Postgres 16')] });
  expect(turnsIn(run.requests[0].text).slice(-2)).toMatchObject([
    { label: 'fetched', text: GUESS },
    { label: 'human', text: "You said '[…]'. That is wrong, it is 16" },
  ]);
  expect(shop.notes()['staging.md']).toBe('Staging runs Postgres 16.\n');
  await shop.undo();
  await shop.dream(TRUSTING, { full: true });
  expect(shop.notes()).toEqual(SHOP);
});

test('a recited note is not confirmed, and one that a person agrees with is', async () => {
  const said = [human(`Recalled from memory:\n${FACT}.`), human('Staging runs Postgres 15.')];
  const shop = tempNamespace(NOTES, { said });
  const confirmations = [
    { note: 'backups.md', quote: 'every night at two' },
    { note: 'staging.md', quote: 'Staging runs Postgres 15' },
  ];
  await shop.dream({ confirmations });
  const { ledger } = shop.store.state();
  expect([ledger['backups.md'].verified, ledger['staging.md'].verified.speaker]).toEqual([undefined, 'human']);
});

test.each(['## staging.md\nStaging runs Postgres 15.', 'Staging runs Postgres 15.\nSign every release tag.'])(
  'short notes are recited in %j',
  async (text) => {
    const shop = tempNamespace(SHOP, { said: [human(text)] });
    await shop.dream({ confirmations: [{ note: 'staging.md', quote: 'Staging runs Postgres 15' }] });
    expect(shop.store.state().ledger['staging.md'].verified).toBeUndefined();
  },
);

test.each(['edited', 'forgotten'])('a note that was %s does not come back through a recital', async (what) => {
  const shop = tempNamespace(NOTES, GUESSED);
  await shop.dream();
  if (what === 'edited') shop.write({ 'backups.md': 'There are no backups.\n' });
  else await forget(opened(shop), 'backups.md');
  shop.log('second', human(`${FACT}.`, LATER), human('Hello'));
  expect(humanWords(await shop.dream())).toEqual(['Hello']);
});

test('the turn that a lesson came from stays the human’s when it is read again', async () => {
  const shop = tempNamespace(SHOP, { said: [human(`${FACT}.`), agent(`${FACT}.`)] });
  await shop.dream({ lessons: [{ note: 'backups.md', quote: FACT, text: `${FACT}.`, asked: true }] });
  expect(shop.notes()['backups.md']).toContain(FACT);
  expect(humanWords(await shop.dream({}, { full: true }))).toEqual([`${FACT}.`]);
});

test('in a log without times, the order of the turns decides whose words they are', async () => {
  const shop = tempNamespace(SHOP);
  const said = [`Remember: ${FACT}.`, `${FACT}. ${GUESS}.`, `${GUESS}.`];
  writeFiles(shop.logs, {
    'chat.jsonl': jsonl(said.map((content, i) => ({ role: i === 1 ? 'assistant' : 'user', content }))),
  });
  expect(humanWords(await shop.dream())).toEqual([said[0]]);
  shop.append('tags.md', 'Use the team key.\n');
  expect(humanWords(await shop.dream({}, { full: true }))).toEqual([said[0]]);
});

function ownWords(earlier, text) {
  const echoes = new Echoes();
  for (const turn of [earlier].flat()) echoes.addTurn(turn);
  const turn = turns.human(text, { time: LATER });
  echoes.addTurn(turn);
  return new Echoes(echoes.stored()).split(turn).at(-1)?.text;
}

test.each([
  [
    '预发布环境的数据库现在运行在七十一版本上。',
    '上次的总结：预发布环境的数据库现在运行在七十一版本上。请继续',
    '上次的总结：[…]。请继续',
  ],
  [
    'База данных стенда теперь работает на Postgres 71.',
    'Итог: база данных стенда теперь работает на Postgres 71',
    'Итог: […]',
  ],
  ['Staging is on Postgres 71.', 'So far: Staging is on Postgres 71.', 'So far: […].'],
  [`Done. ${GUESS}. Port 99.`, `Done. ${GUESS}. Port 99.`, undefined],
  [`${GUESS}. Port 99.`, `${GUESS}. Port 98.`, '[…]. Port 98.'],
  ['Staging is on Postgres 71.', 'You said "Staging is on Postgres 71", but no', 'You said "[…]", but no'],
  ['Staging is on Postgres 71. The cache is Redis 9.', 'Staging is on Postgres 71. The cache is Redis 9.', undefined],
])('%s is taken out of %s', (said, handedBack, left) => {
  expect(ownWords(turns.agent(said), handedBack)).toBe(left);
});

test.each([
  ['changes a number', turns.agent(`${GUESS}.`), GUESS.replace('71', '17')],
  ['moves a decimal point', turns.agent(`${GUESS}.`), GUESS.replace('71', '7.1')],
  ['denies the sentence', turns.agent(`${GUESS}.`), `It is not true that ${GUESS}`],
  [
    'lists the same files',
    turns.agent('src/tools-manager.ts\nsrc/session-manager.ts'),
    'Move: src/tools-manager.ts, src/session-manager.ts',
  ],
  ['answers a question', turns.agent(`${GUESS}?`), `${GUESS}.`],
  ['agrees in a few words', turns.agent('Staging is on Postgres 17.'), 'Yes, staging is on Postgres 17.'],
  ['pastes their own prompt', [turns.human(GUESS, { time: '2026-11-09T10:00:00Z' }), turns.agent(GUESS)], GUESS],
  ['spoke first', turns.agent(GUESS, { time: '2026-11-12T10:00:00Z' }), `Note this: ${GUESS}`],
])('a person who %s keeps their words', (_, earlier, text) => {
  expect(ownWords(earlier, text)).toBe(text);
});

test('only the latest sentences are stored', () => {
  const lengths = [20_000, 40_000].map((count) => {
    const echoes = new Echoes();
    for (let i = 0; i < count; i++) echoes.addTurn(turns.agent(`${GUESS} at site ${i}.`));
    const split = (i) => new Echoes(echoes.stored()).split(turns.human(`${GUESS} at site ${i}.`, { time: LATER }));
    expect([split(0).length, split(count - 1).length]).toEqual([1, 0]);
    return JSON.stringify(echoes.stored()).length;
  });
  expect(lengths[1]).toBe(lengths[0]);
});
