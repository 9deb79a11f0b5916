import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { askChoices } from '../../src/cli/setup-prompts.ts';

const [ENTER, DOWN, CTRL_C] = ['\r', '\u001b[B', '\u0003'];
const FIRST = { model: 'none', readCode: false, hooks: true, schedule: true };

/** Each answer is typed once its question waits for keys. */
async function answering(answers, offer = {}) {
  const [input, output] = [new PassThrough(), new PassThrough().resume()];
  const asked = askChoices({ given: {}, current: FIRST, cost: '', hasScheduler: true, ...offer }, { input, output });
  for (const keys of answers) {
    await expect.poll(() => input.listenerCount('keypress')).toBeGreaterThan(0);
    input.write(keys);
    await new Promise((resolve) => setImmediate(resolve));
  }
  return asked;
}

test('Enter alone chooses no model, and so is not asked about code', async () => {
  expect(await answering([ENTER, ENTER, ENTER])).toEqual(FIRST);
});

test('each answer is taken', async () => {
  expect(await answering([DOWN + ENTER, 'y', 'n', 'n'])).toEqual({
    model: { via: 'claude-login' },
    readCode: true,
    hooks: false,
    schedule: false,
  });
});

test('on a second run, Enter keeps what is in force', async () => {
  const current = { model: { via: 'mine' }, readCode: true, hooks: false, schedule: false };
  expect(await answering([ENTER, ENTER, ENTER, ENTER], { current })).toEqual(current);
});

test('Ctrl-C midway chooses nothing', async () => {
  expect(await answering([DOWN + ENTER, CTRL_C])).toBeUndefined();
});
