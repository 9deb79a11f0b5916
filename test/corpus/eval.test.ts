import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSuites } from '../../eval/suites/all.ts';
import { checkLabels } from '../eval/labels.ts';

const DATA = join(import.meta.dirname, '../../../shared/eval');
const [dev, heldOut] = ['dev', 'held-out'].map((split) => loadSuites(split, DATA));

test('the labels fit the notes, and the held-out split is large enough', () => {
  expect(checkLabels([...dev.values()].flat())['true notes']).toBeGreaterThan(100);
  const counts = checkLabels([...heldOut.values()].flat());
  expect(counts['true notes']).toBeGreaterThanOrEqual(200);
  expect(counts['outright: stale claims']).toBeGreaterThanOrEqual(50);
  expect(counts['implied: stale claims']).toBeGreaterThanOrEqual(35);
});

test.each(['stale', 'longmemeval'])('no case of %s is used twice', (suite) => {
  const cases = [dev, heldOut].flatMap((suites) => suites.get(suite));
  const notes = cases.flatMap(({ stale, sound }) => [...stale.map(({ note }) => note), ...sound]);
  expect(new Set(notes).size).toBe(notes.length);
});
