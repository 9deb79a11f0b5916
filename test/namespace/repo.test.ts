import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findNamespace } from '../../src/namespace/find.ts';
import { isRepoOf } from '../../src/namespace/repo.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { tempRepo } from '../support/repo.ts';

const NOTE = { 'MEMORY.md': '- A fact\n' };

/** The repository that would be read for a target. */
async function repoOf(target, { home = tempDir(), cwd = home, repo = undefined } = {}) {
  const found = findNamespace(target, { cwd, repo, env: { HOME: home } });
  if (!found.repo || !(await isRepoOf(found.memory, found.repo))) return undefined;
  return { path: found.repo.path, isNamed: found.repo.isNamed };
}

function projectMemory(home, project) {
  const memory = join(home, '.claude', 'projects', project.replace(/[^A-Za-z\d]/g, '-'), 'memory');
  writeFiles(memory, NOTE);
  return memory;
}

test('a repository is found for a memory that it tracks, and not for one that only lies in it', async () => {
  const repo = tempRepo();
  repo.commit('Start', { 'docs/memory/MEMORY.md': '- A fact\n' });
  writeFiles(join(repo.dir, 'scratch'), NOTE);
  expect(await repoOf(join(repo.dir, 'docs/memory'))).toEqual({ path: repo.dir, isNamed: false });
  expect(await repoOf(join(repo.dir, 'scratch'))).toBeUndefined();
  expect(await repoOf(join(repo.dir, 'docs/memory'), { repo: false })).toBeUndefined();
});

test('a home folder under git is no project', async () => {
  const { dir: home, commit } = tempRepo();
  commit('Dotfiles', { 'notes/MEMORY.md': '- A fact\n', 'work/plain/todo.txt': '' });
  const cwd = join(home, 'work/plain');
  projectMemory(home, home);
  expect(await repoOf('notes', { home })).toBeUndefined();
  expect(await repoOf(undefined, { home, cwd })).toBeUndefined();
  await expect(repoOf('notes', { home, repo: 'work/plain' })).rejects.toThrow('no git repository at work/plain');
});

test('a Claude Code project has the worktree that the person is in', async () => {
  const [home, repo, worktree] = [tempDir(), tempRepo(), join(tempDir(), 'feature')];
  repo.commit('Start', { 'src/a.ts': '' });
  repo.git('worktree', 'add', '-q', worktree);
  projectMemory(home, repo.dir);
  expect(await repoOf(undefined, { home, cwd: join(repo.dir, 'src') })).toEqual({ path: repo.dir, isNamed: false });
  expect(await repoOf(undefined, { home, cwd: worktree })).toEqual({ path: worktree, isNamed: false });
});

test("with no log left, a project is found by its folder's name, unless two checkouts fit", async () => {
  const [home, work] = [tempDir(), tempDir()];
  const { dir } = tempRepo(join(work, 'my.shop/api'));
  mkdirSync(join(work, 'my-shop-api'));
  const memory = projectMemory(home, dir);
  expect(await repoOf(memory, { home })).toEqual({ path: dir, isNamed: false });
  tempRepo(join(work, 'my-shop-api'));
  expect(await repoOf(memory, { home })).toBeUndefined();
});
