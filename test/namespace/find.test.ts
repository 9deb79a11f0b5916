import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MemdreamError } from '../../src/errors.ts';
import { listTranscripts } from '../../src/evidence/transcripts/listing.ts';
import { movedMemory } from '../../src/namespace/claude-settings.ts';
import { findNamespace } from '../../src/namespace/find.ts';
import { jsonl } from '../evidence/transcripts/read.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { human, session } from '../support/logs.ts';

/** A home folder. Paths are relative to it. */
function machine(files = {}) {
  const home = tempDir(files);
  const at = (path) => join(home, path);
  const folderOf = (path) => `.claude/projects/${at(path).replace(/[^a-zA-Z0-9]/g, '-')}`;
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: home, stdio: 'pipe' });
  return {
    home,
    at,
    folderOf,
    git,
    repository(path) {
      git('init', path);
      git('-C', path, 'commit', '--allow-empty', '-m', 'Start');
    },
    remember: (path, folder = folderOf(path)) => writeFiles(home, { [`${folder}/memory/MEMORY.md`]: '# Memory\n' }),
    work(path, id, folder = folderOf(path)) {
      mkdirSync(at(path), { recursive: true });
      const log = session(id, { type: 'file-history-snapshot' }, { ...human('Hello'), cwd: at(path) });
      writeFiles(home, { [`${folder}/${id}.jsonl`]: log });
    },
    find: (cwd, target, transcripts) => findNamespace(target, { cwd: at(cwd), env: { HOME: home }, transcripts }),
  };
}

function logs({ transcripts, memory }) {
  return listTranscripts(transcripts, memory)
    .files.map(({ path }) => basename(path).replace(/\.jsonl?$/, ''))
    .sort();
}

function busyMachine() {
  const m = machine();
  for (const path of ['app', 'app-old', 'app/vendor/lib']) m.repository(path);
  m.git('-C', 'app', 'worktree', 'add', '../hotfix');
  m.remember('app');
  m.remember('app-old');
  m.work('app', 'main');
  m.work('app/web', 'subfolder');
  m.work('hotfix', 'worktree');
  m.work('app/.claude/worktrees/gone', 'removed');
  rmSync(m.at('app/.claude'), { recursive: true });
  m.work('app/vendor/lib', 'nested');
  m.work('app-old', 'look-alike');
  m.work('app/old', 'same-folder');
  writeFiles(m.at(m.folderOf('app-old')), {
    'same-folder/subagents/agent-own.jsonl': '',
    'look-alike/subagents/agent-other.jsonl': '',
  });
  return m;
}

const OF_APP = ['agent-own', 'main', 'removed', 'same-folder', 'subfolder', 'worktree'];

describe('with no target', () => {
  test("finds a repository's memory and only its transcripts, from any of its folders", () => {
    const m = busyMachine();
    for (const cwd of ['app', 'app/web', 'hotfix']) {
      const found = m.find(cwd);
      expect(found).toMatchObject({ name: '~/app', memory: m.at(`${m.folderOf('app')}/memory`) });
      expect(logs(found)).toEqual(OF_APP);
    }
  });

  test("leaves out another project's sessions that landed in its own folder", () => {
    expect(logs(busyMachine().find('app-old'))).toEqual(['agent-other', 'look-alike']);
  });

  test("adds the project's Codex sessions, and no other's", () => {
    const m = busyMachine();
    for (const cwd of ['app', 'app/web', 'hotfix', 'app-old', 'app/vendor/lib', '.']) {
      const log = jsonl([{ type: 'session_meta', payload: { id: cwd, cwd: m.at(cwd) } }]);
      writeFiles(m.home, { [`codex/sessions/2026/11/10/rollout-${basename(cwd)}.jsonl`]: log });
    }
    const find = (target) =>
      findNamespace(target, { cwd: m.at('hotfix'), env: { HOME: m.home, CODEX_HOME: '~/codex' } });
    const expected = [...OF_APP, 'rollout-app', 'rollout-hotfix', 'rollout-web'].sort();
    expect(logs(find(undefined))).toEqual(expected);
    expect(logs(find(m.at(`${m.folderOf('app')}/memory`)))).toEqual(expected);
  });

  test('outside git, a subfolder is another project', () => {
    const m = machine();
    m.remember('notes');
    m.work('notes', 'own');
    m.work('notes/taxes', 'other');
    expect(logs(m.find('notes'))).toEqual(['own']);
  });

  test('follows CLAUDE_CONFIG_DIR', () => {
    const m = machine({ 'app/a.txt': '' });
    const folder = m.folderOf('app').replace('.claude', 'config');
    m.remember('app', folder);
    const env = { HOME: m.home, CLAUDE_CONFIG_DIR: m.at('config') };
    expect(findNamespace(undefined, { cwd: m.at('app'), env }).memory).toBe(m.at(`${folder}/memory`));
  });

  test('follows CLAUDE_CODE_PROJECT_DIR_NAME, under which projects share a memory', () => {
    const m = machine();
    m.remember('app', 'config/projects/work');
    for (const path of ['app', 'site']) m.work(path, path, 'config/projects/work');
    const env = { HOME: m.home, CLAUDE_CONFIG_DIR: m.at('config'), CLAUDE_CODE_PROJECT_DIR_NAME: 'work' };
    expect(logs(findNamespace(undefined, { cwd: m.at('app'), env }))).toEqual(['app', 'site']);
  });

  test('tells apart long paths whose folder names differ only in a hash', () => {
    const m = machine();
    const [one, two] = ['one', 'two'].map((name) => `${'deep/'.repeat(45)}${name}`);
    const stem = m.folderOf(one).slice(0, '.claude/projects/'.length + 200);
    for (const [path, hash] of [
      [one, 'a1'],
      [two, 'b2'],
    ]) {
      m.remember(path, `${stem}-${hash}`);
      m.work(path, basename(path), `${stem}-${hash}`);
    }
    expect(m.find(two).memory).toBe(m.at(`${stem}-b2/memory`));
    expect(logs(m.find(two))).toEqual(['two']);
  });

  test('says where it looked and what to type', () => {
    const m = machine({ 'app/a.txt': '' });
    expect(() => m.find('app')).toThrow(MemdreamError);
    expect(() => m.find('app')).toThrow(`${m.at(m.folderOf('app'))}/memory`);
    expect(() => m.find('app')).toThrow('memdream run FOLDER');
  });
});

describe('autoMemoryDirectory', () => {
  const setting = (path) => JSON.stringify({ autoMemoryDirectory: path });

  test("moves the memory and keeps the project's transcripts", () => {
    const m = busyMachine();
    writeFiles(m.home, { '.claude/settings.json': `\ufeff${setting('~/vault/')}\r\n`, 'vault/a.md': '' });
    expect(m.find('hotfix').memory).toBe(m.at('vault'));
    expect(logs(m.find('hotfix'))).toEqual(OF_APP);
  });

  test('managed settings win over local, project and user ones, in that order', () => {
    const files = {
      managed: 'etc/managed-settings.json',
      local: 'app/.claude/settings.local.json',
      project: 'app/.claude/settings.json',
      user: '.claude/settings.json',
    };
    const { home, at } = machine();
    for (const [scope, file] of Object.entries(files)) writeFiles(home, { [file]: setting(`~/${scope}`) });
    const places = { home, cwd: at('app'), root: at('app'), config: at('.claude'), managed: at('etc') };
    for (const [scope, file] of Object.entries(files)) {
      expect(movedMemory(places)).toEqual({ memory: at(scope), file: at(file) });
      rmSync(at(file));
    }
    expect(movedMemory(places)).toBeUndefined();
  });

  test('a relative path is ignored', () => {
    const m = machine({ 'app/.claude/settings.json': setting('docs'), 'app/docs/MEMORY.md': '' });
    m.remember('app');
    expect(m.find('app').memory).toBe(m.at(`${m.folderOf('app')}/memory`));
  });

  test("a project's settings cannot choose a folder that is no memory yet", () => {
    const m = machine({ 'app/.claude/settings.json': setting('~/diary'), 'diary/monday.md': '' });
    expect(() => m.find('app')).toThrow(/settings\.json puts the memory in .*diary, which has no MEMORY\.md/);
  });

  test.each([
    [setting('~/gone'), /Looked in .*gone \(autoMemoryDirectory in .*settings\.json\)/],
    [setting('~/'), /your home folder/],
    ['{"autoMemoryDirectory": ', /settings\.json is not valid JSON/],
  ])('explains %s', (settings, message) => {
    expect(() => machine({ '.claude/settings.json': settings, 'app/a.txt': '' }).find('app')).toThrow(message);
  });
});

describe('with a folder', () => {
  const beside = [
    ...['a.jsonl', 'a/subagents/b.jsonl', 'transcripts/c.json', 'chats/2026/d.jsonl', 'Sessions/e.jsonl'],
    ...['package.json', 'data/rows.jsonl', 'notes/a.md', 'memory/a.md', 'memories/a.md'],
  ];
  const shop = () => machine(Object.fromEntries(beside.map((path) => [`shop/${path}`, ''])));

  test.each(['memory', 'memories/', '~/shop/memory'])('%s finds the transcripts beside it', (target) => {
    expect(logs(shop().find('shop', target))).toEqual(['a', 'b', 'c', 'd', 'e']);
  });

  test('a folder of another name finds none', () => {
    const m = shop();
    expect(m.find('shop', 'notes')).toEqual({
      name: '~/shop/notes',
      memory: m.at('shop/notes'),
      transcripts: [],
      unnamed: [],
    });
  });

  test("a symlinked memory has its real path and the link's neighbours; a symlinked neighbour is left", () => {
    const m = machine({ 'vault/a.md': '', 'shop/a.jsonl': '', 'other/chats/b.jsonl': '' });
    symlinkSync(m.at('vault'), m.at('shop/memory'));
    symlinkSync(m.at('other/chats'), m.at('shop/chats'));
    expect(m.find('shop', 'memory').memory).toBe(m.at('vault'));
    expect(logs(m.find('shop', 'memory'))).toEqual(['a']);
  });

  test("one of Claude Code's gets its worktrees, even when the main checkout has no log left", () => {
    const m = busyMachine();
    const target = `${m.folderOf('app')}/memory`;
    expect(logs(m.find('.', target))).toEqual(OF_APP);
    rmSync(m.at(`${m.folderOf('app')}/main.jsonl`));
    expect(logs(m.find('.', target))).toEqual(OF_APP.filter((id) => id !== 'main'));
  });

  test('given transcripts replace the found ones, and must exist', () => {
    const m = shop();
    expect(m.find('shop', 'memory', ['data']).transcripts).toEqual([m.at('shop/data')]);
    expect(() => m.find('shop', 'memory', ['data', 'typo'])).toThrow(/no transcripts at "typo"/);
  });

  test.each([
    ['typo', /no folder at .*typo/],
    ['', /name is empty/],
    ['code/README.md', /is a file/],
    ['~', /your home folder/],
    ['..', /above your home folder|root of the file system/],
    ['/', /root of the file system/],
    ['.claude/projects', /all projects/],
    ['code', /a code repository/],
  ])('refuses "%s"', (target, message) => {
    const m = machine({ 'code/.git/HEAD': '', 'code/README.md': '', 'code/src/a.c': '', '.claude/projects/a/b': '' });
    expect(() => m.find('.', target)).toThrow(message);
  });

  test.each([[['MEMORY.md', 'map.png']], [['a.md', 'people/b.md', '.gitignore', 'LICENSE']]])(
    'accepts a memory under git that holds %s',
    (paths) => {
      const m = machine(Object.fromEntries(['.git/HEAD', ...paths].map((path) => [`brain/${path}`, ''])));
      expect(m.find('.', 'brain').memory).toBe(m.at('brain'));
    },
  );
});
