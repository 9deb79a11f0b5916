import { expect, test } from 'vitest';
import { identicalNotes } from '../../src/passes/merge/identical.ts';
import { applyFixes, filesOf, folderOf, noteWith, tidy, undo } from '../support/folder.ts';

const BODY = '## Tags\nSign every release tag.';

test('one of two identical notes remains, with every inbound link', () => {
  const before = {
    'MEMORY.md': '- [Tags](tags.md) — sign them\n- [Tags](tags-copy.md) — sign them\n- [Uses](sub/uses.md)\n',
    'tags.md': noteWith({ type: 'feedback' }, BODY),
    'tags-copy.md': `\ufeff${noteWith({ name: 'Tags (copy)' }, BODY).replaceAll('\n', ' \r\n')}`,
    'sub/uses.md': noteWith(
      { related: '"[[tags-copy]]"' },
      '[[tags-copy#Tags|how]] ![[Tags_Copy#Later]] [x](../tags-copy.md#tags) `[[tags-copy]]`\n\n[y][r]\n\n[r]: ../tags-copy.md',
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
  const copies = Object.fromEntries(['a', 'a-copy', 'a-copy-2', 'a-copy-3'].map((name) => [`${name}.md`, BODY]));
  const folder = folderOf({ ...copies, 'MEMORY.md': 'See [[a]] [[a-copy]] [[a-copy-2]] [[a-copy-3]]\n' });
  tidy(folder);
  expect(filesOf(folder)).toEqual({ 'MEMORY.md': 'See [[a]] [[a]] [[a]] [[a]]\n', 'a.md': BODY });
});

test('an entry with another hook stays, and leads to the note that remains', () => {
  const folder = folderOf({
    'a.md': BODY,
    'a-copy.md': BODY,
    'MEMORY.md': '- [A](a.md) — sign\n- [A](a-copy.md) — key 4A1F\n',
  });
  tidy(folder);
  expect(folder.index.text).toBe('- [A](a.md) — sign\n- [A](a.md) — key 4A1F\n');
});

test('the pinned copy is the one that remains', () => {
  const folder = folderOf({ 'a.md': BODY, 'a-copy.md': noteWith({ pinned: true }, BODY) });
  applyFixes(folder, identicalNotes(folder));
  expect(Object.keys(filesOf(folder))).toEqual(['a-copy.md']);
});

test.each([
  ['one digit differs', { 'a.md': 'Invoice 7781 is disputed', 'a-copy.md': 'Invoice 7782 is disputed' }],
  ['the names hold the fact', { 'invoice-7781.md': 'Disputed.', 'invoice-7782.md': 'Disputed.' }],
  ['the directories differ', { 'staging/db.md': BODY, 'prod/db.md': BODY }],
  ['a description says more', { 'a.md': BODY, 'a-copy.md': noteWith({ description: 'Use key 4A1F' }, BODY) }],
  ['a field says more', { 'a.md': BODY, 'a-copy.md': noteWith({ owner: 'Ines' }, BODY) }],
  [
    'a description is part of a denial',
    {
      'a.md': 'Not safe to restart.',
      'a-copy.md': noteWith({ description: 'safe to restart' }, 'Not safe to restart.'),
    },
  ],
  ['a nested field says more', { 'a.md': BODY, 'a-copy.md': noteWith({ owner: '\n  name: Ines' }, BODY) }],
  ['a comment says more', { 'a.md': BODY, 'a-copy.md': noteWith({ type: 'project\n# staging only' }, BODY) }],
  [
    'the name fields differ',
    { 'a.md': noteWith({ name: '张伟' }, BODY), 'a-copy.md': noteWith({ name: '李娜' }, BODY) },
  ],
  ['an alias differs', { 'a.md': BODY, 'a-copy.md': noteWith({ aliases: '[Robert]' }, BODY) }],
  [
    'the index titles differ',
    { 'a.md': BODY, 'a-copy.md': BODY, 'MEMORY.md': '- [Alice](a.md)\n- [Robert](a-copy.md)\n' },
  ],
  [
    'only a title that names neither is shared',
    { 'node.md': '# Backups\nNightly.', 'node-2.md': '# Backups\nNightly.' },
  ],
  ['they are empty', { 'a.md': '', 'a-copy.md': '\n' }],
  ['a rule file links to each', { 'a.md': BODY, 'a-copy.md': BODY, 'CLAUDE.md': '[[a]] [[a-copy]]' }],
  ['the index cannot be read', { 'a.md': BODY, 'a-copy.md': BODY }, ['MEMORY.md']],
])('both stay when %s', (_, files, unread = []) => {
  const folder = folderOf(files, unread);
  applyFixes(folder, identicalNotes(folder));
  expect(filesOf(folder)).toEqual(files);
});

test.each([
  ['alice', 'robert'],
  ['staging-db', 'production-db'],
  ['db', 'db-staging'],
  ['server-1', 'server-2'],
  ['server', 'server-2'],
  ['server (1)', 'server (2)'],
  ['taxes', 'taxes (2024)'],
  ['c++', 'c#'],
  ['photo', 'photocopy'],
  ['张伟', '李娜'],
  ['Иван', 'Иванна'],
  ['أحمد', 'محمد'],
])('%s.md and %s.md have two subjects', (a, b) => {
  expect(identicalNotes(folderOf({ [`${a}.md`]: BODY, [`${b}.md`]: BODY }))).toEqual([]);
});

test.each([
  ['address', 'address-copy'],
  ['address', 'address (1)'],
  ['address', 'address copy 2'],
  ['address', 'Copy of address'],
  ['address', 'Address'],
  ['home-address', 'home_address'],
  ['地址', '地址 - 副本'],
  ['住所', '住所のコピー'],
  ['адрес', 'адрес — копия'],
  ['Adresse', 'Adresse - Kopie (2)'],
])('%s.md and %s.md become one', (a, b) => {
  const folder = folderOf({ [`${a}.md`]: BODY, [`${b}.md`]: BODY });
  tidy(folder);
  expect(folder.notes).toHaveLength(1);
});

test('a numbered note is a copy if it calls itself by the plain name', () => {
  const text = noteWith({ name: 'Home address' }, BODY);
  expect(identicalNotes(folderOf({ 'address.md': text, 'address_2.md': text }))).toMatchObject([
    { note: 'address_2.md' },
  ]);
});

test('each subject with one body keeps its own note', () => {
  const folder = folderOf({ 'al.md': BODY, 'robert.md': BODY, 'robert-copy.md': BODY });
  applyFixes(folder, identicalNotes(folder));
  expect(Object.keys(filesOf(folder))).toEqual(['al.md', 'robert.md']);
});

test('an entry under another heading of the index stays', () => {
  const index = (path) => `## Staging\n- [DB](db.md)\n## Production\n- [DB](${path})\n`;
  const folder = folderOf({ 'db.md': BODY, 'db-copy.md': BODY, 'MEMORY.md': index('db-copy.md') });
  tidy(folder);
  expect(folder.index.text).toBe(index('db.md'));
});
