import { describe, expect, it } from 'vitest';
import { check } from '../../src/actions/check.ts';
import { review } from '../../src/actions/review.ts';
import { datesOf } from '../../src/state/claim-dates.ts';
import { undoFile } from '../../src/store/state-files.ts';
import { OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { tempRepo } from '../support/repo.ts';

const notesAt = (path) => ({
  'MEMORY.md': `- [Queries](a.md) — in ${path}\n- [Pool](b.md) — its size\n`,
  'a.md': `Queries are in \`${path}\`.\n`,
  'b.md': `The pool's size is set in \`${path}:3\`.\n`,
});
const [BEFORE, AFTER] = [notesAt('src/old/db.ts'), notesAt('src/data/db.ts')];

function project(notes = BEFORE, { moves = true } = {}) {
  const repo = tempRepo();
  repo.commit('Start', { 'src/old/db.ts': 'export const pool = 3;\n' });
  if (moves) repo.move('src/old', 'src/data');
  const fixture = tempNamespace(notes);
  fixture.namespace.repo = { path: repo.dir, isNamed: false };
  return { ...fixture, repo };
}

describe('a dream over a moved folder', () => {
  it('repairs each note once, and undo is exact and final', async () => {
    const memory = project();
    expect((await check(opened(memory))).repairable).toBe(true);
    const { changes } = await memory.dream({}, OFFLINE);
    expect(changes.map(({ rule, note, level }) => [rule, note, level])).toEqual([
      ['repo-moved', 'a.md', 'structure'],
      ['repo-moved', 'b.md', 'structure'],
    ]);
    expect(memory.notes()).toEqual(AFTER);
    expect((await check(opened(memory))).findings).toEqual([]);
    expect((await memory.dream({}, OFFLINE)).id).toBeNull();

    await memory.undo();
    await memory.dream({}, OFFLINE);
    expect(memory.notes()).toEqual(BEFORE);
  });

  it('holds the repairs for review, and remembers a rejection when the note is renamed', async () => {
    const memory = project();
    const { held } = await memory.dream({}, { ...OFFLINE, apply: 'none' });
    expect(memory.notes()).toEqual(BEFORE);
    expect((await memory.dream({}, { ...OFFLINE, apply: 'none' })).id).toBeNull();
    const withoutRepo = opened({ ...memory, namespace: { ...memory.namespace, repo: undefined } });
    await expect(review(withoutRepo, { accept: [held[0].id] })).rejects.toThrow('Name it with --repo');
    const { problems } = await review(opened(memory), { accept: [held[0].id], reject: [held[1].id] });
    expect(problems).toEqual([]);
    expect(memory.notes()).toEqual({ ...AFTER, 'b.md': BEFORE['b.md'] });

    memory.write({ 'pool.md': BEFORE['b.md'], 'b.md': 'Something else.\n' });
    await memory.dream({}, OFFLINE);
    expect(memory.notes()['pool.md']).toBe(BEFORE['b.md']);
  });

  it('holds the repair of a pinned note alone', async () => {
    const pinned = `---\npinned: true\n---\n${BEFORE['b.md']}`;
    const memory = project({ ...BEFORE, 'b.md': pinned });
    const { held } = await memory.dream({}, OFFLINE);
    expect(held.map(({ note, reason }) => [note, reason])).toEqual([['b.md', 'the note is pinned']]);
    expect(memory.notes()).toEqual({ ...AFTER, 'b.md': pinned });
  });

  it('keeps a secret on the same line, and the date of the line', async () => {
    const line = (path) => `\`${path}\` connects to postgres://app:hunter2secret99@db.internal/app\n`;
    const memory = project({ ...BEFORE, 'b.md': line('src/old/db.ts') }, { moves: false });
    await memory.dream();
    const dates = () => datesOf(memory.store.state().claims, 'a.md', memory.notes()['a.md']);
    const before = dates();
    memory.repo.move('src/old', 'src/data');
    const run = await memory.dream();
    expect(memory.notes()).toEqual({ ...AFTER, 'b.md': line('src/data/db.ts') });
    expect(JSON.stringify(run)).not.toContain('hunter2secret99');
    // Only the undo record has the exact text around an edit.
    const holders = Object.entries(memory.stateFiles()).filter(([, text]) => text.includes('hunter2secret99'));
    expect(holders.map(([path]) => path)).toEqual([undoFile(run.id)]);
    expect(dates()).toEqual(before);
  });
});
