import { expect, test } from 'vitest';
import { memoryActions } from '../../../src/evidence/transcripts/memory-access.ts';
import { tempDir } from '../../support/files.ts';
import { session, tool } from '../../support/logs.ts';
import { readLog } from './read.ts';

const LOGGED = '/Users/ana/.claude/projects/-Users-ana-app/memory';
const read = (note) => ({ kind: 'read', note });
const write = (note, text, replaced) => ({ kind: 'write', note, text, replaced });
const RENAME = { kind: 'rename', note: 'a.md', to: 'b.md' };

test.each([
  ['Read', { file_path: `${LOGGED}/people/a.md` }, [read('people/a.md')]],
  ['Read', { file_path: 'C:\\Users\\ana\\.claude\\projects\\C--app\\memory\\a.md' }, [read('a.md')]],
  ['Read', { file_path: '/srv/vault/a.md' }, [read('a.md')]],
  ['Write', { file_path: `${LOGGED}/a.md`, content: 'New' }, [write('a.md', 'New')]],
  ['Edit', { file_path: `${LOGGED}/a.md`, old_string: 'Old', new_string: 'New' }, [write('a.md', 'New', 'Old')]],
  [
    'MultiEdit',
    { file_path: `${LOGGED}/a.md`, edits: [{ old_string: '1', new_string: '2' }] },
    [write('a.md', '2', '1')],
  ],
  ['Grep', { pattern: 'port', path: LOGGED }, []],
  ['memory', { command: 'view', path: '/memories' }, []],
  ['memory', { command: 'view', path: '/memories/people' }, []],
  ['memory', { command: 'create', path: '/memories/a.md', file_text: 'New' }, [write('a.md', 'New')]],
  ['memory', { command: 'insert', path: '/memories/a.md', insert_text: 'New' }, [write('a.md', 'New', '')]],
  ['memory', { command: 'rename', old_path: '/memories/a.md', new_path: '/memories/b.md' }, [RENAME]],
  ['str_replace_based_edit_tool', { command: 'view', path: '/data/memory/a.md' }, [read('a.md')]],
  ['Read', { file_path: '/app/src/memory/cache.ts' }, undefined],
  ['Read', { file_path: '/home/ana/projects/app/memory/cache.ts' }, undefined],
  ['Read', { file_path: '/srv/vault-old/a.md' }, undefined],
])('%s %j', (name, input, actions) => {
  expect(memoryActions(name, input, '/srv/vault')).toEqual(actions);
});

test.each([
  [`cat "${LOGGED}/a.md" 2>/dev/null | head`, [read('a.md')]],
  [`cat ${LOGGED}/a.md > /tmp/copy.md`, [read('a.md')]],
  [`cd ${LOGGED} && git mv ./a.md b.md`, [RENAME]],
  [`mv ${LOGGED}/a.md ${LOGGED}/archive/`, []],
  [`cat ${LOGGED}/*.md`, []],
  [`echo New >> ${LOGGED}/a.md`, [write('a.md', expect.stringContaining('New'), '')]],
  ['echo New | tee -a /srv/vault/a.md', [write('a.md', expect.stringContaining('New'), '')]],
  [`bash -lc 'cat memory/a.md'`, [read('a.md')]],
  [`/bin/sh -e -c "cd ${LOGGED} && mv a.md b.md"`, [RENAME]],
  ['pwsh -NoProfile -Command "Get-Content memory\\a.md"', [read('a.md')]],
  [`sh -c 'grep memory src/a.ts'`, undefined],
  ['grep -i memory docs/design.md', undefined],
])('the command %s', (command, actions) => {
  expect(memoryActions('Bash', { command }, '/srv/vault')).toEqual(actions);
});

test.each([
  ['rg Postgres memory/', []],
  ['cat ./memory/*', []],
  ['cd memory && cat a.md', [read('a.md')]],
])('`%s` touches a memory beside the agent, and not one that Claude Code keeps', (command, actions) => {
  expect(memoryActions('Bash', { command }, '/srv/app/memory')).toEqual(actions);
  expect(memoryActions('Bash', { command }, LOGGED)).toBeUndefined();
});

test('reading a note is an access, and no evidence', async () => {
  const { turns, accesses } = await readLog(session('s', tool('Read', { file_path: `${LOGGED}/a.md` }, 'Port 8080')));
  expect(turns).toEqual([]);
  expect(accesses).toMatchObject([{ ...read('a.md'), session: 's', time: '2026-11-10T12:00:00.000Z' }]);
});

test.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('a note whose name is %s on the disk and %s in the log is the same note', (onDisk, logged) => {
  const dir = tempDir({ ['idées/café.md'.normalize(onDisk)]: '' });
  const [folder, path] = [`${dir}/${'idées'.normalize(onDisk)}`, `${dir}/idées/café.md`.normalize(logged)];
  const actions = [read('café.md'.normalize(onDisk))];
  expect(memoryActions('Read', { file_path: path }, folder)).toEqual(actions);
  expect(memoryActions('Bash', { command: `cat ${path}` }, folder)).toEqual(actions);
});

test.each([
  ['/Users/ana/app/.claude/agent-memory/reviewer/MEMORY.md', [read('MEMORY.md')], []],
  ['.claude/agent-memory/reviewer/a.md', [read('a.md')], []],
  ['/app/.claude/agent-memory/tester/a.md', [], []],
  ['/app/.claude/agent-memory-local/reviewer/a.md', [], []],
  [`${LOGGED}/a.md`, [], [read('a.md')]],
  ['/app/packages/agent-memory/src/index.ts', undefined, undefined],
])("%s counts for a subagent's memory or the project's, never both", (path, ...expected) => {
  const folders = ['/app/.claude/agent-memory/reviewer', '/srv/vault'];
  expect(folders.map((folder) => memoryActions('Read', { file_path: path }, folder))).toEqual(expected);
  expect(folders.map((folder) => memoryActions('Bash', { command: `cat ${path}` }, folder))).toEqual(expected);
});

test("a command inside another agent's memory reads no note of this one", () => {
  expect(memoryActions('Bash', { command: 'cd .claude/agent-memory/tester && cat a.md' }, '/srv/vault')).toEqual([]);
});
