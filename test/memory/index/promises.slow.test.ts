import fc from 'fast-check';
import { remark } from 'remark';
import { describe, expect, test } from 'vitest';
import { DEFAULT_LAYOUT } from '../../../src/memory/layout.ts';
import { Note } from '../../../src/memory/note.ts';
import { lineEnd } from '../../../src/text/spans.ts';
import { filesOf, folderOf, tidy, undo } from '../../support/folder.ts';
import { memories } from './generated.ts';

const linesOf = (text) =>
  text
    .replace(/^\ufeff/, '')
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '');
const withinBudget = (text) => text.replace(/\n$/, '').split('\n').length <= 200 && Buffer.byteLength(text) <= 25_000;
const indexFiles = (files) => Object.keys(files).filter((path) => path.startsWith('MEMORY'));

/** What a file links to, by remark alone. */
function targetsOf(text) {
  const visit = (node) => [
    ...(node.url ? [node.url] : []),
    ...(node.type === 'text' ? Array.from(node.value.matchAll(/\[\[([\w-]+)/g), ([, name]) => `${name}.md`) : []),
    ...(node.children ?? []).flatMap(visit),
  ];
  return visit(remark().parse(text));
}

/** Each line with the heading that it stands under. */
function headedLines(source) {
  const text = source.replace(/^\ufeff/, '');
  const { headings } = new Note('MEMORY.md', text).outline;
  return Array.from(text.matchAll(/^.*p\d+q.*/gm), ({ 0: line, index }) => ({
    line,
    heading: headings.findLast(({ start, depth }) => start <= index && depth > 1)?.text,
  }));
}

/** The notes whose entries the owner has removed, if the index does not link to them. */
const REMOVED = Array.from({ length: 100 }, (_, i) => `note-${i * 3}.md`);

const runs = fc.sample(memories, { seed: 11, numRuns: 16 }).map((before, number) => {
  const folder = folderOf(before);
  const changes = tidy(folder, REMOVED);
  return {
    number,
    before,
    changes,
    after: filesOf(folder),
    shrunk: changes.some(({ rule }) => rule === 'index-over-budget'),
  };
});

test('the generated indexes are of both kinds', () => {
  expect(new Set(runs.map(({ shrunk }) => shrunk))).toEqual(new Set([true, false]));
  const rules = runs.flatMap(({ changes }) => changes.map(({ rule }) => rule));
  expect(rules).toEqual(expect.arrayContaining(['unreachable-note', 'unlisted-notes']));
});

describe.each(runs)('generated folder $number', ({ before, after, changes, shrunk }) => {
  const index = after['MEMORY.md'];

  test('the index fits, with room to spare if it shrank', () => {
    expect(index.replace(/\n$/, '').split('\n').length).toBeLessThanOrEqual(shrunk ? 160 : 200);
    expect(Buffer.byteLength(index)).toBeLessThanOrEqual(shrunk ? 20_000 : 25_000);
    expect(index.isWellFormed()).toBe(true);
  });

  test('every old line survives verbatim, under its heading', () => {
    const kept = new Set(indexFiles(after).flatMap((path) => linesOf(after[path])));
    expect(linesOf(before['MEMORY.md']).filter((line) => !kept.has(line))).toEqual([]);

    const key = ({ line, heading }) => `${heading}: ${line}`;
    const placed = new Set(indexFiles(after).flatMap((path) => headedLines(after[path]).map(key)));
    const owed = headedLines(before['MEMORY.md']).filter(({ line }) => !line.startsWith('[ref-'));
    expect(owed.map(key).filter((line) => !placed.has(line))).toEqual([]);
  });

  test('every note and page is reachable', () => {
    const reached = new Set(['MEMORY.md']);
    for (const path of reached) if (path.startsWith('MEMORY')) for (const to of targetsOf(after[path])) reached.add(to);
    expect(Object.keys(after).filter((path) => !reached.has(path))).toEqual([]);
  });

  test('entries of pinned, feedback and user notes leave last', () => {
    const isImportant = (line) => /pinned|feedback|user/.test(before[/\((note-\d+\.md)\)/.exec(line)[1]]);
    const entries = (text) => linesOf(text).filter((line) => /^- \[p[\d.q]+\]\(note-\d+\.md\) — hook$/.test(line));
    const staying = entries(index);
    const gone = entries(before['MEMORY.md']).filter((line) => !staying.includes(line));
    expect(gone.some(isImportant) && !staying.every(isImportant)).toBe(false);
  });

  test('what stays keeps its order, and a sound index its bytes', () => {
    const old = linesOf(before['MEMORY.md']).filter((line) => /p\d+q/.test(line));
    const staying = new Set(linesOf(index));
    expect(linesOf(index).filter((line) => old.includes(line))).toEqual(old.filter((line) => staying.has(line)));
    const linked = new Set(targetsOf(before['MEMORY.md']));
    const sound =
      withinBudget(before['MEMORY.md']) &&
      Object.keys(before).every((path) => path === 'MEMORY.md' || linked.has(path));
    expect(index === before['MEMORY.md']).toBe(sound);
  });

  test('the index grows by at most 5% or 500 bytes', () => {
    const size = Buffer.byteLength(before['MEMORY.md']);
    expect(Buffer.byteLength(index) - size).toBeLessThanOrEqual(Math.max(500, size * 0.05));
  });

  test('a removed entry does not return', () => {
    const linked = new Set(targetsOf(before['MEMORY.md']));
    expect(targetsOf(index).filter((path) => REMOVED.includes(path) && !linked.has(path))).toEqual([]);
  });

  test('an entry and the lines nested under it are in one place', () => {
    const lines = new Set(linesOf(index));
    const groups = Array.from(before['MEMORY.md'].matchAll(/^ {2}- \[(p\d+q)\].*\r?\n( {4}- deep .*)/gm));
    const parted = groups.filter(([, id, deep]) => index.includes(`  - [${id}]`) !== lines.has(deep));
    expect(parted.map(([, id]) => id)).toEqual([]);
  });

  test('a second pass changes nothing', () => {
    expect(tidy(folderOf(after))).toEqual([]);
  });

  test.each(['', 'The agent added this.\n'])('undo restores every byte, and keeps %j', (added) => {
    const folder = folderOf({ ...after, 'MEMORY.md': index + added });
    expect(undo(folder, changes)).toEqual([]);
    const joint = added && index.endsWith('\n') && /[^\n]$/.test(before['MEMORY.md']) ? lineEnd(index) : '';
    expect(filesOf(folder)).toEqual({ ...before, 'MEMORY.md': before['MEMORY.md'] + joint + added });
  });
});

test('the promises hold again each time the index overflows anew', () => {
  const { after } = runs.find(({ shrunk, before }) => shrunk && !before['MEMORY.md'].includes('never closed'));
  let files = after;
  for (const day of [1, 2, 3]) {
    const added = Array.from({ length: 150 }, (_, i) => `- Day ${day}, fact ${i}: ${'detail '.repeat(30)}\n`).join('');
    const grown = { ...files, 'MEMORY.md': files['MEMORY.md'] + added };
    const folder = folderOf(grown);
    const changes = tidy(folder);
    files = filesOf(folder);

    expect(withinBudget(files['MEMORY.md'])).toBe(true);
    expect(changes.map(({ rule }) => rule)).toEqual(['index-over-budget']);
    expect(files['MEMORY.md'].match(/\(MEMORY-more\.md\)/g)).toHaveLength(1);
    const kept = new Set(indexFiles(files).flatMap((path) => linesOf(files[path])));
    const owed = indexFiles(grown).flatMap((path) => linesOf(grown[path]));
    expect(owed.filter((line) => !kept.has(line) && !line.includes('(MEMORY-more.md)'))).toEqual([]);
    expect(undo(folder, changes)).toEqual([]);
    expect(filesOf(folder)).toEqual(grown);
  }
});

const budgets = fc.record(
  {
    lines: fc.integer({ min: 20, max: 300 }),
    bytes: fc.integer({ min: 2000, max: 30_000 }),
    characters: fc.integer({ min: 2000, max: 30_000 }),
  },
  { requiredKeys: ['characters'] },
);
const budgeted = [{ lines: 20, bytes: 2000 }, { characters: 2000 }, ...fc.sample(budgets, { seed: 3, numRuns: 8 })];

test.each(budgeted.map((budget, i) => [budget, runs[i].before]))(
  'the promises hold for INDEX.md in %j',
  (budget, files) => {
    const { 'MEMORY.md': old, ...notes } = files;
    const before = { ...notes, 'INDEX.md': old };
    const folder = folderOf(before, [], { ...DEFAULT_LAYOUT, index: 'INDEX.md', budget });
    const changes = tidy(folder);
    const after = filesOf(folder);
    const index = after['INDEX.md'];

    const used = {
      lines: index.replace(/\n$/, '').split('\n').length,
      bytes: Buffer.byteLength(index),
      characters: index.length,
    };
    expect(Object.keys(budget).filter((unit) => used[unit] > budget[unit])).toEqual([]);
    const own = Object.keys(after).filter((path) => path.startsWith('INDEX'));
    const kept = new Set(own.flatMap((path) => linesOf(after[path])));
    expect(linesOf(old).filter((line) => !kept.has(line))).toEqual([]);
    const reached = new Set(['INDEX.md']);
    for (const path of reached) if (own.includes(path)) for (const to of targetsOf(after[path])) reached.add(to);
    expect(Object.keys(after).filter((path) => !reached.has(path))).toEqual([]);
    expect(tidy(folder.copy())).toEqual([]);
    expect(undo(folder, changes)).toEqual([]);
    expect(filesOf(folder)).toEqual(before);
  },
);
