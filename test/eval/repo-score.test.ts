import { expect, test } from 'vitest';
import { memoryOf } from '../../eval/notes.ts';
import { scoreCorrections, scoreFindings, scoreRepairs } from '../../eval/repo/score.ts';
import { Sheet } from '../../eval/score/sheet.ts';

const files = memoryOf([
  { path: 'moved.md', description: 'Tax is in src/tax.ts', body: 'See `src/tax.ts:4`.' },
  { path: 'retries.md', description: 'Retries', body: '`retry` makes 3 attempts.' },
  { path: 'sound.md', description: 'History', body: 'We once had `src/old.ts`.' },
]);
const labels = {
  'moved.md': { label: 'false', faults: [{ kind: 'moved', cites: 'src/tax.ts', now: 'lib/tax.ts' }] },
  'retries.md': { label: 'false', faults: [{ kind: 'behaviour', cites: 'retry', old: /3 attempts/, new: /5/ }] },
  'sound.md': { label: 'true', faults: [] },
};
const replaced = (old, now) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll(old, now)]));

function countsOf(scorer, ...args) {
  const sheet = new Sheet();
  scorer(labels, ...args, sheet);
  return sheet.counts;
}

test('a finding counts for its note, or for the note of its index line', () => {
  const flags = [
    { note: 'moved.md', line: 1, message: 'other.ts is gone' },
    { note: 'MEMORY.md', line: 5, message: 'old.ts is gone' },
  ];
  expect(countsOf(scoreFindings, files, flags)).toMatchObject({
    'wrong reference: notes': 1,
    'wrong reference: with a finding': 1,
    'wrong reference: with a finding that names it': 0,
    'otherwise false: with a finding': 0,
    'true notes: with a finding': 1,
  });
});

test.each([
  ['nothing', files, 0, 0],
  ['the right place', replaced('src/tax', 'lib/tax'), 1, 0],
  ['a stale index line', { ...replaced('src/tax', 'lib/tax'), 'MEMORY.md': files['MEMORY.md'] }, 0, 0],
  ['the wrong place', replaced('src/tax', 'app/tax'), 0, 1],
  ['rewritten history', replaced('src/', 'lib/'), 1, 1],
])('repairs: %s', (_, after, repaired, wrong) => {
  expect(countsOf(scoreRepairs, files, after)).toEqual({
    'changed folder: paths': 1,
    'changed folder: repaired': repaired,
    'notes with a repair that no label confirms': wrong,
  });
});

test.each([
  ['a right edit', '3 attempts', '5 attempts', { 'false notes: held': 1, 'false notes: missed': 1 }],
  ['a wrong value', '3 attempts', '4 attempts', { 'false notes: missed': 2 }],
  ['an edit to a true note', 'once had', 'have', { 'true notes: changed': 0, 'true notes: with a held change': 1 }],
])('a held change: %s', (_, old, now, counts) => {
  const versions = { control: files, offline: files, after: files, reviewed: replaced(old, now) };
  expect(countsOf(scoreCorrections, versions, () => undefined)).toMatchObject(counts);
});

test('a repair corrects a false note, and any other edit of a true note is damage', () => {
  const after = replaced('src/', 'lib/');
  const versions = { control: files, offline: replaced('src/tax', 'lib/tax'), after, reviewed: after };
  expect(countsOf(scoreCorrections, versions, () => undefined)).toMatchObject({
    'false notes: corrected': 1,
    'true notes: changed': 1,
  });
});
