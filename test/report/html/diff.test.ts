import { expect, test } from 'vitest';
import { diffView } from '../../../src/report/html/diff.ts';

const shown = (...lines) => String(diffView({ path: 'a.md', kind: 'changed', hunks: [{ line: 1, lines }] }, true));

test('only the words that differ are marked', () => {
  const view = shown('-Run npm on port 80.', '+Run pnpm on port <b>.');
  expect(view).toContain('<del>Run <mark>npm</mark> on port <mark>80</mark>.</del>');
  expect(view).toContain('<ins>Run <mark>pnpm</mark> on port <mark>&lt;b&gt;</mark>.</ins>');
});

test('a long diff starts folded, and keeps every line', () => {
  const view = shown(...Array.from({ length: 40 }, (_, i) => `+Line ${i}`));
  expect(view).not.toContain(' open>');
  expect(view.match(/<ins>/g)).toHaveLength(40);
});
