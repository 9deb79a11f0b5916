import { expect, test } from 'vitest';
import { identicalNotes } from '../../src/passes/merge/identical.ts';
import { applyFixes, filesOf, folderOf, noteWith, tidy, undo } from '../support/folder.ts';

const BODY = '## Tags\nSign every release tag.';

test('one of two identical notes remains, with every inbound link', () => {
  const before = {
    'MEMORY.md': '- [Tags](tags.md) — sign them\n- [Tags](tags-copy.md) — sign them\n- [Uses](sub/uses.md)\n',
    'tags.md': noteWith({ type: 'feedback' }, BODY),
    'tags-copy.md': `\ufeff${noteWith({ name: 'signing' }, BODY).replaceAll('\n', ' \r\n')}`,
    'sub/uses.md': noteWith(
      { related: '"[[tags-copy]]"' },
      '[[signing#Tags|how]] ![[Tags_Copy#Later]] [x](../tags-copy.md#tags) `[[tags-copy]]`\n\n[y][r]\n\n[r]: ../tags-copy.md',
    ),
  };
  const folder = folderOf(before);
  const changes = tidy(folder);

  expect(filesOf(folder)).toEqual({
    'MEMORY.md': '- [Tags](tags.md) — sign them\n- [Uses](sub/uses.md)\n',
    'tags.md': before['tags.md'],
    'sub/uses.md': noteWith(
      { related: '"[[tags]]"' },
      '[[tags#Tags|how]] ![[tags#Later]] [x](../tags.md#tags) `[[tags-copy]]`\n\n[y][r]\n\n[r]: ../tags.md',
    ),
  });
  expect(undo(folder, changes)).toEqual([]);
  expect(filesOf(folder)).toEqual(before);
});

test('many copies with links side by side become one', () => {
  const copies = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.md`, BODY]));
  const folder = folderOf({ ...copies, 'MEMORY.md': 'See [[a]] [[b]] [[c]] [[d]]\n' });
  tidy(folder);
  expect(filesOf(folder)).toEqual({ 'MEMORY.md': 'See [[a]] [[a]] [[a]] [[a]]\n', 'a.md': BODY });
});

test('an entry with another hook stays, and leads to the note that remains', () => {
  const folder = folderOf({ 'a.md': BODY, 'b.md': BODY, 'MEMORY.md': '- [A](a.md) — sign\n- [B](b.md) — key 4A1F\n' });
  tidy(folder);
  expect(folder.index.text).toBe('- [A](a.md) — sign\n- [B](a.md) — key 4A1F\n');
});

test('the pinned copy is the one that remains', () => {
  const folder = folderOf({ 'a.md': BODY, 'b.md': noteWith({ pinned: true }, BODY) });
  applyFixes(folder, identicalNotes(folder));
  expect(Object.keys(filesOf(folder))).toEqual(['b.md']);
});

test.each([
  ['one digit differs', { 'a.md': 'Invoice 7781 is disputed', 'b.md': 'Invoice 7782 is disputed' }],
  ['the names hold the fact', { 'invoice-7781.md': 'Disputed.', 'invoice-7782.md': 'Disputed.' }],
  ['the directories differ', { 'staging/db.md': BODY, 'prod/db.md': BODY }],
  ['a description says more', { 'a.md': BODY, 'b.md': noteWith({ description: 'Use key 4A1F' }, BODY) }],
  ['a field says more', { 'a.md': BODY, 'b.md': noteWith({ owner: 'Ines' }, BODY) }],
  ['they are empty', { 'a.md': '', 'b.md': '\n' }],
  ['a rule file links to each', { 'a.md': BODY, 'b.md': BODY, 'CLAUDE.md': '[[a]] [[b]]' }],
  ['the index cannot be read', { 'a.md': BODY, 'b.md': BODY }, ['MEMORY.md']],
])('both stay when %s', (_, files, unread = []) => {
  const folder = folderOf(files, unread);
  applyFixes(folder, identicalNotes(folder));
  expect(filesOf(folder)).toEqual(files);
});
