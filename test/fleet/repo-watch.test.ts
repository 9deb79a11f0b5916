import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { dream } from '../../src/actions/dream.ts';
import { loadConfig } from '../../src/config/config.ts';
import { listNamespaces } from '../../src/config/namespaces.ts';
import { StoredSnapshot, takeSnapshot } from '../../src/dream/snapshot.ts';
import { dueNamespaces } from '../../src/fleet/due.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { memdream } from '../support/cli.ts';
import { tempDir } from '../support/files.ts';
import { tempRepo } from '../support/repo.ts';

function fleetWithRepo() {
  const root = tempDir({
    'memdream.yaml': 'state: ./state\nnamespaces:\n  shop: { memory: ./memory, repo: ./shop }',
    'memory/MEMORY.md': '- [Cart](cart.md)\n',
    'memory/cart.md': 'The cart is in `lib/cart.ts`.\n',
  });
  const repo = tempRepo(join(root, 'shop'));
  repo.commit('Start', { 'lib/cart.ts': 'export const cart = [];\n', 'README.md': 'A shop\n' });
  const fleet = new Fleet(loadConfig(join(root, 'memdream.yaml')));
  const { namespaces } = listNamespaces(fleet.config);
  const open = () => fleet.open(namespaces[0]);
  return {
    root,
    repo,
    open,
    dream: (options) => dream(open(), { modelAccess: { kind: 'offline' }, ...options }),
    isDue: async () => {
      const { due, failed } = await dueNamespaces(fleet, namespaces, () => false);
      expect(failed).toEqual([]);
      return due.length > 0;
    },
  };
}

/** Puts a script before git on the path, and returns whether git was started since the last call. */
function watchGit() {
  const [dir, path] = [tempDir(), process.env.PATH];
  const mark = join(dir, 'started');
  writeFileSync(join(dir, 'git'), `#!/bin/sh\n: > "${mark}"\nPATH="${path}" exec git "$@"\n`, { mode: 0o755 });
  process.env.PATH = dir + delimiter + path;
  onTestFinished(() => {
    process.env.PATH = path;
  });
  return () => {
    const started = existsSync(mark);
    rmSync(mark, { force: true });
    return started;
  };
}

test('a commit to cited code makes a namespace due, and a commit to other files does not', async () => {
  const { repo, dream, isDue } = fleetWithRepo();
  await dream();
  expect(await isDue()).toBe(false);
  repo.commit('Describe it', { 'README.md': 'A small shop\n' });
  expect(await isDue()).toBe(false);
  repo.commit('Limit the cart', { 'lib/cart.ts': 'export const cart = new Array(9);\n' });
  expect([await isDue(), await isDue()]).toEqual([true, true]);
  await dream({ dryRun: true });
  expect(await isDue()).toBe(true);
  await dream();
  expect(await isDue()).toBe(false);
});

test('a path that a dream repaired is watched at its new place', async () => {
  const { repo, dream, isDue } = fleetWithRepo();
  await dream();
  repo.move('lib', 'core');
  expect(await isDue()).toBe(true);
  expect((await dream()).run.changes).toMatchObject([{ rule: 'repo-moved' }]);
  repo.commit('Describe it', { 'README.md': 'A small shop\n' });
  expect(await isDue()).toBe(false);
  repo.commit('Limit the cart', { 'core/cart.ts': 'export const cart = new Array(9);\n' });
  expect(await isDue()).toBe(true);
});

test('a commit during a dream leaves the namespace due', async () => {
  const { repo, dream, isDue } = fleetWithRepo();
  await dream({ onProgress: (doing) => doing === 'Writing' && repo.move('lib', 'core') });
  expect(await isDue()).toBe(true);
});

test('a sweep starts git only once after a ref has moved', async () => {
  const { repo, dream, isDue } = fleetWithRepo();
  await dream();
  const wasStarted = watchGit();
  const sweepStartsGit = async () => {
    wasStarted();
    await isDue();
    return wasStarted();
  };
  expect(await sweepStartsGit()).toBe(false);
  repo.commit('Describe it', { 'README.md': 'A small shop\n' });
  expect([await sweepStartsGit(), await sweepStartsGit()]).toEqual([true, false]);
});

test('a dream that waits for a batch is not resumed once its repository is no longer named', async () => {
  const opened = fleetWithRepo().open();
  const { namespace, store } = opened;
  store.create();
  const stored = new StoredSnapshot(store, 0);
  stored.keep(await takeSnapshot(opened, false));
  expect(stored.resumable(namespace)).toBeDefined();
  for (const repo of [undefined, { ...namespace.repo, isNamed: false }, { path: tempDir(), isNamed: true }])
    expect(stored.resumable({ ...namespace, repo })).toBeUndefined();
});

test("a fleet's report counts the findings, and its commands take --no-repo but not --repo", async () => {
  const { root, repo } = fleetWithRepo();
  repo.move('lib', 'core');
  const run = (...args) => memdream(args, { cwd: root });
  expect((await run('report')).stdout).toMatch(/Look at 1 finding in 1 namespace +memdream check shop/);
  expect((await run('report', '--no-repo', '--json')).json().totals).toMatchObject({ findings: 0, references: 0 });
  expect((await run('run', '--all', '--estimate')).stdout).toContain('are sent to the model for shop');
  expect(await run('run', '--all', '--repo', 'shop')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('one memory'),
  });
});
