import { expect, test } from 'vitest';
import { paintFor, safe } from '../../src/report/terminal.ts';

test.each([
  [true, {}, true],
  [true, { NO_COLOR: '1' }, false],
  [true, { NO_COLOR: '' }, true],
  [true, { TERM: 'dumb' }, false],
  [false, {}, false],
  [false, { FORCE_COLOR: '1' }, true],
  [false, { FORCE_COLOR: '1', NO_COLOR: '1' }, false],
])('terminal: %s, environment: %o, colour: %s', (isTTY, env, coloured) => {
  expect(paintFor({ isTTY }, env).red('text') !== 'text').toBe(coloured);
});

test('control characters are spelled out, and other text stays', () => {
  expect(safe('a\u001b[2J\r\n\u202e\t日本語 🌙')).toBe('a\\u001b[2J\\u000d\\u000a\\u202e\t日本語 🌙');
});
