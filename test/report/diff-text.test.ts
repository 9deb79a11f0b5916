import { expect, test } from 'vitest';
import { diffLines } from '../../src/report/diff-text.ts';
import { paintFor } from '../../src/report/terminal.ts';

const shown = (kind, lines, brief = true) =>
  diffLines([{ path: 'a.md', kind, hunks: [{ line: 1, lines }] }], paintFor({}, {}), { brief, named: 'a.md' });

test('a change deep in a long line is shown, even beside an added line', () => {
  const lead = 'word '.repeat(100);
  const { lines } = shown('changed', [' kept', `-${lead}port 8080`, `+${lead}port 8081`, '+Another line']);
  expect(lines).toEqual([
    expect.stringMatching(/^- ….{40,60}8080$/),
    expect.stringMatching(/^\+ ….{40,60}8081$/),
    '+ Another line',
  ]);
});

test('a long new page shows the start of its body, and all of it on request', () => {
  const lines = ['+---', '+name: a', '+---', ...Array.from({ length: 40 }, (_, i) => `+fact ${i}`)];
  expect(shown('created', lines)).toEqual({
    lines: ['a.md (created)', '  + fact 0', '  + fact 1', '  + fact 2', '  … 37 more lines'],
    cut: true,
  });
  expect(shown('created', lines, false).lines).toHaveLength(44);
});
