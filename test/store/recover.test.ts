import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commit, needsRecovery, recover } from '../../src/store/commit.ts';
import { failWrite, killedAtWrite, watchingWrites } from '../support/faults.ts';
import { readFiles, writeFiles } from '../support/files.ts';
import { AFTER, BEFORE, contentsOf, PLAN, storeBefore, tempStorePaths } from '../support/store-paths.ts';

/** Once every further write fails, the disk is as a kill at that moment would leave it. */
function dying(when, work) {
  let dead = false;
  return watchingWrites((name, args, n) => {
    dead ||= when(name, args, n);
    if (dead) failWrite(name, args, 'EIO');
  }, work);
}

/** A paths whose commit died just before it renamed this file. */
function crashedBefore(file) {
  const paths = storeBefore();
  dying(
    (name, args) => name === 'renameSync' && args.some((path) => path.endsWith(file)),
    () => commit(paths, PLAN),
  );
  return paths;
}

function edit(paths, note, from, to) {
  writeFiles(paths.memory, { [note]: readFileSync(join(paths.memory, note), 'utf8').replace(from, to) });
}

describe('after a crash', () => {
  test('at any write, no fact is missing, and recovery gives all or nothing', () => {
    const outcomes = [];
    for (let at = 1; ; at++) {
      const paths = storeBefore();
      const { error } = dying(
        (_name, _args, n) => n === at,
        () => commit(paths, PLAN),
      );
      if (!error) break;
      const notes = readFiles(paths.memory);
      expect(notes['old/copy.md'] ?? notes['new/deep/tags.md']).toBe('Releases are tagged by hand.\n');
      outcomes.push(recover(paths));
      expect(contentsOf(paths), `write ${at}`).toEqual(outcomes.at(-1) === 'finished' ? AFTER : BEFORE);
    }
    expect(outcomes.filter((outcome, i) => outcome !== outcomes[i - 1])).toEqual(['rolled back', 'finished']);
  });

  test.each([
    ['old/copy.md', BEFORE],
    ['journal.landed.json', AFTER],
  ])('before %s, recovery may itself die at any write', (file, expected) => {
    for (let at = 1, died = true; died; at++) {
      const paths = crashedBefore(file);
      died = dying(
        (_name, _args, n) => n === at,
        () => recover(paths),
      ).error;
      recover(paths);
      expect(contentsOf(paths), `write ${at}`).toEqual(expected);
    }
  });

  test('by a real SIGKILL between two notes, recovery rolls back', () => {
    const counted = storeBefore();
    let at = 0;
    watchingWrites(
      (name, args, n) => {
        if (name === 'renameSync' && args[1].endsWith('MEMORY.md')) at = n;
      },
      () => commit(counted, PLAN),
    );
    const paths = storeBefore();
    const script = `import { commit } from './src/store/commit.ts';
      commit(${JSON.stringify(paths)}, ${JSON.stringify(PLAN)});`;
    const args = ['--import', 'tsx', ...killedAtWrite(at), '--input-type=module', '-e', script];
    const child = spawnSync(process.execPath, args, { env: { ...process.env, TSX_DISABLE_CACHE: '1' } });
    expect(child.signal).toBe('SIGKILL');
    expect(readFiles(paths.memory)).toMatchObject({ ...BEFORE.notes, 'deploy.md': AFTER.notes['deploy.md'] });
    expect(recover(paths)).toBe('rolled back');
    expect(contentsOf(paths)).toEqual(BEFORE);
  });

  test('a new commit is refused until recovery', () => {
    const paths = crashedBefore('MEMORY.md');
    expect(needsRecovery(paths)).toBe(true);
    expect(() => commit(paths, { files: [], records: {} })).toThrow(/unfinished/);
  });

  test.each([
    ['old/copy.md', BEFORE],
    ['journal.landed.json', AFTER],
  ])('before %s, the journal is enough if the temporary files were cleaned away', (file, expected) => {
    const paths = crashedBefore(file);
    const hidden = Object.keys(readFiles(paths.memory)).filter((path) => path.includes('.memdream-'));
    for (const path of hidden) rmSync(join(paths.memory, path));
    recover(paths);
    expect(contentsOf(paths)).toEqual(expected);
  });
});

describe('what the agent wrote since the crash', () => {
  test('stays when the commit is finished', () => {
    const paths = crashedBefore('journal.landed.json');
    edit(paths, 'deploy.md', '17', '18');
    expect(recover(paths)).toBe('finished');
    expect(readFiles(paths.memory)['deploy.md']).toContain('Postgres 18');
    expect(readFiles(paths.dir)).toEqual(AFTER.records);
  });

  test('stays when the commit is rolled back', () => {
    const paths = crashedBefore('MEMORY.md');
    edit(paths, 'deploy.md', 'Friday', 'weekend');
    for (const note of ['MEMORY.md', 'new/deep/tags.md']) appendFileSync(join(paths.memory, note), 'Late.\n');
    expect(recover(paths)).toBe('rolled back');
    expect(readFiles(paths.memory)).toEqual({
      ...BEFORE.notes,
      'deploy.md': BEFORE.notes['deploy.md'].replace('Friday', 'weekend'),
      'MEMORY.md': `${BEFORE.notes['MEMORY.md']}Late.\n`,
      'new/deep/tags.md': 'Releases are tagged by hand.\nLate.\n',
    });
  });

  test('includes a deletion', () => {
    const paths = crashedBefore('MEMORY.md');
    rmSync(join(paths.memory, 'deploy.md'));
    recover(paths);
    expect(readFiles(paths.memory)).toEqual({ ...BEFORE.notes, 'deploy.md': undefined });
  });

  test('stops the rollback where it overlaps, with a next step that works', () => {
    const paths = crashedBefore('MEMORY.md');
    edit(paths, 'deploy.md', '17', '18');
    const { error } = watchingWrites(
      () => {},
      () => recover(paths),
    );
    const [, kept] = /deploy\.md has changed since.* is in (\S+)\. .*delete that file/.exec(error.message);
    expect(readFileSync(kept, 'utf8')).toBe(BEFORE.notes['deploy.md']);
    rmSync(kept);
    expect(recover(paths)).toBe('rolled back');
    expect(readFiles(paths.memory)).toEqual({
      ...BEFORE.notes,
      'deploy.md': BEFORE.notes['deploy.md'].replace('15', '18'),
    });
  });
});

describe('the journal', () => {
  test('is absent when there is no state directory', () => {
    const paths = tempStorePaths();
    rmSync(paths.dir, { recursive: true });
    expect(needsRecovery(paths)).toBe(false);
    expect(recover(paths)).toBeUndefined();
  });

  test.each([
    ['{"version":1,"fi', /journal\.json is damaged/],
    ['{"version":1}', /journal\.json is damaged/],
    ['{"version":2}', /journal\.json .* newer memdream/],
  ])('%s is named and never overwritten', (text, message) => {
    const paths = tempStorePaths(BEFORE.notes, { 'journal.json': text });
    expect(() => recover(paths)).toThrow(message);
    expect(() => commit(paths, PLAN)).toThrow(/unfinished/);
    expect(contentsOf(paths)).toEqual({ ...BEFORE, records: { 'journal.json': text } });
  });
});

test('a roll-back does not land on a look-alike that the agent wrote after the crash', () => {
  const paths = crashedBefore('old/copy.md');
  edit(paths, 'deploy.md', 'Staging runs', 'Staging was shut down. Pre-Staging runs');
  const edited = readFiles(paths.memory)['deploy.md'];
  expect(() => recover(paths)).toThrow('cannot be rolled back');
  expect(readFiles(paths.memory)['deploy.md']).toBe(edited);
});
