import { expect, test } from 'vitest';
import { Note } from '../../src/memory/note.ts';
import { bodyWithout, statementsOf } from '../../src/memory/statements.ts';
import { textOf } from '../../src/text/spans.ts';

const note = new Note(
  'n.md',
  '---\nname: n\n---\n## Oil\n- Lasts long. Run `a. B` first.\n\n## Wick\nTrim it.\n\n```\nOne. Two.\n```\n',
);
const statements = statementsOf(note);

test('a body is cut into sentences, but never inside code', () => {
  expect(statements.map((span) => textOf(note.text, span).trim())).toEqual([
    'Lasts long.',
    'Run `a. B` first.',
    'Trim it.',
    '```\nOne. Two.\n```',
  ]);
});

test('a heading and a bullet go with their last statement', () => {
  expect(bodyWithout(note, statements.slice(0, 2))).toBe('## Wick\nTrim it.\n\n```\nOne. Two.\n```');
  expect(bodyWithout(note, statements.slice(1))).toBe('## Oil\n- Lasts long.');
});

test('a bullet that stays for its children keeps its words', () => {
  const nested = new Note('n.md', '- Lamp\n  - Trim it.\n');
  expect(bodyWithout(nested, statementsOf(nested).slice(0, 1))).toBe('- Lamp\n  - Trim it.');
});

test('blank lines inside code stay', () => {
  const code = '~~~\na\n\n\nb\n~~~';
  const spaced = new Note('n.md', `One.\n\nTwo.\n\n${code}\n`);
  expect(bodyWithout(spaced, statementsOf(spaced).slice(1, 2))).toBe(`One.\n\n${code}`);
});
