import { expect, test } from 'vitest';
import { encodeAddress } from '../../src/memory/links.ts';
import { Note } from '../../src/memory/note.ts';

const linksIn = (text) =>
  new Note('n.md', text).links.map(({ target, heading }) => (heading ? `${target}#${heading}` : target));

test.each([
  ['[[a]]', 'a'],
  ['[[a|label]]', 'a'],
  ['| [[a\\|label]] |', 'a'],
  ['[[a#Two words|label]]', 'a#Two words'],
  ['[[#Here]]', '#Here'],
  ['![[a]]', 'a'],
  ['[[a][label]]', 'a'],
  ['[label]([[a]])', 'a'],
  ['[x](a.md#heading)', 'a.md#heading'],
  ['[x](a%20b.md)', 'a b.md'],
  ['[x](<a b.md> "title")', 'a b.md'],
  ['[x](a b.md)', 'a b.md'],
  ['[x](a(1).md)', 'a(1).md'],
  ['[x](100%.md)', '100%.md'],
  ['[`x[0]`](a.md)', 'a.md'],
  ['[x][r]\r\n\r\n[r]: a.md "title"\r\n', 'a.md'],
  ['\ufeff[r]: a.md\n\n[x][r]', 'a.md'],
  ['\ufeff`code` [[a]] `more`', 'a'],
  ['- one `tick\n- [[a]]', 'a'],
  ['- one\n    - [[a]]', 'a'],
  ['---\nrelated: "[[a]]"\n---\nBody', 'a'],
])('%j is a link', (text, link) => {
  expect(linksIn(text)).toEqual([link]);
});

test.each([
  '```sh\n[[ -f app.log ]]\n[[a]]\n```',
  '~~~\n[x](a.md)\n~~~',
  '```\n[[a]]',
  '`[[a]]`',
  '``a ` [[a]]``',
  '`starts here\n[[a]] ends`',
  '- one `tick\n- `[[a]]`',
  '\ufeffText\n\n    [[a]]',
  '<!-- [[a]] -->',
  '<pre>\n[[a]]\n</pre>',
  'if [[ -f app.log ]]; then',
  '[[1, 2]] and [[:alpha:]]',
  '\\[[a]]',
  '[x](https://example.com/a.md) [y](mailto:a@example.com) [z](~/a.md)',
  '![x](a.png) [y](src/main.ts)',
  '[^1]: footnote',
  '[Note]: some words',
])('%j holds no link', (text) => {
  expect(linksIn(text)).toEqual([]);
});

test.each(['a b.md', 'a#1 (x) [y].md', '50%.md', '日本語.md'])('a link to %s reads back', (path) => {
  expect(new Note('n.md', `[x](${encodeAddress(path)})`).links).toMatchObject([{ target: path }]);
});
