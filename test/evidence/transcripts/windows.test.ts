import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tempDir } from '../../support/files.ts';
import { agent, human, midTurn, session, tool } from '../../support/logs.ts';
import { jsonl, read, readLog } from './read.ts';

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

test.each([
  ['words', 'word '.repeat(60_000).trim()],
  ['emoji', `a${'🌙'.repeat(60_000)}`],
])('a long paste of %s is read whole, over several windows', async (_, text) => {
  const { turns, windows } = await readLog(session('s', human(text)));
  expect(windows.length).toBeGreaterThan(1);
  expect(turns.map((turn) => turn.text).join('')).toBe(text);
  expect(turns.every((turn) => turn.text.isWellFormed())).toBe(true);
});

test('a private key is not cut in two', async () => {
  const key = `-----BEGIN KEY-----\n${'abcd\n'.repeat(400)}-----END KEY-----`;
  const { turns } = await readLog(session('s', human(`${'x '.repeat(9500)}\n${key}`)));
  expect(turns.at(-1).text).toBe(key);
});

test('when results overflow, the most relevant and then the latest stay', async () => {
  const results = Array.from({ length: 60 }, (_, i) => tool('Bash', { command: 'make' }, `${i} ${'x'.repeat(900)}`));
  const relevance = ({ text }) => ({ 3: 5, 59: 0 })[Number.parseInt(text, 10)] ?? 1;
  const { turns } = await read(tempDir({ 's.jsonl': session('s', results) }), {}, { relevance });
  const kept = turns.filter(({ kind }) => kind === 'result').map(({ text }) => Number.parseInt(text, 10));
  expect(kept).toEqual([3, ...Array.from({ length: 18 }, (_, i) => 41 + i)]);
});

const words = fc.constantFrom('Yes', 'Non, 八千八十一 🌙', 'long '.repeat(3990).trim(), 'longer '.repeat(7000).trim());
const step = fc.oneof(
  words.map((text) => ({ records: [human(text)], typed: text })),
  words.map((text) => ({ records: [midTurn(text)], typed: text, claudeCodeOnly: true })),
  words.map((text) => ({ records: [agent(text)] })),
  words.map((text) => ({ records: tool('Bash', { command: 'make' }, 'Built').toSpliced(1, 0, agent(text)) })),
  fc.constant({ records: tool('Read', { file_path: '/x/memory/a.md' }, 'Port 8080') }),
  fc.constant({ records: [{ type: 'progress' }], claudeCodeOnly: true }),
);
const messagesOf = (log) => log.split('\n').flatMap((line) => (line ? JSON.parse(line).message : []));
const LAYOUTS = {
  claudeCode: (log) => `${log.replace('\n', '\nnot JSON\n\n')}{"type":"us`,
  lines: (log) => jsonl(messagesOf(log)),
  array: (log) => JSON.stringify(messagesOf(log)),
  object: (log) => JSON.stringify({ messages: messagesOf(log) }),
  indented: (log) => JSON.stringify({ messages: messagesOf(log) }, null, 1),
};

test('every byte is accounted for, and stopping after each window changes nothing', async () => {
  const file = fc.tuple(fc.constantFrom(...Object.keys(LAYOUTS)), fc.array(step, { maxLength: 14, size: 'max' }));
  const property = fc.asyncProperty(fc.array(file, { minLength: 1, maxLength: 3 }), async (specs) => {
    const files = {};
    let typed = '';
    for (const [i, [layout, all]] of specs.entries()) {
      const steps = all.filter(({ claudeCodeOnly }) => layout === 'claudeCode' || !claudeCodeOnly);
      const records = [agent('Hello', `2026-11-0${i + 1}T12:00:00Z`), steps.map((step) => step.records)];
      files[`${i}.json`] = LAYOUTS[layout](session(`session-${i}`, records));
      typed += steps.map((step) => step.typed ?? '').join('');
    }
    if (specs[0][0] === 'claudeCode') files['fork.json'] = files['0.json'];
    const dir = tempDir(files);
    const size = sum(Object.values(files).map((text) => Buffer.byteLength(text)));

    const straight = await read(dir);
    const heard = straight.turns.filter(({ speaker }) => speaker === 'human');
    expect(sum(heard.map(({ text }) => text.length))).toBe(typed.length);
    expect(straight.coverage.waiting).toBe(Object.values(files).filter((text) => text.endsWith('"us')).length * 11);

    let resumed = { cursors: {} };
    for (const { turns, accesses, badLines } of straight.windows) {
      resumed = await read(dir, resumed.cursors, { most: 1 });
      expect([resumed.turns, resumed.accesses, resumed.badLines]).toEqual([turns, accesses, badLines]);
      const parts = [resumed.coverage.read, resumed.coverage.waiting, ...Object.values(resumed.coverage.skipped)];
      expect([sum(parts), Math.min(0, ...parts)]).toEqual([size, 0]);
    }
    expect(resumed.cursors).toEqual(straight.cursors);
  });
  await fc.assert(property, { seed: 2026, numRuns: 60, endOnFailure: true });
});

const resultsIn = ({ turns }) => turns.filter(({ kind }) => kind === 'result').map(({ text }) => text);
const make = (output) => tool('Bash', { command: 'make' }, output);
const filler = Array.from({ length: 30 }, (_, i) => tool('Bash', { command: `cat ${i}` }, 'x'.repeat(900)));

test('a result that repeats the run before it replaces that run, unless a human spoke in between', async () => {
  const log = session('s', ['red', 'red', 'green', 'red'].map(make), human('Why is that?'), make('red'));
  expect(resultsIn(await readLog(log))).toEqual(['red', 'green', 'red', 'red']);
});

test('the last run of a command is kept with an earlier one that ranks high', async () => {
  const relevance = ({ text }) => ({ red: 5, amber: 0.1, green: 0.1 })[text] ?? 1;
  const log = session('s', ['red', 'amber', 'green'].map(make), filler);
  const kept = resultsIn(await read(tempDir({ 's.jsonl': log }), {}, { relevance }));
  expect(kept.filter((text) => text.length < 9)).toEqual(['red', 'green']);
});

test('pasted text is never crowded out', async () => {
  const log = session('s', human('What is this?\n<pasted_content>E_FROZEN</pasted_content>'), filler);
  const relevance = ({ text }) => (text.includes('E_FROZEN') ? 0.1 : 1);
  expect(resultsIn(await read(tempDir({ 's.jsonl': log }), {}, { relevance }))[0]).toContain('E_FROZEN');
});

test('a failure and its fix are kept, however they rank', async () => {
  const failure = tool('Bash', { command: 'make' }, 'red');
  failure[1].message.content[0].is_error = true;
  const relevance = ({ text }) => (text.length < 9 ? 0.1 : 1);
  const kept = resultsIn(
    await read(tempDir({ 's.jsonl': session('s', failure, make('green'), filler) }), {}, { relevance }),
  );
  expect(kept.slice(0, 2)).toEqual(['red', 'green']);
});
