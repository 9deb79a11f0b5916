import { execFileSync } from 'node:child_process';
import fs, { appendFileSync, symlinkSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listFolder, readFolder } from '../../src/store/read-folder.ts';
import { tempDir } from '../support/files.ts';

function read(memory) {
  const { folder, problems } = readFolder(memory);
  return { notes: folder.files.map((note) => note.path), unread: [...folder.unread], problems };
}

function intercept(name, instead) {
  const original = fs[name];
  const spy = vi.spyOn(fs, name).mockImplementation((...args) => instead(args[0]) ?? original(...args));
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}

test('reads Markdown in any letter case, in order, and passes over what is hidden', () => {
  const names = ['b.md', 'a/z.MD', 'MEMORY.md', 'map.png', '.git/x.md', '.draft.md', 'node_modules/x/y.md'];
  const memory = tempDir(Object.fromEntries(names.map((name) => [name, 'text'])));
  expect(read(memory)).toEqual({ notes: ['MEMORY.md', 'a/z.MD', 'b.md'], unread: ['map.png'], problems: [] });
  expect(listFolder(memory).map((file) => file.path)).toEqual(['MEMORY.md', 'a/z.MD', 'b.md']);
});

test.each([
  ['a BOM and CRLF', '\ufeff---\r\nname: é\r\n---\r\nBody\r\n'],
  ['nothing', ''],
  ['a long rule', `${'- '.repeat(40)}\n`],
  ['a table of stars and brackets', '| [a](b.md) | **c** | [[d]] |\n'.repeat(2000)],
  ['a pasted log', '\u001b[32m ok _private *.ts\n'.repeat(500)],
  ['deeply indented code', `\`\`\`\n${' '.repeat(300)}call()\n\`\`\`\n`],
])('a note with %s is read exactly', (_, text) => {
  expect(readFolder(tempDir({ 'a.md': text })).folder.get('a.md').text).toBe(text);
});

test.each([
  ['Latin-1', Buffer.from('café', 'latin1'), /not UTF-8/],
  ['UTF-16', Buffer.from('text', 'utf16le'), /not UTF-8/],
  ['too large', 'x'.repeat(1_000_001), /1 MB/],
  ['nested by list markers', `${'- '.repeat(5000)}x`, /nested too deep/],
  ['nested by quotes', `${'>'.repeat(5000)}x`, /nested too deep/],
  [
    'nested by indentation',
    Array.from({ length: 300 }, (_, i) => `${'  '.repeat(i)}- x\n`).join(''),
    /nested too deep/,
  ],
  ['nested by brackets', `${'!['.repeat(500)}a${'](b)'.repeat(500)}`, /nested too deep/],
  ['nested by emphasis', `${'*a '.repeat(1500)}b${' a*'.repeat(1500)}`, /nested too deep/],
])('a note that is %s is named, and the rest is read', (_, content, message) => {
  expect(read(tempDir({ 'bad.md': content, 'good.md': 'text' }))).toMatchObject({
    notes: ['good.md'],
    unread: ['bad.md'],
    problems: [{ rule: 'unreadable-note', file: 'bad.md', message: expect.stringMatching(message) }],
  });
});

test('a header that never closes keeps its note from being edited', () => {
  expect(read(tempDir({ 'a.md': '\n---\nname: a\nBody\n' }))).toMatchObject({
    notes: [],
    unread: ['a.md'],
    problems: [{ rule: 'broken-header', file: 'a.md', line: 2 }],
  });
});

test('symlinks are not followed, and a FIFO is not waited for', () => {
  const memory = tempDir();
  const outside = tempDir({ 'secret.md': 'theirs' });
  symlinkSync(outside, join(memory, 'dir'));
  symlinkSync(join(outside, 'secret.md'), join(memory, 'link.md'));
  execFileSync('mkfifo', [join(memory, 'pipe.md')]);
  expect(read(memory)).toMatchObject({
    notes: [],
    unread: ['dir', 'link.md', 'pipe.md'],
    problems: [{ rule: 'symlink' }, { rule: 'symlink' }, { rule: 'unreadable-note' }],
  });
});

test('a file or a folder that cannot be opened is named', () => {
  const memory = tempDir({ 'a.md': 'text', 'shut/b.md': 'text', 'shut.md': 'text' });
  for (const call of ['openSync', 'readdirSync']) {
    intercept(call, (path) => {
      if (/shut(\.md)?$/.test(path)) throw Object.assign(new Error('denied'), { code: 'EACCES' });
    });
  }
  const message = expect.stringMatching(/EACCES.*permissions/);
  expect(read(memory)).toMatchObject({
    notes: ['a.md'],
    unread: ['shut', 'shut.md'],
    problems: [{ message }, { message }],
  });
});

test('an index in another letter case is the index, with a warning', () => {
  const { folder, problems } = readFolder(tempDir({ 'memory.md': '- [A](a.md)\n' }));
  expect(folder.index.path).toBe('memory.md');
  expect(problems).toMatchObject([{ file: 'memory.md', message: expect.stringContaining('loads only MEMORY.md') }]);
});

test('a missing folder, a file, and a folder of too many notes are refused', () => {
  const memory = tempDir({ 'a.md': 'text' });
  expect(() => readFolder(join(memory, 'gone'))).toThrow(/no memory folder at .*gone/);
  expect(() => readFolder(join(memory, 'a.md'))).toThrow(/is a file/);
  const [entry] = fs.readdirSync(memory, { withFileTypes: true });
  intercept('readdirSync', (path) => (path === memory ? Array(50_001).fill(entry) : undefined));
  expect(() => readFolder(memory)).toThrow(/more than 50,000 notes/);
});

test('the listing changes when a note does', () => {
  const memory = tempDir({ 'a.md': 'text' });
  const before = listFolder(memory);
  expect(listFolder(memory)).toEqual(before);
  appendFileSync(join(memory, 'a.md'), '!');
  expect(listFolder(memory)).not.toEqual(before);
});
