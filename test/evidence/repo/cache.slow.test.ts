import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Random } from '../../../eval/random.ts';
import { check } from '../../../src/actions/check.ts';
import { erase } from '../../../src/actions/erase.ts';
import { forget } from '../../../src/actions/forget.ts';
import { readFiles, tempDir } from '../../support/files.ts';
import { namespaceAt, opened } from '../../support/namespace.ts';
import { tempRepo } from '../../support/repo.ts';
import { code, reading } from './look-up.ts';

test('the cache changes no answer, as commits, branches and references come and go', async () => {
  const [repo, cache, random] = [tempRepo(), tempDir(), new Random('cache')];
  const names = ['nameA', 'nameB', 'nameC', 'nameD', 'nameE'];
  const some = (items) => items.filter(() => random.below(3) > 0);
  const seen = new Set();
  repo.commit('Start');
  for (let i = 0; i < 14; i++) {
    if (i % 5 === 4) repo.git('reset', '-q', '--hard', 'HEAD~2');
    const name = names[random.below(names.length)];
    if (existsSync(join(repo.dir, 'src'))) repo.write({ src: null });
    repo.commit(`Step ${i}`, { [`src/${random.below(3)}/a.ts`]: code('a') + name, 'b.ts': names[i % 3] });
    const keys = some([...names.map((each) => `symbol:${each}`), 'path:src/0/a.ts', 'path:src/1/a.ts']);
    const cached = await reading(repo, keys, cache);
    expect(cached).toEqual(await reading(repo, keys));
    for (const { status } of Object.values(cached.facts.references)) seen.add(status);
  }
  expect([...seen].sort()).toEqual(['gone', 'live', 'moved']);
}, 60_000);

test('a damaged cache is rebuilt, and one that cannot be written is done without', async () => {
  const [repo, cache] = [tempRepo(), tempDir()];
  repo.commit('Start', { 'src/a.ts': 'addTax()' });
  repo.commit('Drop', { src: null });
  const [keys, file] = [['path:src/a.ts', 'symbol:addTax'], join(cache, 'history.cache')];
  const [first, whole] = [await reading(repo, keys, cache), readFileSync(file, 'utf8')];
  for (const damaged of ['', whole.slice(0, -9), whole.replaceAll('src/a.ts', 'src/b.ts')]) {
    writeFileSync(file, damaged);
    expect(await reading(repo, keys, cache)).toEqual(first);
    expect(readFileSync(file, 'utf8')).toBe(whole);
  }
  expect(await reading(repo, keys, join(file, 'under-a-file'))).toEqual(first);
});

function trackedMemory(stateOf = () => tempDir()) {
  const repo = tempRepo();
  repo.commit('Start with hunter2', {
    'a.ts': 'payBonus("hunter2")',
    'notes/salary.md': 'Call `payBonus()` for Dana.\n',
  });
  repo.move('notes', 'memory');
  repo.commit('Drop', { 'a.ts': '', 'memory/tax.md': 'Taxes are rounded.\n' });
  const fixture = namespaceAt(join(repo.dir, 'memory'), tempDir(), stateOf(repo));
  fixture.namespace.repo = { path: repo.dir, isNamed: false };
  return { ...fixture, cache: fixture.store.place.own.repoCache };
}

test('the cache is private, is no state, and has no words of the code, the commits or the notes', async () => {
  const fixture = trackedMemory();
  await check(opened(fixture));
  expect(existsSync(fixture.store.dir)).toBe(false);
  expect([fixture.cache, join(fixture.cache, 'history.cache')].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
  expect(readFiles(fixture.cache)['history.cache']).not.toMatch(/hunter2|payBonus|salary|Dana/);
});

test('forget and erase remove the cache, and an erased memory gets no new one', async () => {
  const fixture = trackedMemory();
  for (const remove of [() => forget(opened(fixture), 'salary.md'), () => erase(opened(fixture))]) {
    await check(opened(fixture));
    expect(existsSync(fixture.cache)).toBe(true);
    await remove();
    expect(existsSync(fixture.cache)).toBe(false);
  }
  await check(opened(fixture));
  expect([existsSync(fixture.cache), fixture.store.isErased()]).toEqual([false, true]);
});

test('a state that is kept in the work tree keeps no symbol alive', async () => {
  const fixture = trackedMemory(({ dir }) => join(dir, 'state'));
  fixture.store.create();
  writeFileSync(join(fixture.store.dir, 'snapshot.json'), '"payBonus"');
  const namespace = opened(fixture);
  const { facts } = await namespace.readRepo(namespace.readFolder().folder);
  expect(facts.references['symbol:payBonus'].status).toBe('gone');
});
