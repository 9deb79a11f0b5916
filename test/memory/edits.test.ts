import fc from 'fast-check';
import { expect, test } from 'vitest';
import { invert, replacements } from '../../src/memory/edits.ts';
import { splice } from '../../src/text/spans.ts';
import { filesOf, folderOf } from '../support/folder.ts';

const TEXT = 'The staging database runs Postgres 15 on port 5432.\n';
const upgrade = replacements('a.md', TEXT, [{ start: 35, end: 37, text: '17' }]);

test('edits do what their splices do, and their inverse takes it back', () => {
  const piece = fc.string({ unit: fc.constantFrom('a', 'b', '\r\n', '🚀'), maxLength: 6 });
  fc.assert(
    fc.property(fc.array(fc.tuple(piece, piece, piece)), (parts) => {
      let text = '';
      const splices = parts.map(([kept, old, replacement]) => {
        text += `${kept}.${old}`;
        return { start: text.length - old.length, end: text.length, text: replacement };
      });
      const folder = folderOf({ 'a.md': text });
      const landed = folder.apply(replacements('a.md', text, splices));
      expect(folder.get('a.md').text).toBe(splice(text, splices));
      folder.apply(invert(landed.edits));
      expect(folder.get('a.md').text).toBe(text);
    }),
    { seed: 5 },
  );
});

test('an edit finds its span after the text around it changed', () => {
  const folder = folderOf({ 'a.md': `New line.\n${TEXT.replace('5432.', '5432. It is small.')}` });
  folder.apply(upgrade);
  expect(folder.get('a.md').text).toBe('New line.\nThe staging database runs Postgres 17 on port 5432. It is small.\n');
});

test('an edit does not land on a sentence in which another number has changed, which may be about something else', () => {
  const text = 'The database runs Postgres 15 on server 1.\n';
  const edits = replacements('a.md', text, [{ start: 27, end: 29, text: '17' }]);
  expect(folderOf({ 'a.md': text.replace('server 1', 'server 2') }).apply(edits)).toBeUndefined();
});

test.each([
  ['missing', { 'a.md': 'We have 15 users.\n' }],
  ['ambiguous', { 'a.md': `\n${TEXT}${TEXT}` }],
  ['in a file that is gone', {}],
])('when one span is %s, no edit applies', (_, files) => {
  const folder = folderOf(files);
  expect(folder.apply([{ op: 'create', path: 'b.md', text: 'New.' }, ...upgrade])).toBeUndefined();
  expect(filesOf(folder)).toEqual(files);
});

test.each([
  { op: 'create', path: 'a.md', text: 'Other.' },
  { op: 'create', path: 'locked.md', text: 'Other.' },
  { op: 'delete', path: 'a.md', text: 'As it once was.' },
])('$op never destroys unseen text in $path', (edit) => {
  expect(folderOf({ 'a.md': TEXT }, ['locked.md']).apply([edit])).toBeUndefined();
});
