import { expect, test } from 'vitest';
import { withoutComments } from '../../../src/evidence/repo/comments.ts';
import { excerptsFor, hunkWith } from '../../../src/evidence/repo/excerpts.ts';

const fileOf = (path, text) => ({ path, lines: text.split('\n'), bare: withoutComments(path, text).split('\n') });

test.each([
  ['a.ts', `get('http://x/*'); // it's said\n/* said\nsaid */ next();`, `get('http://x/*'); next();`],
  ['a.py', `"""said\nsaid"""\nhalf = n // 2  # said\nmark = "#"`, 'half = n // 2 mark = "#"'],
  ['a.rb', '=begin\nsaid\n=end\nputs 1 # said', 'puts 1'],
  ['a.sql', 'select 1; -- said\n/* said */', 'select 1;'],
  ['a.vue', '<!-- said --><p/>', '<p/>'],
  ['Makefile', 'all: # said', 'all:'],
  ['a.clj', '(def n 1) ; said', '(def n 1)'],
  ['requirements.txt', 'flask==3 # said', 'flask==3'],
  ['docs/a.md', 'said', ''],
  ['CHANGELOG', 'said', ''],
])('the comments of %s are blanked, and its lines keep their numbers', (path, text, code) => {
  const bare = withoutComments(path, text);
  expect(bare.replace(/\s+/g, ' ').trim()).toBe(code);
  expect(bare.split('\n')).toHaveLength(text.split('\n').length);
});

test('a definition is shown whole, before its uses and tests, within the room', () => {
  const definition = 'function sendMail(to) {\n  check(to);\n\n  return post(to, 25);\n}';
  const uses = Array.from({ length: 50 }, (_, i) => `const r${i} = sendMail(user${i});`).join('\n\n');
  const files = [fileOf('mail.test.ts', uses), fileOf('mail.ts', `${uses}\n\n${definition}`)];
  const excerpts = excerptsFor(files, { text: 'Use sendMail.', names: ['sendMail'], paths: [] }, 80);
  expect(excerpts).toMatchObject([{ path: 'mail.ts', line: 101, text: definition }]);
});

test('a hunk starts near the removed code, not at a removed comment', () => {
  const filler = 'keep();\n'.repeat(20);
  const before = fileOf('a.ts', `// oldName\n${filler}oldName(); // why`);
  const hunk = hunkWith('oldName', before, fileOf('a.ts', `${filler}newName();`));
  expect(hunk.text).toBe(`${' keep();\n'.repeat(3)}-oldName(); // why\n+newName();`);
  expect(hunk.bare).not.toContain('why');
});
