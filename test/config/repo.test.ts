import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { listNamespaces } from '../../src/config/namespaces.ts';
import { isRepoOf } from '../../src/namespace/repo.ts';
import { memdream } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { tempRepo } from '../support/repo.ts';

const NOTE = '- A fact\n';
const TENANTS = 'namespaces:\n  "{id}": { memory: "./t/{id}/memory" }\n';

/** Each namespace's repository, as its path from `root` and whether it is named, or else why it is refused. */
async function reposIn(root, config) {
  writeFiles(root, { 'memdream.yaml': config });
  const { namespaces } = listNamespaces(loadConfig(join(root, 'memdream.yaml')));
  const entries = namespaces.map(async ({ name, memory, repo }) => {
    try {
      if (!repo || !(await isRepoOf(memory, repo))) return [name, 'none'];
      return [name, `${repo.isNamed ? 'named' : 'found'} .${repo.path.slice(root.length)}`];
    } catch (error) {
      return [name, error.message];
    }
  });
  return Object.fromEntries(await Promise.all(entries));
}

test.each([
  ['', '', 'found ./shop'],
  ['repo: Auto', '', 'named ./shop'],
  ['repo: ./other', '', 'named ./other'],
  ['repo: auto', ', repo: false', 'none'],
  ['repo: off', ', repo: ./other', 'named ./other'],
])('with "%s" at the top and "%s" in the namespace, the repository is %s', async (top, own, expected) => {
  const root = tempDir();
  tempRepo(join(root, 'shop')).commit('Start', { 'memory/MEMORY.md': NOTE });
  tempRepo(join(root, 'other'));
  expect(await reposIn(root, `${top}\nnamespaces:\n  shop: { memory: ./shop/memory${own} }`)).toEqual({
    shop: expected,
  });
});

test("the operator's repository is never a tenant's, nor that of several namespaces", async () => {
  const { dir, commit } = tempRepo();
  commit('Back up', { 't/ann/memory/MEMORY.md': NOTE, 't/bob/memory/MEMORY.md': NOTE });
  const listed = 'namespaces:\n  ann: { memory: ./t/ann/memory }\n  bob: { memory: ./t/bob/memory }\n';
  for (const config of [TENANTS, listed].flatMap((entries) => [entries, `${entries}repo: auto`]))
    expect(await reposIn(dir, config)).toEqual({ ann: 'none', bob: 'none' });
});

test('a tenant has its own repository only if the config names it', async () => {
  const root = tempDir();
  tempRepo(join(root, 't/ann')).commit('Start', { 'memory/MEMORY.md': NOTE });
  expect(await reposIn(root, TENANTS)).toEqual({ ann: 'none' });
  expect(await reposIn(root, `${TENANTS}repo: auto`)).toEqual({ ann: 'named ./t/ann' });
});

test("a path with {id} gives each tenant its own repository, and never another's", async () => {
  const ids = ['ann', 'new', 'plain', 'linked', 'pointing'];
  const { dir, commit } = tempRepo();
  commit('Back up', Object.fromEntries(ids.map((id) => [`t/${id}/memory/MEMORY.md`, NOTE])));
  const ann = tempRepo(join(dir, 't/ann/code'));
  mkdirSync(join(dir, 't/plain/code'));
  symlinkSync(ann.dir, join(dir, 't/linked/code'));
  writeFiles(dir, { 't/pointing/code/.git': `gitdir: ${ann.dir}/.git\n` });
  const refused = expect.stringContaining("is not a git repository inside the tenant's own folder");
  expect(await reposIn(dir, `${TENANTS}repo: "./t/{id}/code"`)).toEqual({
    ann: 'named ./t/ann/code',
    new: 'none',
    plain: refused,
    linked: refused,
    pointing: refused,
  });
});

test.each([
  [`${TENANTS}repo: ./code`, 'every tenant would share it'],
  ['claudeCode: true\nrepo: ./code', 'every project would share it'],
  ['namespaces:\n  shop: { memory: ./memory, repo: "./{id}" }', 'this is one namespace'],
])('a path that does not fit is refused: %s', (config, message) => {
  expect(() => loadConfig(join(tempDir({ 'memdream.yaml': config }), 'memdream.yaml'))).toThrow(message);
});

test('a hosted store has a repository only by its path', async () => {
  const { dir } = tempRepo();
  const config = `state: ./state\nrepo: auto\nnamespaces:\n  a: { memoryStore: memstore_a }\n  b: { memoryStore: memstore_b, repo: . }`;
  expect(await reposIn(dir, config)).toEqual({ a: 'none', b: 'named .' });
});

test.each(['auto', '.', 'OTHER'])('a config that came with a clone cannot name a repository as %s', async (value) => {
  const [clone, other] = [tempRepo(), tempRepo()];
  const config = `namespaces:\n  shop: { memory: ./memory, repo: ${value.replace('OTHER', other.dir)} }`;
  clone.commit('Start', { 'memory/MEMORY.md': NOTE, 'memdream.yaml': config });
  const doctor = async (...flags) => {
    const { checks } = (await memdream(['doctor', './memory', '--json', ...flags], { cwd: clone.dir })).json();
    return checks.find(({ topic }) => topic === 'repository').message;
  };
  expect(await doctor()).toMatch(/^\.: readable\. No code goes to a model/);
  expect(await doctor('--config', 'memdream.yaml')).toContain('Excerpts of code may go to the model');
});
