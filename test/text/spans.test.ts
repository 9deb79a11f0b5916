import fc from 'fast-check';
import { expect, test } from 'vitest';
import { difference, lineNumber, linesAround, overlapsAny, splice, textOf } from '../../src/text/spans.ts';

test('a difference covers whole words', () => {
  expect(difference('runs Postgres 15 now', 'runs Postgres 17 now')).toEqual({ start: 14, end: 16, text: '17' });
});

test('a difference turns the one text into the other, and splits no character', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '🚀', '🚁') });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const change = difference(before, after);
      expect(splice(before, [change])).toBe(after);
      expect(change.text.isWellFormed()).toBe(true);
    }),
    { seed: 1 },
  );
});

test('a span is placed by its lines', () => {
  const text = 'one\r\ntwo\r\nthree';
  expect(textOf(text, linesAround(text, { start: 6, end: 7 }))).toBe('two\r\n');
  expect([0, 4, 5, 12].map((at) => lineNumber(text, at))).toEqual([1, 1, 2, 3]);
});

test('spans that only touch do not overlap', () => {
  const spans = [1, 4].map((start) => ({ start, end: start + 2 }));
  const covered = [0, 1, 2, 3, 4, 5, 6].filter((start) => overlapsAny(spans, { start, end: start + 1 }));
  expect(covered).toEqual([1, 2, 4, 5]);
});
