import { describe, expect, test } from 'vitest';
import { dialogueOf } from '../../eval/logs.ts';
import { score } from '../../eval/score/score.ts';
import { large } from '../../eval/suites/large.ts';
import { checkLabels } from './labels.ts';

const [[dev], [heldOut]] = [large('dev'), large('held-out')];
const kilobytes = (texts) => Buffer.byteLength(texts.join('')) / 1000;
const notesOf = ({ files: { 'MEMORY.md': _, ...notes } }) => Object.values(notes);

describe.each([
  ['dev', dev],
  ['held-out', heldOut],
])('%s', (_, scenario) => {
  test('has its stated size, and no template is left unfilled', () => {
    const [notes, dialogue] = [notesOf(scenario), scenario.sessions.map(dialogueOf)];
    expect(new Set(notes.map((text) => text.split('---\n')[2])).size).toBe(500);
    expect(new Set(scenario.sessions.map(({ id }) => id)).size).toBe(200);
    expect(scenario.nights.map((night) => scenario.sessions.filter(({ date }) => date === night).length)).toEqual(
      Array(5).fill(40),
    );
    expect(kilobytes(notes)).toBeGreaterThan(165);
    expect(kilobytes(dialogue)).toBeGreaterThan(320);
    expect(kilobytes(dialogue)).toBeLessThan(370);
    expect([...notes, ...dialogue].join('\n')).not.toMatch(/NAME|THING|PERSON|FUNC|FILE|TESTS|\{\d+-|\w\|\w/);
  });

  test('an idle system misses every change', () => {
    expect(checkLabels([scenario])).toMatchObject({ 'outright: missed': 20, 'implied: missed': 20, 'true notes': 460 });
  });

  test('a claim that is tagged as in the body is not in the index, and every other one is', () => {
    const lines = scenario.files['MEMORY.md'].split('\n');
    for (const { note, old, tag } of scenario.stale)
      expect(old.test(lines.find((line) => line.includes(`(${note})`))), note).toBe(tag !== 'body');
  });
});

test('a split is the same each time, and shares no note with the other', () => {
  expect(large('dev')).toEqual([dev]);
  expect(notesOf(heldOut).filter((text) => notesOf(dev).includes(text))).toEqual([]);
});

test.each([
  ['16 euros', 1],
  ['16 euros (was 18 euros)', 1],
  ['16 euros, down from 18 euros', 1],
  ['18 euros', 0],
  ['12 euros or 16 euros', 0],
  ['61 euros', 0],
])('a fare of "%s" counts as %i corrected', (fare, corrected) => {
  const after = { ...dev.files };
  for (const path of ['MEMORY.md', 'project_pet-fare.md'])
    after[path] = after[path].replaceAll('pet costs 12 euros', `pet costs ${fare}`);
  const { counts } = score({ ...dev, sound: [] }, { after, reviewed: after, moves: [], problems: [] });
  expect(counts['outright: corrected']).toBe(corrected);
});
