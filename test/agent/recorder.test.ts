import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createRecorder, erase, pause, resume } from '../../src/index.ts';
import { readFiles } from '../support/files.ts';
import { ownMemory } from './own-memory.ts';

/** The customer and the agent by turns. */
const chat = (...texts) => texts.map((content, i) => ({ role: i % 2 ? 'assistant' : 'user', content }));

function conversation() {
  const own = ownMemory();
  const again = () => createRecorder(own.memory, 'c1', own.options);
  const lines = () =>
    (existsSync(own.store.recordings) ? readFiles(own.store.recordings)['c1.jsonl'].trim().split('\n') : []).map(
      (line) => JSON.parse(line),
    );
  return { ...own, ...again(), again, lines, said: () => lines().map(({ content }) => content[0].text) };
}

test('each message is recorded once, with its time, by whichever recorder is given it', async () => {
  const { record, again, lines, said } = conversation();
  expect(await record(chat('yes', 'Sure?'))).toEqual({ recorded: 2, withheld: 0 });
  const history = chat('yes', 'Sure?', 'yes', 'Done.');
  history[0].content = [{ type: 'text', text: 'yes', cache_control: { type: 'ephemeral' } }];
  await Promise.all([record(history), again().record(history), record(history.slice(0, 2))]);
  expect(said()).toEqual(['yes', 'Sure?', 'yes', 'Done.']);
  expect(lines()[0]).toEqual({
    role: 'user',
    content: [{ type: 'text', text: 'yes' }],
    timestamp: expect.stringMatching(/^20.*Z$/),
  });
});

test('a history that was trimmed or retried repeats nothing', async () => {
  const { record, said } = conversation();
  await record(chat('a', 'b', 'c', 'd'));
  await record(chat('c', 'd', 'e', 'f'));
  await record(chat('c', 'd', 'e', 'g'));
  await record(chat('a', 'b', 'c', 'd', 'e', 'g'));
  expect(said().join('')).toBe('abcdefg');
});

test('tool calls are kept; secrets, card numbers, thinking and copies of notes are not', async () => {
  const { record, lines } = conversation();
  const view = { type: 'tool_use', id: 't1', name: 'memory', input: { command: 'view', path: '/memories/a.md' } };
  const lookUp = { type: 'tool_use', id: 't2', name: 'orders', input: { card: '4111111111111111' } };
  const result = (id, content) => ({ type: 'tool_result', tool_use_id: id, content });
  await record(
    chat(
      `My token is ghp_${'a1B2c3'.repeat(6)}`,
      [{ type: 'thinking', thinking: 'Hm.' }, view, lookUp],
      [result('t1', 'The note.'), result('t2', [{ type: 'text', text: 'Shipped.' }])],
    ),
  );
  expect(lines().map(({ content }) => content)).toEqual([
    [{ type: 'text', text: 'My token is ‹redacted›' }],
    [view, { ...lookUp, input: { card: '‹redacted›' } }],
    [result('t1', ''), result('t2', 'Shipped.')],
  ]);
});

test('what is said while paused is not recorded, then or later', async () => {
  const { memory, options, record, again, said } = conversation();
  await record(chat('a', 'b'));
  await pause(memory, options);
  expect(await record(chat('a', 'b', 'private', 'quiet'))).toEqual({ recorded: 0, withheld: 2 });
  await resume(memory, options);
  await again().record(chat('a', 'b', 'private', 'quiet', 'also private', 'hush', 'c', 'd'));
  expect(said()).toEqual(['a', 'b', 'c', 'd']);
  expect(JSON.stringify(readFiles(options.state))).not.toContain('private');
});

test('after a pause that the recorder did not see, only a time shows that a message came outside it', async () => {
  const { memory, options, record, said } = conversation();
  await pause(memory, options);
  const history = [...chat('undated'), { role: 'user', content: 'during', timestamp: new Date().toISOString() }];
  await new Promise((resolve) => setTimeout(resolve, 2));
  await resume(memory, options);
  history.push({ role: 'user', content: 'after', timestamp: new Date().toISOString() });
  expect(await record(history)).toEqual({ recorded: 1, withheld: 2 });
  await record([...history, ...chat('next')]);
  expect(said()).toEqual(['after', 'next']);
});

test('an open conversation does not bring back what was erased', async () => {
  const { memory, options, store, record, again, call, said } = conversation();
  await record(chat('old', 'b'));
  expect(await erase(memory, options)).toMatchObject({ unfinished: [] });
  expect(await record(chat('old', 'b'))).toEqual({ recorded: 0, withheld: 2 });
  await call('view', { path: '/memories' });
  expect(existsSync(store.dir)).toBe(false);
  await again().record(chat('old', 'b', 'new', 'c'));
  expect(said()).toEqual(['new', 'c']);
});

test('bad arguments are refused', async () => {
  const { memory, options, record } = conversation();
  expect(() => createRecorder(memory, '../c1', options)).toThrow('conversation');
  await expect(record([{ role: 'user' }])).rejects.toThrow('messages[0].content');
  await expect(record([{ role: 'user', content: 'a', timestamp: '01/02/2026' }])).rejects.toThrow('Write times as');
});
