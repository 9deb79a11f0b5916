import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, needsRecovery } from '../../src/store/commit.ts';
import { writeWhole } from '../../src/store/disk.ts';
import { HUMAN_SAYS, SHOP, UPGRADE, UPGRADED } from '../dream/shop.ts';
import { failWrite, watchingWrites } from '../support/faults.ts';
import { tempNamespace } from '../support/namespace.ts';
import { AFTER, BEFORE, contentsOf, PLAN, storeBefore } from '../support/store-paths.ts';
import { windowsFiles } from '../support/windows.ts';

const LATE = 'Late line.\n';

/** Holds each file the first time that a call of each kind touches it, as a virus scanner would. */
function scanner() {
  const seen = new Set();
  return (path, call) => !/\.lock/.test(path) && !seen.has(call + path) && seen.add(call + path);
}

/** Each time that `path` is about to be replaced, the next of `steps` runs and says whether the file is held. */
const atEachTry =
  (path, ...steps) =>
  (other, call) =>
    other === path && call === 'replace' && steps.shift()?.();

test.each([true, false])('a commit lands (hard links: %s)', (hardLinks) => {
  const paths = storeBefore();
  windowsFiles({ hardLinks });
  expect(commit(paths, PLAN)).toBeUndefined();
  expect(contentsOf(paths)).toEqual(AFTER);
});

test('a first dream and its undo work when the state has no hard links either', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  windowsFiles({ hardLinks: false });
  await shop.dream(UPGRADE);
  expect(shop.notes()).toEqual(UPGRADED);
  await shop.undo();
  expect(shop.notes()).toEqual(SHOP);
});

test('a dream, its undo and a state file are written while a scanner opens every file', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  windowsFiles().isHeld = scanner();
  await shop.dream(UPGRADE);
  expect(shop.notes()).toEqual(UPGRADED);
  await shop.undo();
  expect(shop.notes()).toEqual(SHOP);
  const file = join(shop.store.dir, 'attempt.json');
  for (const text of ['first', 'second']) writeWhole(file, text);
  expect(readFileSync(file, 'utf8')).toBe('second');
});

test.each([
  ['appends', (path) => appendFileSync(path, LATE), BEFORE.notes['MEMORY.md'] + LATE],
  ['rewrites', (path) => writeFileSync(path, 'Rewritten.\n'), 'Rewritten.\n'],
  ['deletes', rmSync, undefined],
])('an agent that holds a note and %s it wins, and the rest is rolled back', (_, act, text) => {
  const paths = storeBefore();
  const path = join(paths.memory, 'MEMORY.md');
  windowsFiles().isHeld = atEachTry(path, () => act(path) ?? true);
  expect(commit(paths, PLAN)).toEqual({ raced: 'MEMORY.md' });
  expect(contentsOf(paths)).toEqual({ ...BEFORE, notes: { ...BEFORE.notes, 'MEMORY.md': text } });
});

test('a rewrite just before the rename is put back, with a line that was appended during the wait', () => {
  const paths = storeBefore();
  const path = join(paths.memory, 'MEMORY.md');
  windowsFiles().isHeld = atEachTry(
    path,
    () => writeFileSync(path, 'Rewritten.\n'),
    () => appendFileSync(path, LATE) ?? true,
  );
  expect(commit(paths, PLAN)).toEqual({ raced: 'MEMORY.md' });
  expect(contentsOf(paths).notes).toEqual({ ...BEFORE.notes, 'MEMORY.md': `Rewritten.\n${LATE}` });
});

test('no appended line is lost, and a full disk leaves all or nothing, at any write', () => {
  windowsFiles();
  for (let at = 1, writes = 1; at <= writes; at++) {
    const [paths, full] = [storeBefore(), storeBefore()];
    const outcome = watchingWrites(
      (_name, _args, n) => n === at && appendFileSync(join(paths.memory, 'deploy.md'), LATE),
      () => commit(paths, PLAN),
    );
    writes = outcome.writes;
    const { notes } = outcome.result ? BEFORE : AFTER;
    expect(contentsOf(paths).notes, `write ${at}`).toEqual({ ...notes, 'deploy.md': notes['deploy.md'] + LATE });

    const { error } = watchingWrites(
      (name, args, n) => n === at && failWrite(name, args),
      () => commit(full, PLAN),
    );
    expect(contentsOf(full), `write ${at}`).toEqual(error ? BEFORE : AFTER);
  }
});

test('a note that stays open is named, and nothing changes', () => {
  const paths = storeBefore();
  windowsFiles().isHeld = (path) => path.endsWith('MEMORY.md');
  expect(() => commit(paths, PLAN)).toThrow(/^Nothing in .* was changed: .*MEMORY\.md.*Close any program/);
  expect(contentsOf(paths)).toEqual(BEFORE);
  expect(needsRecovery(paths)).toBe(false);
});
