import { expect, test } from 'vitest';
import { encodeLike, readHeader, valueSpan } from '../../src/memory/header.ts';
import { textOf } from '../../src/text/spans.ts';

const fieldsOf = (source) => Object.fromEntries(readHeader(`---\n${source}\n---\nBody\n`).fields);

test.each([
  ['see ticket #88', 'see ticket #88'],
  ['#88 is open', '#88 is open'],
  ['rule: never on Friday', 'rule: never on Friday'],
  ['[WIP]', '[WIP]'],
  ['!important *now*', '!important *now*'],
  ['1.10', '1.10'],
  ['goes on\n  below #2', 'goes on below #2'],
  ['"say \\"no\\""', 'say "no"'],
  ["'it''s so'", "it's so"],
  ['"Fast" is a mode', '"Fast" is a mode'],
  ['>\n  folded\n  text', 'folded text'],
])('description: %j', (written, description) => {
  expect(fieldsOf(`description: ${written}\ntype: user`)).toEqual({ description, type: 'user' });
});

test('keys under metadata count, in any letter case', () => {
  expect(fieldsOf('Name: a\nmetadata:\n  type: feedback\n  originSessionId: s1')).toEqual({
    name: 'a',
    type: 'feedback',
    originsessionid: 's1',
  });
});

test('a field that is not YAML leaves the others whole', () => {
  expect(fieldsOf('description: a: b\naliases:\n- one\n- two\nmetadata:\n  type: user # sure')).toEqual({
    description: 'a: b',
    aliases: ['one', 'two'],
    type: 'user',
  });
});

test.each([
  ['CRLF', '---\r\nname: a\r\ntype: user\r\n---\r\nBody'],
  ['a BOM', '\ufeff---\nname: a\ntype: user\n---\nBody'],
  ['blank lines and spaces', '\n--- \n\nname : a \ntype: user\n---  \nBody'],
  ['a comment and a key of two words', '---\n# mine\nCréé le: hier\nname: a\ntype: user\n...\nBody'],
])('a header with %s', (_, text) => {
  const header = readHeader(text);
  expect([header.fields.get('name'), header.fields.get('type'), text.slice(header.end)]).toEqual(['a', 'user', 'Body']);
});

test.each([
  ['JavaScript', '---js\n{ name: (globalThis.headerRan = true) }\n---\nBody'],
  ['prose between rules', '---\nJust a thought.\n---\nBody'],
  ['a banner', `---\n${'#'.repeat(80)}\nBody`],
])('%s is body', (_, text) => {
  expect(readHeader(text)).toEqual({ end: 0, fields: new Map(), unclosed: false });
  expect(globalThis.headerRan).toBeUndefined();
});

test('a header that never closes is body, and says so', () => {
  expect(readHeader('---\nname: a\nBody')).toEqual({ end: 0, fields: new Map(), unclosed: true });
});

test('an alias bomb is not expanded', () => {
  const levels = Array.from({ length: 30 }, (_, i) => `k${i + 1}: &k${i + 1} [*k${i}, *k${i}, *k${i}]`);
  expect(fieldsOf(['k0: &k0 [x]', ...levels, 'type: user'].join('\n')).type).toBe('user');
});

test('the span of a value has its continuation lines and no line end', () => {
  const text = '---\r\ndescription: one\r\n  two\r\ntype: user\r\n---\r\n';
  expect(textOf(text, valueSpan(text, readHeader(text), 'description'))).toBe('one\r\n  two');
});

test.each([
  ['old', 'new words', 'new words'],
  ['old', 'a: b', '"a: b"'],
  ['old', 'see #88', '"see #88"'],
  ["'old'", "it's", "'it''s'"],
  ['"old"', 'new', '"new"'],
])('in the style of %s, %j is written %s', (raw, value, written) => {
  expect(encodeLike(raw, value)).toBe(written);
});

test('a list on the last line of a CRLF header is still a list', () => {
  expect(readHeader('---\r\ntype: user\r\naliases: [a, b]\r\n---\r\n').fields.get('aliases')).toEqual(['a', 'b']);
});
