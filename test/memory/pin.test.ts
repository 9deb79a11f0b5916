import { expect, test } from 'vitest';
import { Note } from '../../src/memory/note.ts';

const noteOf = (text) => new Note('a.md', `${text}\nBody\n`);
const header = (fields) => `---\n${fields}\n---`;

test.each([
  header('pinned:true'),
  header('name: a\nPinned: Yes'),
  header('pinned: "true" # why'),
  header('description: a: b\npinned = true'),
  header('Metadata:\n\tpinned:true'),
  header('metadata: { pinned: true }'),
  header('pinned:\n  true'),
  `\ufeff\r\n<!-- mine,\r\n keep -->\r\n\r\n---\r\npinned: true\r\n---\r`,
])('%j is a pin', (text) => {
  expect(noteOf(text).pin).toEqual({ isSet: true });
});

test.each([header('pinned: No'), header('description: pinned: true'), '```\npinned: true\n```', 'Pinned: Node 20'])(
  '%j is no pin',
  (text) => {
    expect(noteOf(text).pin).toEqual({ isSet: false });
  },
);

test.each([
  [header('pinned: oui'), 2],
  [header('pinned:'), 2],
  [header('pinned: true\npinned: false'), 2],
  [`# Title\n${header('pinned: true')}`, 3],
  ['pinned: true', 1],
])('%j is named at line %i, and left alone', (text, line) => {
  expect(noteOf(text).pin).toMatchObject({ isSet: true, unclear: { line } });
});

test('the other fields of a loose header count too, and a comment above it is kept as one', () => {
  const { fields } = noteOf(`<!-- ask Ann -->\n${header('name:a\nmetadata:\n  type:feedback')}`).header;
  expect(Object.fromEntries(fields)).toEqual({ comment: 'ask Ann', name: 'a', type: 'feedback' });
});
