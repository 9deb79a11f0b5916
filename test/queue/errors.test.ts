import { expect, test } from 'vitest';
import { errorCode } from '../../src/errors.ts';
import { explain } from '../../src/queue/redis.ts';

const coded = (code) => Object.assign(new Error('canary'), { code });

test.each([new DOMException('canary', 'AbortError'), coded(7), coded({}), coded(null), null])(
  'an error whose code is no string is explained without its text: %s',
  (error) => {
    expect(errorCode(error)).toBeUndefined();
    expect(explain(error)).toMatch(/^A bug in memdream/);
    expect(explain(error)).not.toContain('canary');
  },
);

test("the negative codes of BullMQ's scripts are Redis's failures", () => {
  expect(explain(coded(-1))).toMatch(/^Redis failed a command/);
});
