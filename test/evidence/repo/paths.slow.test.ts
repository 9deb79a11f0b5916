import { describe, expect, test } from 'vitest';
import { tempRepo } from '../../support/repo.ts';
import { code, statuses, whereIs } from './look-up.ts';

describe('what looks dead and is not', () => {
  test('a tail, an alias, a path without its extension and a folder are live', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'apps/web/src/lib/db.ts': code('db'), 'old/lib/db.ts': code('old') });
    repo.commit('Drop the old copy', { old: null });
    for (const name of ['lib/db.ts', 'db.ts', '@/lib/db', './src/lib/db', 'web/src/', 'src/lib'])
      expect(await whereIs(repo, `path:${name}`), name).toEqual({ status: 'live', files: ['apps/web/src/lib/db.ts'] });
    expect(await statuses(repo, ['path:old/lib/db.ts', 'path:b/db.ts', 'path:src/cache.ts'])).toEqual([
      'gone',
      'never',
      'never',
    ]);
  });

  test('an untracked, ignored or generated file is live, even if it was once committed', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'dist/app.js': 'a', 'out/site.js': 'b', 'tools/seed.ts': 'c' });
    repo.commit('Stop tracking', { dist: null, out: null, tools: null, '.gitignore': 'dist/\nout/\n' });
    repo.write({ 'tools/seed.ts': 'c', 'out/new.js': 'd' });
    const keys = ['path:dist/app.js', 'path:dist/', 'path:out/new.js', 'path:seed.ts'];
    expect(await statuses(repo, keys)).toEqual(['live', 'live', 'live', 'live']);
  });

  test('a folder that became a submodule keeps its files and symbols', async () => {
    const [repo, library] = [tempRepo(), tempRepo()];
    library.commit('Start', { 'src/parse.ts': 'function parseAll() {}' });
    repo.commit('Start', { 'vendor/lib/src/parse.ts': 'function parseAll() {}' });
    repo.commit('Drop the copy', { vendor: null });
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'vendor/lib');
    repo.commit('Use a submodule');
    expect(await statuses(repo, ['path:src/parse.ts', 'symbol:parseAll'])).toEqual(['live', 'live']);
    repo.git('submodule', 'deinit', '--all');
    expect(await statuses(repo, ['path:src/parse.ts', 'symbol:parseAll'])).toEqual(['live', 'never']);
  });

  test('what the default branch added or restored after this branch began is live', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'src/back.ts': 'comesBack()', 'a.ts': 'a' });
    repo.commit('Drop', { src: null });
    repo.git('branch', 'feature');
    repo.commit('Add', { 'src/back.ts': 'comesBack()', 'src/new.ts': 'brandNew()' });
    repo.git('checkout', '-q', 'feature');
    const keys = ['path:src/back.ts', 'path:src/new.ts', 'symbol:comesBack', 'symbol:brandNew'];
    expect(await statuses(repo, keys)).toEqual(['live', 'live', 'live', 'live']);
  });
});

describe('a moved file', () => {
  test('is followed through moves with edits, and is gone once its last place is', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'src/cart.ts': code('cart') });
    repo.move('src', 'lib');
    const commit = repo.commit('Rename', { lib: null, 'core/basket.ts': `${code('cart')}// more\n` });
    const moved = { status: 'moved', from: 'src/cart.ts', to: 'core/basket.ts', commit, onlyHere: false };
    expect(await whereIs(repo, 'path:src/cart.ts')).toEqual(moved);
    expect(await whereIs(repo, 'path:@/lib/cart')).toEqual({ ...moved, from: 'lib/cart.ts' });
    const dropped = repo.commit('Drop', { core: null });
    expect(await whereIs(repo, 'path:src/cart.ts')).toEqual({
      status: 'gone',
      file: 'core/basket.ts',
      commit: dropped,
      onlyHere: false,
    });
  });

  test('is not confused with the file that had its new path before', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'a/tax.ts': code('first'), 'b/tax.ts': code('second') });
    repo.move('b', 'c');
    repo.move('a', 'b');
    expect(await whereIs(repo, 'path:a/tax.ts')).toMatchObject({ to: 'b/tax.ts' });
  });

  test('is recognised by a name of its own after a rewrite, but not by a common one', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'a/invoice.ts': code('one'), 'b/index.ts': code('two'), 'c/__init__.py': '' });
    repo.commit('Rewrite', {
      a: null,
      b: null,
      c: null,
      'x/invoice.ts': 'new',
      'y/index.ts': 'other',
      'z/__init__.py': '',
    });
    expect(await whereIs(repo, 'path:a/invoice.ts')).toMatchObject({ status: 'moved', to: 'x/invoice.ts' });
    expect(await statuses(repo, ['path:b/index.ts', 'path:c/__init__.py'])).toEqual(['gone', 'gone']);
  });

  test('goes with its folder if others have the same content', async () => {
    const repo = tempRepo();
    repo.commit('Start', {
      'a/__init__.py': '',
      'a/one.py': code('one'),
      'b/__init__.py': '',
      'b/two.py': code('two'),
    });
    repo.git('mv', 'a', 'z');
    repo.move('b', 'y');
    expect(await whereIs(repo, 'path:a/__init__.py')).toMatchObject({ to: 'z/__init__.py' });
  });

  test('has no one new place if its tail fits two files', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'web/hooks/sync.ts': code('web'), 'app/hooks/sync.ts': code('app') });
    repo.move('web/hooks', 'web/state');
    repo.move('app/hooks', 'app/effects');
    expect(await statuses(repo, ['path:hooks/sync.ts', 'path:web/hooks/sync.ts'])).toEqual(['gone', 'moved']);
  });

  test.each(['-rf/a b.ts', 'données/设计.ts', 'q/"tab\t\n.ts', ':(top)/x*.ts'])('may move to %j', async (to) => {
    const repo = tempRepo();
    repo.commit('Start', { 'src/odd.ts': 'oddName()' });
    repo.move('src/odd.ts', to);
    expect(await whereIs(repo, 'path:src/odd.ts')).toMatchObject({ status: 'moved', to });
    expect(await whereIs(repo, 'symbol:oddName')).toEqual({ status: 'live', files: [to] });
    repo.commit('Drop', { [to]: null });
    expect(await whereIs(repo, 'symbol:oddName')).toMatchObject({ status: 'gone', file: to });
  });
});

describe('a folder', () => {
  const FILES = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`src/jobs/${name}.ts`, code(name)]));

  test('is followed through moves of itself and of its parent', async () => {
    const repo = tempRepo();
    repo.commit('Start', FILES);
    repo.commit('Drop one', { 'src/jobs/a.ts': null });
    repo.move('src/jobs', 'src/tasks');
    const commit = repo.move('src', 'server');
    expect(await whereIs(repo, 'path:src/jobs/')).toEqual({
      status: 'moved',
      from: 'src/jobs',
      to: 'server/tasks',
      commit,
      onlyHere: false,
    });
  });

  test.each([
    ['split', { 'x/a.ts': code('a'), 'x/b.ts': code('b'), 'y/c.ts': code('c'), 'y/d.ts': code('d') }],
    ['deleted but for one file', { 'x/a.ts': code('a') }],
  ])('is gone if it was %s', async (_, files) => {
    const repo = tempRepo();
    repo.commit('Start', FILES);
    const commit = repo.commit('Change', { src: null, ...files });
    expect(await whereIs(repo, 'path:src/jobs/')).toEqual({
      status: 'gone',
      file: 'src/jobs',
      commit,
      onlyHere: false,
    });
  });
});

describe('only here', () => {
  test('is what this branch changed, until the default branch has it', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'src/cart.ts': code('cart'), 'tax.ts': 'addTax()' });
    repo.git('checkout', '-qb', 'feature');
    repo.write({ 'tax.ts': 'none' });
    const commit = repo.move('src', 'lib');
    for (const onlyHere of [true, false]) {
      expect(await whereIs(repo, 'path:src/cart.ts')).toMatchObject({ status: 'moved', commit, onlyHere });
      expect(await whereIs(repo, 'symbol:addTax')).toMatchObject({ status: 'gone', commit, onlyHere });
      repo.git('branch', '-f', 'main', 'feature');
    }
  });

  test('is what is staged, and not what is only deleted on disk', async () => {
    const repo = tempRepo();
    const { time } = repo.commit('Start', { 'src/cart.ts': code('cart'), 'tax.ts': 'addTax()' });
    repo.write({ src: null, 'lib/cart.ts': code('cart'), 'tax.ts': 'none' });
    expect(await statuses(repo, ['path:src/cart.ts', 'symbol:addTax'])).toEqual(['live', 'live']);
    repo.git('add', '-A');
    const staged = { commit: { hash: '', time }, onlyHere: true };
    expect(await whereIs(repo, 'path:src/cart.ts')).toMatchObject({ status: 'moved', to: 'lib/cart.ts', ...staged });
    expect(await whereIs(repo, 'symbol:addTax')).toMatchObject({ status: 'gone', file: 'tax.ts', ...staged });
  });

  test('is not a commit to the default branch that has yet to be pushed', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'src/cart.ts': code('cart') });
    repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
    repo.move('src', 'lib');
    expect(await whereIs(repo, 'path:src/cart.ts')).toMatchObject({ status: 'moved', onlyHere: false });
  });
});

test('a whole path that moved into a folder has moved, and a tail that never stood at the root is live', async () => {
  const repo = tempRepo();
  repo.commit('Start', { 'lib/db.ts': code('db'), 'app/hooks/sync.ts': code('sync') });
  repo.commit('Make room', { lib: null, 'web/lib/db.ts': code('db') });
  expect(await whereIs(repo, 'path:lib/db.ts')).toMatchObject({ status: 'moved', to: 'web/lib/db.ts' });
  expect(await statuses(repo, ['path:db.ts', 'path:hooks/sync.ts'])).toEqual(['live', 'live']);
});
