import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dialogueOf } from '../../eval/logs.ts';
import { loadSuites } from '../../eval/suites/all.ts';
import { checkLabels } from './labels.ts';

describe.each([
  ['dev', 24, 10, 60],
  ['held-out', 28, 10, 80],
])('%s', (split, outright, implied, sound) => {
  const suites = loadSuites(split);

  test('is the same each time, and its labels fit its notes', () => {
    expect(loadSuites(split)).toEqual(suites);
    expect(checkLabels(suites.get('own'))).toMatchObject({
      'outright: stale claims': outright,
      'implied: stale claims': implied,
      'true notes': sound,
    });
    expect(checkLabels(suites.get('lessons'))['lessons: planted']).toBe(7);
  });

  test('shows each of 57 clauses exactly once', () => {
    const [{ contracts, sessions }] = suites.get('contracts');
    const dialogue = sessions.map(dialogueOf).join('\n');
    const shown = Object.values(contracts).flatMap((own) => own.map((clause) => dialogue.split(clause).length - 1));
    expect(shown).toEqual(Array(57).fill(1));
  });

  test('plants 30 rules in 413 notes in 225 folders', () => {
    const [scenario] = suites.get('sprawl');
    expect(new Set(Object.keys(scenario.files).map(dirname)).size).toBe(225);
    expect(checkLabels([scenario])).toMatchObject({ 'sprawl: notes left': 413, 'sprawl: rules kept verbatim': 30 });
  });
});

test('a suite that cannot be loaded is named, with the next step', () => {
  expect(() => loadSuites('dev', undefined, ['onw'])).toThrow(/no suite "onw". Choose from own/);
  expect(() => loadSuites('dev', undefined, ['stale'])).toThrow(/--data/);
  expect(() => loadSuites('dev', 'nowhere', ['stale'])).toThrow(/pairs.json \(ENOENT\)/);
});
