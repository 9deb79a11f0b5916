import { expect, test } from 'vitest';
import { clip, count, number, shellWord, size, usd } from '../../src/text/wording.ts';

test('amounts read as people write them', () => {
  expect([count(1, 'note'), count(1200, 'entry', 'entries')]).toEqual(['1 note', '1,200 entries']);
  expect([999, -1000, 1234567, 1234.5].map(number)).toEqual(['999', '-1,000', '1,234,567', '1,234.5']);
  expect([0, 0.0012, 2].map(usd)).toEqual(['$0.00', '$0.0012', '$2.00']);
  expect([999, 25_000, 1_250_000].map(size)).toEqual(['999 B', '25 KB', '1.3 MB']);
});

test('clipping leaves no half character', () => {
  expect(clip('ab🚀cd', 4)).toBe('ab…');
});

test('a path is quoted only when a shell needs it', () => {
  expect(['./a/b.md', "it's $HOME"].map(shellWord)).toEqual(['./a/b.md', "'it'\\''s $HOME'"]);
});
