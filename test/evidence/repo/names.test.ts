import { describe, expect, test } from 'vitest';
import { scriptFinder } from '../../../src/evidence/repo/scripts.ts';
import { wordFinder } from '../../../src/evidence/repo/words.ts';
import { tempRepo } from '../../support/repo.ts';
import { statuses, whereIs } from './look-up.ts';

describe('a symbol', () => {
  test('is gone if it survives only in prose, and was never there if it only stood in prose', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'a.py': 'def load_all(): pass', 'b.py': 'load_all()', 'docs/plan.md': 'save_all' });
    repo.commit('Stop calling it', { 'b.py': 'load_all_rows()' });
    const prose = { CHANGELOG: 'load_all', '.claude/memory/a.md': 'load_all', docs: null };
    const commit = repo.commit('Drop it', { 'a.py': '# load_all was here', ...prose });
    expect(await whereIs(repo, 'symbol:load_all')).toEqual({ status: 'gone', file: 'a.py', commit, onlyHere: false });
    expect(await whereIs(repo, 'symbol:save_all')).toBeUndefined();
  });

  test('is live in an edited, an untracked or an ignored file, but not in an ignored folder', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'a.ts': 'oneName twoName API_TOKEN oldBuild', '.gitignore': '.env\ndist\n' });
    repo.commit('Drop', { 'a.ts': 'no_name' });
    repo.write({ 'a.ts': 'oneName', 'new/b.ts': 'twoName', '.env': 'API_TOKEN=1', 'dist/a.js': 'oldBuild' });
    const keys = ['oneName', 'twoName', 'API_TOKEN', 'oldBuild'].map((name) => `symbol:${name}`);
    expect(await statuses(repo, keys)).toEqual(['live', 'live', 'live', 'gone']);
  });

  test('gives the file that defines it first, and tests last', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'a.test.ts': 'addTax()', 'b.ts': 'addTax()', 'c.ts': 'function addTax() {}' });
    expect(await whereIs(repo, 'symbol:addTax')).toEqual({ status: 'live', files: ['c.ts', 'b.ts', 'a.test.ts'] });
  });

  test('cites the commit that removed it, though a merged branch edited its file later', async () => {
    const repo = tempRepo();
    const lines = '\n'.repeat(9);
    repo.commit('Start', { 'a.ts': `addTax()${lines}one` });
    repo.git('branch', 'side');
    const commit = repo.commit('Drop', { 'a.ts': `none()${lines}one` });
    repo.git('checkout', '-q', 'side');
    repo.commit('Edit', { 'a.ts': `addTax()${lines}two` });
    repo.git('checkout', '-q', 'main');
    repo.merge('side');
    expect(await whereIs(repo, 'symbol:addTax')).toMatchObject({ status: 'gone', commit });
  });

  test.each([
    ['zoom', 'zoomRef = _zoom + zoom2', false],
    ['zoom', '\uFEFFzoom\r\n', true],
    ['gr', 'let größe = 1', false],
    ['load_all', 'print("调用load_all函数")', true],
    ['total', 'echo $total;', true],
    ['valid', 'def valid?\n', true],
    ['MAX_SIZE', '#define MAX_SIZE 1', true],
    ['MAX_SIZE', '#  define MAX_SIZE 1', true],
    ['oldName', '  // was oldName\n * oldName\n-- oldName', false],
    ['oldName', '\0oldName', false],
  ])('%s in %j: %s', (word, text, isFound) => {
    expect(wordFinder([word])(Buffer.from(text)).has(word)).toBe(isFound);
  });
});

describe('a script', () => {
  test('is gone once no manifest defines it, though its name is still a word of the code', async () => {
    const repo = tempRepo();
    const manifest = (scripts) => JSON.stringify({ scripts, keywords: ['seed'] });
    repo.commit('Start', { 'package.json': manifest({ seed: 'a', 'db:push': 'b' }) });
    const commit = repo.commit('Drop', {
      'package.json': manifest({}),
      'db/package.json': manifest({ 'db:push': 'b' }),
    });
    expect(await whereIs(repo, 'script:seed')).toEqual({
      status: 'gone',
      file: 'package.json',
      commit,
      onlyHere: false,
    });
    expect(await whereIs(repo, 'script:db:push')).toEqual({ status: 'live', files: ['db/package.json'] });
    expect(await whereIs(repo, 'script:keywords')).toBeUndefined();
  });

  test.each([
    ['package.json', '\uFEFF{"scripts": {"seed": "x"},\r\n"other": 1}'],
    ['package.json', '<<<<<<< HEAD\n{"scripts": {"seed": "x"}}'],
    ['Makefile', '.PHONY: other\r\nother := 1\r\nall seed: other\r\n\tother: x\r\n'],
    ['justfile', 'other := "1"\n@seed rows="5":\n  other'],
    ['Taskfile.yml', 'tasks:\n  seed:\n    cmds: [other]'],
    ['lib/tasks/db.rake', 'task seed: :other do\nend'],
    ['pyproject.toml', '[project]\nother = 1\n[project.scripts]\nseed = "a:b"'],
  ])('is read from %s', (path, text) => {
    expect([...scriptFinder(['seed', 'other'])(Buffer.from(text), path).keys()]).toEqual(['seed']);
  });
});
