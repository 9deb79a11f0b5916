import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMemoryTool, isPaused, pause, resume } from '../../src/index.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { runTool } from '../support/tool-model.ts';
import { ownMemory } from './own-memory.ts';

const path = '/memories/a.md';
const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;

test("the SDK's tool runner drives all six commands, and the calls of one reply run in order", async () => {
  const { tool, files, store } = ownMemory({ 'old.md': 'Gone soon.\n' });
  const { results, server } = await runTool(tool, [
    [
      { command: 'create', path, file_text: 'Likes tea.\n' },
      { command: 'insert', path, insert_line: 0, insert_text: '# Drinks' },
      { command: 'str_replace', path, old_str: 'tea', new_str: '$& coffee' },
    ],
    [{ command: 'view', path }],
    [{ command: 'rename', old_path: path, new_path: '/memories/tastes/drinks.md' }],
    [{ command: 'delete', path: '/memories/old.md' }],
    [{ command: 'view', path: '/memories' }],
    [{ command: 'view', path }],
  ]);
  expect(server.requests[0].params.tools).toEqual([{ type: 'memory_20250818', name: 'memory' }]);
  expect(results).toEqual([
    'File created successfully at: /memories/a.md',
    'The file /memories/a.md has been edited.',
    'The memory file has been edited.\n     1\t# Drinks\n     2\tLikes $& coffee.',
    "Here's the content of /memories/a.md with line numbers:\n     1\t# Drinks\n     2\tLikes $& coffee.",
    'Successfully renamed /memories/a.md to /memories/tastes/drinks.md',
    'Successfully deleted /memories/old.md',
    expect.stringMatching(
      /^Here're the files .* in \/memories, .*:\n\S+\t\/memories\n\S+\t\/memories\/tastes\/\n26B\t\/memories\/tastes\/drinks.md$/,
    ),
    'Error: The path /memories/a.md does not exist. Please provide a valid path.',
  ]);
  expect(server.requests.at(-1).params.messages.at(-1).content[0].is_error).toBe(true);
  expect(files()).toEqual({ 'tastes/drinks.md': '# Drinks\nLikes $& coffee.\n' });
  const audited = await store.auditLog.entries(['a.md', 'old.md', 'tastes/drinks.md']);
  expect(audited.map(({ action, note = '' }) => `${action} ${note}`.trim())).toEqual([
    ...Array(3).fill('write a.md'),
    ...['read a.md', 'delete a.md', 'write tastes/drinks.md', 'delete old.md', 'read'],
  ]);
});

test.each([
  ['create', { path, file_text: 'x' }, 'File /memories/a.md already exists'],
  ['create', { path: `${path}/b.md`, file_text: 'x' }, '/memories/a.md is a file, not a directory'],
  ['create', { path: '/memories/b.md' }, 'file_text'],
  ['create', { path: `/memories/${'é'.repeat(130)}`, file_text: '' }, 'too long'],
  ['create', { path: '/memories/b.md', file_text: 'é\n'.repeat(33_334) }, 'over the limit of 100 kB'],
  ['create', { path: '/memories/b.md', file_text: 'a\0' }, 'Send plain text'],
  ['create', { path: '/memories/b.md', file_text: 'x'.repeat(60_000) }, 'Break it up'],
  ['create', { path: '/memories/b.md', file_text: `Hi\nUse ${TOKEN}` }, 'Line 2 would hold a password, key or token'],
  ['create', { path: '/memories/b.md', file_text: 'Pays with 4111 1111 1111 1111' }, 'card or bank account number'],
  ['create', { path: '/memories/4111111111111111.md', file_text: '' }, 'Choose another name'],
  ['create', { path: '/memories/claude.md', file_text: 'x' }, 'rule file'],
  ['insert', { path: '/memories/team/AGENTS.md', insert_line: 0, insert_text: 'x' }, 'rule file'],
  ['rename', { old_path: path, new_path: '/memories/CLAUDE.md' }, 'rule file'],
  ['delete', { path: '/memories/team' }, 'rule file'],
  ['str_replace', { path, old_str: 'tea', new_str: 'x' }, 'old_str `tea` did not appear verbatim in /memories/a.md.'],
  ['str_replace', { path, old_str: 'one', new_str: 'x' }, 'old_str `one` in lines: 1, 2. Please ensure it is unique'],
  ['str_replace', { path, old_str: '', new_str: 'x' }, 'old_str'],
  ['str_replace', { path, old_str: 'REST', new_str: '1111 1111' }, 'card or bank account number'],
  ['str_replace', { path: '/memories/team', old_str: 'a', new_str: 'b' }, 'does not exist'],
  ['insert', { path, insert_line: 3, insert_text: 'x' }, 'within the range of lines of the file: [0, 2]'],
  ['insert', { path, insert_line: -1, insert_text: 'x' }, 'Invalid `insert_line` parameter: -1'],
  ['view', { path, view_range: [3, 4] }, 'within [1, 2]'],
  ['delete', { path: '/memories/' }, '/memories itself cannot be deleted'],
  ['delete', { path: '/memories/b.md' }, 'The path /memories/b.md does not exist'],
  ['delete', { path: '/memories/repo' }, 'holds a hidden file'],
  ['rename', { old_path: path, new_path: '/memories/team' }, 'The destination /memories/team already exists'],
  ['rename', { old_path: '/memories/team', new_path: '/memories/team/in' }, 'cannot move into itself'],
  ['append', { path }, 'Correct the command'],
])('refusal %#: %s changes nothing', async (command, fields, words) => {
  const notes = { 'a.md': 'one\none 4111 1111 REST\n', 'team/AGENTS.md': 'Be kind.\n', 'repo/.keep': '' };
  const { call, files } = ownMemory(notes);
  const reply = await call(command, fields);
  expect(reply).toMatch(/^Error: /);
  expect(reply).toContain(words);
  expect(reply).not.toContain(TOKEN);
  expect(files()).toEqual(notes);
});

test.each([
  ['/memories/../outside/b.md', '".."'],
  ['/memories/%2e%2E/outside/b.md', 'URL-encoded'],
  ['/memories/%252e%252e%252foutside', 'URL-encoded'],
  ['/memories/..\\outside\\b.md', 'backslash'],
  ['/memories-other/b.md', 'outside /memories'],
  ['memories/b.md', 'outside /memories'],
  ['/memories/.git/config', 'hidden name'],
  ['/memories/b\n.md', 'control character'],
  ['/memories/linked/b.md', 'symbolic link'],
  ['/memories/link.md', 'symbolic link'],
])('no command reaches %j', async (bad, words) => {
  const { dir, memory, call, files } = ownMemory({ 'a.md': 'Mine.\n' });
  writeFiles(dir, { 'outside/b.md': 'Theirs.\n' });
  symlinkSync(join(dir, 'outside'), join(memory, 'linked'));
  symlinkSync(join(dir, 'outside/b.md'), join(memory, 'link.md'));
  const before = files();
  const fields = { path: bad, file_text: 'x', old_str: 'Theirs', insert_line: 0, insert_text: 'x' };
  for (const command of ['view', 'create', 'str_replace', 'insert', 'delete'])
    expect(await call(command, fields)).toContain(words);
  expect(await call('rename', { old_path: path, new_path: bad })).toContain(words);
  expect(await call('rename', { old_path: bad, new_path: '/memories/c.md' })).toContain(words);
  expect(readFiles(join(dir, 'outside'))).toEqual({ 'b.md': 'Theirs.\n' });
  expect(files()).toEqual(before);
});

test('a directory is renamed and deleted whole, and files keep their modes', async () => {
  const { memory, call, files } = ownMemory({ 'a/x.md': 'x', 'a/b/y.txt': 'y' });
  mkdirSync(join(memory, 'a/empty'));
  chmodSync(join(memory, 'a/x.md'), 0o640);
  await call('rename', { old_path: '/memories/a/', new_path: '/memories/c' });
  expect(files()).toEqual({ 'c/x.md': 'x', 'c/b/y.txt': 'y' });
  expect(statSync(join(memory, 'c/x.md')).mode & 0o777).toBe(0o640);
  expect(await call('view', { path: '/memories' })).not.toContain('y.txt');
  await call('delete', { path: '/memories/c' });
  expect(readdirSync(memory)).toEqual([]);
});

test('a view is paged past 1,000 lines', async () => {
  const { call } = ownMemory({ 'a.md': Array.from({ length: 1500 }, (_, i) => `line ${i + 1}\n`).join('') });
  expect((await call('view', { path })).split('\n').slice(-2)).toEqual([
    '  1000\tline 1000',
    '(Lines 1 to 1000 of 1500. For more, view again with view_range [1001, -1].)',
  ]);
  expect(await call('view', { path, view_range: [1001, -1] })).toMatch(/:\n {2}1001\t.*\tline 1500$/s);
});

test('a BOM and CRLF are hidden from the model, and kept in the file', async () => {
  const { call, files } = ownMemory({ 'a.md': '\ufeffone\r\ntwo' });
  expect(await call('view', { path })).toMatch(/:\n {5}1\tone\n {5}2\ttwo$/);
  await call('str_replace', { path, old_str: 'one\ntwo', new_str: '1\n2' });
  await call('insert', { path, insert_line: 2, insert_text: '3\n' });
  await call('insert', { path, insert_line: 0, insert_text: '0' });
  expect(files()).toEqual({ 'a.md': '\ufeff0\r\n1\r\n2\r\n3\r\n' });
});

test('a file that already breaks a limit can be cleaned up', async () => {
  const filler = 'filler filler\n'.repeat(8000);
  const { call, files } = ownMemory({ 'a.md': `First ${TOKEN}\nSecond ${TOKEN}\n${filler}` });
  await call('str_replace', { path, old_str: `First ${TOKEN}\n` });
  expect(files()).toEqual({ 'a.md': `Second ${TOKEN}\n${filler}` });
});

test('nothing is served or written while paused', async () => {
  const { memory, options, call, files } = ownMemory({ 'a.md': 'Mine.\n' });
  await pause(memory, options);
  expect(await call('view', { path })).toContain('paused');
  expect(await call('delete', { path })).toContain('paused');
  expect(files()).toEqual({ 'a.md': 'Mine.\n' });
  await resume(memory, options);
  expect(await call('view', { path })).toContain('Mine.');
});

test("it does not wait for a dream's lock", async () => {
  const { store, call } = ownMemory();
  expect(await store.withRunLock(() => call('create', { path, file_text: 'x' }))).toContain('successfully');
});

test("a failure names no path of the machine's", async () => {
  const { dir, store, call } = ownMemory();
  writeFiles(store.dir, { 'journal.json': 'damaged' });
  const reply = await call('view', { path });
  expect(reply).toContain('The memory is unavailable');
  expect(reply).not.toContain(dir);
});

test('a new customer gets a folder, and an id that is no name gets none', async () => {
  const dir = tempDir({
    'memdream.yaml': 'state: ./state\nnamespaces:\n  "{id}": { memory: "./tenants/{id}/memories" }\n',
    'outside/keep': '',
  });
  const options = { config: join(dir, 'memdream.yaml') };
  await createMemoryTool('ana', options).run({ command: 'create', path, file_text: 'Hers.' });
  expect(await isPaused('ana', options)).toBe(false);
  for (const id of ['..', '../outside', 'ana/x', '.hidden', '-x'])
    expect(() => createMemoryTool(id, options)).toThrow('There is no namespace');
  expect(readdirSync(join(dir, 'tenants'))).toEqual(['ana']);
  expect(readFiles(join(dir, 'tenants'))).toEqual({ 'ana/memories/a.md': 'Hers.' });

  symlinkSync(join(dir, 'outside'), join(dir, 'tenants/linked'));
  expect(() => createMemoryTool('linked', options)).toThrow('symbolic link');
  expect(existsSync(join(dir, 'outside/memories'))).toBe(false);
});
