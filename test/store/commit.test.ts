import {
  appendFileSync,
  chmodSync,
  chownSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MemdreamError } from '../../src/errors.ts';
import { commit, modesOf, needsRecovery, recover } from '../../src/store/commit.ts';
import { failWrite, watchingWrites } from '../support/faults.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { AFTER, BEFORE, contentsOf, PLAN, storeBefore, tempStorePaths } from '../support/store-paths.ts';

const creating = (path) => ({ files: [{ path, before: undefined, after: 'text' }], records: {} });
const modeOf = (...path) => statSync(join(...path)).mode & 0o777;
const withNotes = (contents, notes) => ({ ...contents, notes: { ...contents.notes, ...notes } });

describe('a commit', () => {
  test('lands notes and records, and leaves nothing else', () => {
    const paths = storeBefore();
    expect(commit(paths, PLAN)).toBeUndefined();
    expect(contentsOf(paths)).toEqual(AFTER);
    expect(needsRecovery(paths)).toBe(false);
  });

  test('writes each file once: creates, notes, the index, deletes, then records', () => {
    const paths = storeBefore();
    const order = [];
    watchingWrites(
      (name, args) => {
        const named = { renameSync: args, linkSync: [args[1]], unlinkSync: args }[name] ?? [];
        order.push(...named.filter((path) => !/\.memdream-|journal/.test(path)));
      },
      () => commit(paths, PLAN),
    );
    expect(order.map((path) => relative(paths.memory, path))).toEqual([
      ...['new/deep/tags.md', 'deploy.md', 'MEMORY.md', 'old/copy.md'],
      ...['../state/runs/1.json', '../state/state.json', '../state/pin.json'],
    ]);
  });

  test('keeps modes, restores them, and keeps records private', () => {
    const paths = storeBefore();
    chmodSync(join(paths.memory, 'deploy.md'), 0o664);
    expect(modesOf(paths, ['deploy.md', 'missing.md'])).toEqual({ 'deploy.md': 0o664 });
    commit(paths, { ...PLAN, modes: { 'new/deep/tags.md': 0o640 } });
    expect(modeOf(paths.memory, 'deploy.md')).toBe(0o664);
    expect(modeOf(paths.memory, 'new/deep/tags.md')).toBe(0o640);
    expect(modeOf(paths.dir, 'runs')).toBe(0o700);
    expect(modeOf(paths.dir, 'runs/1.json')).toBe(0o600);
  });

  test("keeps a note's owner, and gives what is new to the folder's", () => {
    const paths = storeBefore();
    if (process.getuid() === 0) {
      chownSync(paths.memory, 1201, 1201);
      chownSync(join(paths.memory, 'deploy.md'), 1202, 1202);
    }
    const ownerOf = (path) => statSync(join(paths.memory, path)).uid;
    const [folder, note] = ['.', 'deploy.md'].map(ownerOf);
    commit(paths, PLAN);
    expect(['new', 'new/deep', 'new/deep/tags.md', 'deploy.md'].map(ownerOf)).toEqual([folder, folder, folder, note]);
  });

  test('keeps a BOM and CRLF', () => {
    const paths = tempStorePaths({ 'a.md': '\ufeffé one\r\n' });
    commit(paths, { files: [{ path: 'a.md', before: '\ufeffé one\r\n', after: '\ufeffé two\r\n' }], records: {} });
    expect(readFiles(paths.memory)).toEqual({ 'a.md': '\ufeffé two\r\n' });
  });

  test('lands on a file system without hard links', () => {
    const paths = storeBefore();
    watchingWrites(
      (name, args) => name === 'linkSync' && failWrite(name, args, 'EPERM'),
      () => commit(paths, PLAN),
    );
    expect(contentsOf(paths)).toEqual(AFTER);
  });

  test.each(['../out.md', 'a/../../out.md', '/out.md', '', 'a//b.md', 'a\0.md'])('refuses the path %j', (path) => {
    const paths = storeBefore();
    expect(() => commit(paths, creating(path))).toThrow(/not a plain path inside/);
    expect(() => commit(paths, { files: [], records: { [path]: 'text' } })).toThrow(/not a plain path inside/);
    expect(contentsOf(paths)).toEqual(BEFORE);
  });

  test('never writes through a symlink', () => {
    const paths = tempStorePaths();
    const outside = tempDir({ 'a.md': 'theirs' });
    symlinkSync(outside, join(paths.memory, 'out'));
    symlinkSync(join(outside, 'a.md'), join(paths.memory, 'a.md'));
    expect(() => commit(paths, creating('out/b.md'))).toThrow(/symbolic link/);
    const plan = { files: [{ path: 'a.md', before: 'theirs', after: 'ours' }], records: {} };
    expect(commit(paths, plan)).toEqual({ raced: 'a.md' });
    expect(readFiles(outside)).toEqual({ 'a.md': 'theirs' });
  });
});

describe('a full disk', () => {
  const writes = () => watchingWrites(() => {}, commit.bind(null, storeBefore(), PLAN)).writes;

  test('at any one write leaves all or nothing, and says which', () => {
    for (let failing = writes(); failing > 0; failing--) {
      const paths = storeBefore();
      const { error } = watchingWrites(
        (name, args, n) => n === failing && failWrite(name, args),
        () => commit(paths, PLAN),
      );
      expect(contentsOf(paths), `write ${failing}`).toEqual(error ? BEFORE : AFTER);
      if (error) expect(error.message).toMatch(/^Nothing in .* was changed: ENOSPC.*Free some disk space/);
    }
  });

  test('that stays full is recovered from once there is room', () => {
    for (let failing = writes(); failing > 0; failing--) {
      const paths = storeBefore();
      const { error } = watchingWrites(
        (name, args, n) => n >= failing && failWrite(name, args),
        () => commit(paths, PLAN),
      );
      expect(error).toBeInstanceOf(MemdreamError);
      const expected = recover(paths) === 'finished' ? AFTER : BEFORE;
      expect(contentsOf(paths), `write ${failing}`).toEqual(expected);
    }
  });
});

describe('a live agent', () => {
  const append = (path) => appendFileSync(path, 'Late line.\n');
  const rewrite = (path) => writeFileSync(path, 'Rewritten.\n');
  const saveAtomically = (path) => {
    rewrite(`${path}.tmp`);
    renameSync(`${path}.tmp`, path);
  };

  /** Lets the agent act on a note just before the commit's first call of this name that involves the note. */
  function race(call, note, act) {
    const paths = storeBefore();
    const path = join(paths.memory, note);
    let acted = false;
    const { result, error } = watchingWrites(
      (name, args) => {
        if (acted || name !== call || !args.includes(path)) return;
        acted = true;
        act(path);
      },
      () => commit(paths, PLAN),
    );
    expect(error).toBeUndefined();
    return { result, contents: contentsOf(paths) };
  }

  test('who changed a note before the commit stops it before any write', () => {
    const paths = storeBefore();
    writeFiles(paths.memory, { 'deploy.md': 'Rewritten.\n' });
    expect(watchingWrites(failWrite, () => commit(paths, PLAN))).toEqual({ result: { raced: 'deploy.md' }, writes: 0 });
  });

  test.each([
    ['creates the same file', 'linkSync', 'new/deep/tags.md', rewrite, 'Rewritten.\n'],
    ['appends before the comparison', 'linkSync', 'MEMORY.md', append, `${BEFORE.notes['MEMORY.md']}Late line.\n`],
    ['saves by rename before the comparison', 'linkSync', 'MEMORY.md', saveAtomically, 'Rewritten.\n'],
    ['deletes a note', 'linkSync', 'MEMORY.md', rmSync, undefined],
    ['rewrites after the comparison', 'renameSync', 'MEMORY.md', rewrite, 'Rewritten.\n'],
    ['appends to a note as it goes', 'renameSync', 'old/copy.md', append, `${BEFORE.notes['old/copy.md']}Late line.\n`],
    ['saves by rename a note as it goes', 'renameSync', 'old/copy.md', saveAtomically, 'Rewritten.\n'],
    ['deletes a note as it goes', 'renameSync', 'old/copy.md', rmSync, undefined],
  ])('who %s wins, and the rest is rolled back', (_, call, note, act, text) => {
    const { result, contents } = race(call, note, act);
    expect(result).toEqual({ raced: note });
    expect(contents.notes).toEqual({ ...BEFORE.notes, [note]: text });
    expect(contents.records).toEqual(BEFORE.records);
  });

  test('who appends between the comparison and the rename has the line carried over', () => {
    expect(race('renameSync', 'MEMORY.md', append)).toEqual({
      result: undefined,
      contents: withNotes(AFTER, { 'MEMORY.md': `${AFTER.notes['MEMORY.md']}Late line.\n` }),
    });
  });

  test.each(['deploy.md', 'MEMORY.md'])('never loses a line appended to %s, whenever it comes', (note) => {
    for (let at = 1, writes = 1; at <= writes; at++) {
      const paths = storeBefore();
      const outcome = watchingWrites(
        (_name, _args, n) => n === at && append(join(paths.memory, note)),
        () => commit(paths, PLAN),
      );
      writes = outcome.writes;
      const base = outcome.result ? BEFORE : AFTER;
      expect(contentsOf(paths), `write ${at}`).toEqual(withNotes(base, { [note]: `${base.notes[note]}Late line.\n` }));
    }
  });
});
