import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { expect, test } from 'vitest';
import { listNamespaces, namespaceNamed } from '../../src/config/namespaces.ts';
import { writeFiles } from '../support/files.ts';
import { human, session } from '../support/logs.ts';
import { configured, memories } from './configured.ts';

const TENANTS = 'namespaces:\n  "{id}": { memory: "t/{id}/memory", transcripts: ["t/{id}/chats"] }\n';

/** Transcripts by name, and errors by name. Every row is also checked against a look-up by that name. */
function listed({ dir, load }) {
  const config = load();
  const { namespaces, failed } = listNamespaces(config);
  for (const namespace of namespaces) expect(namespaceNamed(config, namespace.name)).toEqual(namespace);
  for (const { name, error } of failed) {
    if (!name.includes('{id}')) expect(() => namespaceNamed(config, name)).toThrow(error);
  }
  return {
    found: Object.fromEntries(
      namespaces.map(({ name, transcripts }) => [name, transcripts.map((path) => relative(dir, path))]),
    ),
    failed: Object.fromEntries(failed.map(({ name, error }) => [name, error])),
  };
}

function link({ at }, path, target) {
  mkdirSync(dirname(at(path)), { recursive: true });
  symlinkSync(at(target), at(path));
}

test('a pattern expands from the folders that hold a memory', () => {
  const files = {
    ...memories('t/b/memory', 't/$&/memory', 't/.trash/memory'),
    't/new/chats/a.jsonl': '',
    't/README': '',
  };
  expect(listed(configured(TENANTS.replace('"{id}"', '"eu-{id}"'), files))).toEqual({
    found: { 'eu-$&': ['t/$&/chats'], 'eu-b': ['t/b/chats'] },
    failed: {},
  });
});

test('ids that look like paths reach nothing', () => {
  const config = configured(TENANTS, memories('t/acme-eu/memory', 't/acme/eu/memory', 't/memory', 'memory')).load();
  for (const name of ['acme/eu', '..', '.', '', 'acme-eu/', 'x/../acme-eu', 'a\0']) {
    expect(() => namespaceNamed(config, name)).toThrow('There is no namespace');
  }
  expect(() => namespaceNamed(config, 'acme-ue')).toThrow('Did you mean acme-eu?');
});

test('a folder whose id is ".." is refused', () => {
  const yaml = 'namespaces:\n  "t{id}": { memory: "t-{id}", transcripts: "chats/{id}" }';
  expect(listed(configured(yaml, memories('t-..', 't-a')))).toEqual({
    found: { ta: ['chats/a'] },
    failed: { 't..': expect.stringContaining('Rename the folder') },
  });
});

test.each([
  ['t/b', 't/a', []],
  ['t/b/memory', 't/a/memory', []],
  ['t/b/chats', 't/a/chats', ['t/b/memory']],
  ['t/b/chats', 't', ['t/b/memory']],
])('a symlink from %s to %s stops only its own tenant', (path, target, more) => {
  const fleet = configured(TENANTS, { ...memories('t/a/memory', ...more), 't/a/chats/a.jsonl': '' });
  link(fleet, path, target);
  expect(listed(fleet)).toEqual({ found: { a: ['t/a/chats'] }, failed: { b: expect.stringContaining('symlink') } });
});

test('symlinks above the tenants, and within one, are followed', () => {
  const fleet = configured(TENANTS, memories('disk/a/v2'));
  link(fleet, 't', 'disk');
  link(fleet, 'disk/a/memory', 'disk/a/v2');
  expect(listed(fleet).found).toEqual({ a: ['disk/a/chats'] });
});

test.each([
  ['share a folder', 'vip: { memory: t/a/memory }', ['a', 'vip']],
  ['nest', 'vip: { memory: t/a/memory/vip }', ['a', 'vip']],
  ['nest the other way', 'vip: { memory: t/a }', ['a', 'vip']],
  ['nest as patterns', '"x{id}": { memory: "t/a/memory/{id}" }', ['a', 'xvip']],
  ['have one name', 'a: { memory: other }', ['a']],
])('two namespaces that %s are both refused', (_, entry, names) => {
  const { found, failed } = listed(
    configured(`${TENANTS}  ${entry}`, memories('t/a/memory/vip', 't/b/memory', 'other')),
  );
  expect([Object.keys(found), Object.keys(failed)]).toEqual([['b'], names]);
});

test('a missing folder is a failure, not an empty fleet', () => {
  expect(listed(configured(`${TENANTS}  shop: { memory: gone }`)).failed).toEqual({
    shop: expect.stringContaining('There is no folder'),
    '{id}': expect.stringContaining('Create or mount it'),
  });
});

test('transcripts are found beside a memory only where they can be no one else’s', () => {
  const yaml = `namespaces:
  own: { memory: own/memory }
  one: { memory: both/memory }
  two: { memory: both/notes }
  host: { memory: host/memory }
  "flat-{id}": { memory: "flat/{id}", }
  "guest-{id}": { memory: "guests/{id}", transcripts: "host/chats/{id}" }
  "t-{id}": { memory: "t/{id}/memory" }`;
  const logs = Object.fromEntries(
    ['own', 'both', 'host', 'flat', 't/a'].map((folder) => [`${folder}/chats/a.jsonl`, '']),
  );
  const folders = memories(
    'own/memory',
    'both/memory',
    'both/notes',
    'host/memory',
    'flat/memory',
    'guests/g',
    't/a/memory',
  );
  expect(listed(configured(yaml, { ...logs, ...folders })).found).toMatchObject({
    own: ['own/chats'],
    one: [],
    two: [],
    host: [],
    'flat-memory': [],
    't-a': ['t/a/chats'],
  });
});

test('Claude Code projects have short names, and the logs of their worktrees', () => {
  const fleet = configured('claudeCode: { apply: none }', { 'work/shop/.git/worktrees/fix/commondir': '../..\n' });
  const folder = (path) => `.claude/projects/${fleet.at(path).replace(/[^a-zA-Z0-9]/g, '-')}`;
  writeFiles(fleet.dir, {
    ...memories(`${folder('work/shop')}/memory`, '.claude/projects/-srv-api/memory'),
    'fix/.git': `gitdir: ${fleet.at('work/shop/.git/worktrees/fix')}\n`,
    [`${folder('fix')}/a.jsonl`]: session('a', { ...human('Hello'), cwd: fleet.at('fix') }),
  });
  expect(listed(fleet).found).toEqual({
    'srv-api': ['.claude/projects/-srv-api'],
    'work-shop': [folder('fix'), folder('work/shop')],
  });
  expect(namespaceNamed(fleet.load(), 'srv-api').settings.apply).toBe('none');
});
