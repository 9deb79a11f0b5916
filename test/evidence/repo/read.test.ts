import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readRepo } from '../../../src/evidence/repo/read.ts';
import { claimKey } from '../../../src/memory/claims.ts';
import { readFiles, tempDir } from '../../support/files.ts';
import { folderOf } from '../../support/folder.ts';
import { tempRepo } from '../../support/repo.ts';
import { code, reading, statuses } from './look-up.ts';

const KEYS = ['path:src/cart.ts', 'symbol:addTax', 'symbol:stillHere'];
const NO_MEMORY = { path: '/nowhere', folder: folderOf({}) };

function shop() {
  const repo = tempRepo();
  repo.commit('Start', { 'src/cart.ts': code('cart'), 'tax.ts': 'addTax(); stillHere()' });
  repo.commit('Rework', { src: null, 'lib/basket.ts': `${code('cart')}more`, 'tax.ts': 'stillHere()' });
  repo.commit('Later', { 'other.ts': 'other' });
  return repo;
}

function cloneOf(repo, ...flags) {
  const dir = tempDir();
  repo.git('config', 'uploadpack.allowFilter', 'true');
  repo.git('clone', '-q', ...flags, `file://${repo.dir}`, dir);
  return { dir, git: (...args) => repo.git('-C', dir, ...args) };
}

function setEnv(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

describe('bad input', () => {
  test('a folder that is no repository is an error only if it was named', async () => {
    for (const path of [tempDir(), join(tempDir(), 'missing')]) {
      await expect(readRepo({ path, isNamed: true }, NO_MEMORY)).rejects.toThrow(`${path} is not a git repository`);
      expect(await readRepo({ path, isNamed: false }, NO_MEMORY)).toEqual({ warnings: [] });
    }
  });

  test('so is a missing git', async () => {
    const { dir: path } = shop();
    setEnv('PATH', tempDir());
    await expect(readRepo({ path, isNamed: true }, NO_MEMORY)).rejects.toThrow('Install git');
    expect(await readRepo({ path, isNamed: false }, NO_MEMORY)).toEqual({ warnings: [] });
  });

  test('no commits give a warning and no facts', async () => {
    const warnings = [expect.objectContaining({ message: expect.stringContaining('no commits') })];
    expect(await reading(tempRepo(), KEYS)).toEqual({ warnings });
  });

  test.each([
    ['--depth=2', 'shallow', ['fetch', '-q', '--unshallow']],
    ['--filter=blob:none', 'lacks the contents', ['log', '-p']],
    ['--filter=tree:0', 'cannot be read', ['log', '-p']],
  ])('a clone with %s fetches nothing, calls nothing gone, and warns once', async (flag, cause, complete) => {
    const [clone, cache] = [cloneOf(shop(), flag), tempDir()];
    const before = readFiles(clone.dir, 'base64');
    for (const _ of ['first', 'cached']) {
      const { facts, warnings } = await reading(clone, KEYS, cache);
      expect(facts.references).toEqual({ 'symbol:stillHere': { status: 'live', files: ['tax.ts'] } });
      expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining(cause)]);
    }
    expect(readFiles(clone.dir, 'base64')).toEqual(before);
    clone.git(...complete);
    const { facts, warnings } = await reading(clone, KEYS, cache);
    expect([KEYS.map((key) => facts.references[key].status), warnings]).toEqual([['moved', 'gone', 'live'], []]);
  });

  test('a symbol is not gone if the file that may have it is missing', async () => {
    const repo = shop();
    repo.commit('Bring it back', { 'new.ts': 'addTax()' });
    const id = repo.git('rev-parse', 'HEAD:new.ts');
    rmSync(join(repo.dir, '.git/objects', id.slice(0, 2), id.slice(2)));
    expect(await statuses(repo, KEYS)).toEqual(['moved', 'live', 'live']);
    repo.write({ 'new.ts': null });
    expect(await statuses(repo, KEYS)).toEqual(['moved', 'never', 'live']);
  });

  test('a worktree with a detached head is read from any of its folders', async () => {
    const [repo, dir] = [shop(), join(tempDir(), 'work tree')];
    repo.git('worktree', 'add', '-q', '--detach', dir, 'HEAD~1');
    const { facts, warnings } = await reading({ dir: join(dir, 'lib') }, KEYS);
    expect([facts.root, facts.head.subject, warnings]).toEqual([dir, 'Rework', []]);
    expect(KEYS.map((key) => facts.references[key].status)).toEqual(['moved', 'gone', 'live']);
  });

  test('a file in conflict during a rebase is still there', async () => {
    const repo = shop();
    repo.git('checkout', '-qb', 'feature', 'HEAD~1');
    repo.commit('Mine', { 'other.ts': 'myName()' });
    expect(() => repo.git('rebase', 'main')).toThrow();
    expect(await statuses(repo, [...KEYS, 'path:other.ts', 'symbol:myName'])).toEqual([
      'moved',
      'gone',
      'live',
      'live',
      'live',
    ]);
    expect((await reading(repo, KEYS)).warnings).toMatchObject([{ message: expect.stringContaining('rebase') }]);
  });
});

test("none of the project's programs run, nothing is written, and GIT_* variables are ignored", async () => {
  const [repo, other] = [shop(), tempRepo()];
  repo.commit('Attributes', { '.gitattributes': '* filter=own diff=own\n' });
  repo.git('mv', 'other.ts', 'staged.ts');
  const outside = tempDir({ 'mark.sh': '#!/bin/sh\ntouch "$(dirname "$0")/ran"\n' });
  chmodSync(join(outside, 'mark.sh'), 0o755);
  const settings =
    'core.fsmonitor core.pager diff.external diff.own.textconv diff.own.command filter.own.clean filter.own.smudge gpg.program';
  for (const setting of settings.split(' ')) repo.git('config', setting, join(outside, 'mark.sh'));
  repo.write({ 'tax.ts': 'stillHere(1)' });
  const before = readFiles(repo.dir, 'base64');
  setEnv('GIT_DIR', join(other.dir, '.git'));
  setEnv('GIT_INDEX_FILE', join(other.dir, 'index'));
  expect(await statuses(repo, [...KEYS, 'path:other.ts', 'pull:1'])).toEqual([
    'moved',
    'gone',
    'live',
    'moved',
    'never',
  ]);
  expect(readdirSync(outside)).toEqual(['mark.sh']);
  expect(readFiles(repo.dir, 'base64')).toEqual(before);
});

describe('dates', () => {
  test('a live file has its blob and its latest changes', async () => {
    const repo = shop();
    const changes = ['2026-01-02T12:00:00.000Z', '2026-01-01T12:00:00.000Z'];
    const { facts } = await reading(repo, KEYS);
    expect(facts.files).toEqual({ 'tax.ts': { blob: repo.git('rev-parse', 'HEAD:tax.ts'), changes } });
    expect(facts).toMatchObject({ tracksMemory: false, written: {} });
  });

  test("a tracked note's lines are dated through renames, but not by the start of a shallow clone", async () => {
    const [old, added] = ['The shop rounds each line of an invoice to whole cents.', 'Taxes too.'];
    const repo = tempRepo();
    const first = repo.commit('Remember', { 'notes/a.md': `${old}\n` });
    repo.move('notes', 'memory');
    const second = repo.commit('More', { 'memory/a.md': null, 'memory/b.md': `${old}\n${added}\n` });
    const folder = folderOf({ 'b.md': `${old}\n${added}\nNot committed.\n`, 'new.md': old });
    const factsOf = async ({ dir }) =>
      (await readRepo({ path: dir, isNamed: false }, { path: join(dir, 'memory'), folder })).facts;
    const { tracksMemory, written } = await factsOf(repo);
    expect([tracksMemory, written]).toEqual([
      true,
      { 'b.md': { [claimKey(old)]: first.time, [claimKey(added)]: second.time } },
    ]);
    expect((await factsOf(cloneOf(repo, '--depth=2'))).written).toEqual({ 'b.md': { [claimKey(added)]: second.time } });
  });
});
