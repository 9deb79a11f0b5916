import { describe, expect, test } from 'vitest';
import { fitIndex } from '../../../src/passes/index/budget.ts';
import { applyFixes, folderOf, noteWith } from '../../support/folder.ts';

const facts = (length, name) => Array.from({ length }, (_, i) => `- ${name} fact ${i}\n`).join('');

function fitted(index, isFinished = undefined) {
  const folder = folderOf({ 'MEMORY.md': index, 'a.md': 'A.', 'rule.md': noteWith({ type: 'feedback' }, 'Rule.') });
  applyFixes(folder, fitIndex(folder, 'key', isFinished));
  return { index: folder.index.text, more: folder.get('MEMORY-more.md').text };
}

describe.each([
  ['an entry and its sub-items', '- [A](a.md) — first\n  second\n  - third\n  - fourth\n'],
  ['a label and its list', '\nBefore a release:\n- first\n- second\n- third\n'],
  ['a bold label right under a list', '**Releases**\n- first\n- second\n- third\n'],
  ['a label and its code', '\nTo release:\n\n```\nfirst\nsecond\n```\n'],
  ['a table', '\n| Host | Port |\n|---|---|\n| first | 1 |\n| second | 2 |\n'],
  ['a heading and its only entry', '\n## Releases\n\n- [A](a.md) — first\n'],
])('%s', (_, group) => {
  test.each([149, 150, 151, 152, 153, 154, 155, 156])('stay or move together after %i lines', (length) => {
    const { index, more } = fitted(`${facts(length, 'Early')}${group}\n## Rest\n${facts(60, 'Late')}`);
    const lines = group.split('\n').filter(Boolean);
    const counts = [index, more].map((text) => lines.filter((line) => text.split('\n').includes(line)).length);
    expect(counts.sort()).toEqual([0, lines.length]);
  });
});

test('the sub-items of a feedback entry stay with it', () => {
  const entry = '- [Rule](rule.md) — always\n  - even on Fridays\n';
  expect(fitted(facts(210, 'Early') + entry).index).toContain(entry);
});

test('finished work overflows first, unless its note is feedback', () => {
  const [done, rule] = ['- [A](a.md) — shipped\n  - in March\n', '- [Rule](rule.md) — shipped\n'];
  const { index, more } = fitted(done + rule + facts(210, 'Late'), ({ hook }) => hook === 'shipped');
  expect(more).toContain(done);
  expect(index.startsWith(`${rule}- Late fact 0\n`)).toBe(true);
});

test('a heading does not stay for the sake of the link to a page', () => {
  const { index } = fitted(`${facts(210, 'Early')}\n## Last\n- One fact\n- [More](MEMORY-more.md) — the rest\n`);
  expect(index).not.toContain('## Last');
  expect(index).toContain('(MEMORY-more.md)');
});
