import { expect, test } from 'vitest';
import { newEntry } from '../../../src/memory/index/new-entry.ts';
import { folderOf, noteWith, tidy } from '../../support/folder.ts';

function entryIn(index, path, text) {
  const folder = folderOf({ 'MEMORY.md': index, [path]: text });
  return newEntry(folder.get(path), folder);
}

test.each([
  ['project_api_limits.md', { description: 'What the API allows' }, '[API limits]', 'What the API allows'],
  ['a.md', { name: 'deploy-steps', description: 'In order' }, '[Deploy steps]', 'In order'],
  ['a.md', { name: 'notes.md', description: 'In order' }, '[Notes]', 'In order'],
  ['a.md', { name: 'The `sync` job', description: 'Nightly' }, '[The sync job]', 'Nightly'],
  ['retro_2026-03-01.md', { description: 'Went well' }, '[Retro 2026-03-01]', 'Went well'],
  ['wbs234-fix.md', { description: 'How WBS-23.4 ended' }, '[WBS-23.4 fix]', 'How WBS-23.4 ended'],
  ['0017.md', { description: 'Queue choice: Redis, for now' }, '[Queue choice]', 'Redis, for now'],
  ['db_lock.md', { description: '数据库锁\uff1a迁移前先加锁' }, '[数据库锁]', '迁移前先加锁'],
  ['a.md', { name: 'правила_релиза', description: 'Только по будням' }, '[Правила релиза]', 'Только по будням'],
])('%s with %j is titled %s', (path, fields, title, hook) => {
  expect(entryIn('', path, noteWith(fields, 'Body.'))).toBe(`- ${title}(${path}) — ${hook}`);
});

test.each([
  ['* [A](a.md): x\n', '* [Tags](tags.md): Sign them.'],
  ['- **[A](a.md)** - x\n', '- **[Tags](tags.md)** - Sign them.'],
  ['- [[a]] – x\r\n', '- [[tags|Tags]] – Sign them.'],
  ['- [A](a.md)\n'.repeat(8), '- [Tags](tags.md)'],
])('an entry takes the form of %j', (index, entry) => {
  expect(entryIn(index, 'tags.md', 'Sign them.')).toBe(entry);
});

test.each([
  [
    'Releases are cut on Tuesday mornings, once the nightly build has passed twice',
    'Releases are cut on Tuesday mornings',
  ],
  ['Releases are cut whenever the nightly workflow has passed twice in a row', 'Releases are cut whenever the nightly'],
  ['Releases are cut by running `make release TARGET=production` twice', 'Releases are cut by running'],
])('a hook is cut to the length of its neighbours: %s', (description, hook) => {
  const entry = entryIn('- [A](a.md) — short\n'.repeat(3), 'cut.md', noteWith({ description }, 'Body.'));
  expect(entry).toBe(`- [Cut](cut.md) — ${hook} …`);
});

test('a hook does not stop where its sentence was wrapped', () => {
  const text = 'This folder is a shared snapshot of the accumulated\r\nlessons.\r\nRead it first.\r\n';
  expect(entryIn('', 'about.md', text)).toBe(
    '- [About](about.md) — This folder is a shared snapshot of the accumulated lessons.',
  );
});

test('a note of sections with no description is summed up by their headings', () => {
  const text = '# Patterns\n\n## Auth\n- Errors are generic.\n\n## Tests\n- One each.\n';
  expect(entryIn('', 'a.md', text)).toBe('- [Patterns](a.md) — Auth; Tests');
});

test("an entry joins the section that is named after its note's type", () => {
  const rule = (body) => noteWith({ type: 'feedback' }, body);
  const [top, rest] = ['## Feedback\n- [A](a.md) — x\n  - more\n', '\n## Work\n- [B](b.md) — y\n'];
  const folder = folderOf({ 'MEMORY.md': top + rest, 'a.md': rule('A.'), 'b.md': 'B.', 'tone.md': rule('Be brief.') });
  tidy(folder);
  expect(folder.index.text).toBe(`${top}- [Tone](tone.md) — Be brief.\n${rest}`);
});
