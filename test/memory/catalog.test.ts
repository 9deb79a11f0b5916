import { expect, test } from 'vitest';
import { folderOf, noteWith } from '../support/folder.ts';

const { catalog } = folderOf(
  {
    'deploy_notes.md': noteWith({ name: 'shipping', aliases: '[release, db]' }, '# How we ship'),
    'db.md': 'Postgres.',
    'v1-10.md': 'A version.',
    'ops/backups.md': noteWith({ name: 'release' }, 'Nightly.'),
    'en/intro.md': 'Hello.',
    'en/db.md': 'Databases.',
    'ru/intro.md': 'Привет.',
  },
  ['locked_away.md', 'private'],
);
const found = (path) => ({ kind: 'found', path });

test.each([
  ['path', 'en/intro', found('en/intro.md')],
  ['stem', 'backups', found('ops/backups.md')],
  ['name', 'shipping', found('deploy_notes.md')],
  ['title', 'How we ship', found('deploy_notes.md')],
  ['folded form', 'Deploy-Notes.md', found('deploy_notes.md')],
  ['path before alias', 'db', found('db.md')],
  ['name before alias', 'release', found('ops/backups.md')],
  ['the name of an unread note', 'locked-away', found('locked_away.md')],
  ['a stem that two notes share', 'intro', { kind: 'ambiguous', paths: ['en/intro.md', 'ru/intro.md'] }],
  ['other digits', 'v11-0', { kind: 'missing' }],
  ['the wrong directory', 'old/backups', { kind: 'misplaced', path: 'ops/backups.md' }],
])('a wiki link by %s', (_, target, resolution) => {
  expect(catalog.resolve('MEMORY.md', { form: 'wiki', target })).toEqual(resolution);
});

test.each([
  ['intro.md', found('en/intro.md')],
  ['../db.md', found('db.md')],
  ['ops/backups.md', found('ops/backups.md')],
  ['/memories/db.md', found('db.md')],
  ['Backups.md', { kind: 'misplaced', path: 'ops/backups.md' }],
  ['../../plans/roadmap.md', { kind: 'elsewhere' }],
  ['/etc/motd.md', { kind: 'elsewhere' }],
  ['../private/a.md', { kind: 'elsewhere' }],
  ['./../ops', { kind: 'elsewhere' }],
])('a Markdown link from en/ to %s', (target, resolution) => {
  expect(catalog.resolve('en/db.md', { form: 'inline', target })).toEqual(resolution);
});

test.each(['wiki', 'inline'])('a new %s address leads to its note from anywhere', (form) => {
  const paths = ['db.md', 'en/db.md', 'ru/intro.md', 'ops/backups.md'];
  for (const from of paths) {
    for (const path of paths) {
      const target = catalog.address(from, { form, target: 'old' }, path);
      expect(catalog.resolve(from, { form, target })).toEqual(found(path));
    }
  }
});
