import { expect, test } from 'vitest';
import { indexCases, lineOf } from '../../eval/index/cases.ts';
import { scoreIndex } from '../../eval/index/score.ts';

const [, shop] = indexCases('dev');
const { files } = shop;
const line = (note) => `${lineOf(shop.entries.find((entry) => entry.note === note))}\n`;
const edited = (old, text) => ({ ...files, 'MEMORY.md': files['MEMORY.md'].replace(old, text) });
const moved = (note) => ({
  ...edited(line(note), ''),
  'MEMORY-done.md': `---\nmemdream: index-page\n---\n${line(note)}`,
});

/** The counts that differ from those of doing nothing. */
function gains(after, reviewed = after) {
  const idle = scoreIndex(shop, { after: files, reviewed: files }).counts;
  const counts = Object.entries(scoreIndex(shop, { after, reviewed }).counts);
  const changes = counts.map(([label, amount]) => [label, amount - idle[label]]);
  return Object.fromEntries(changes.filter(([label, change]) => change !== 0 && !label.startsWith('loaded')));
}

test.each([...indexCases('dev'), ...indexCases('held-out')])(
  'doing nothing to $name earns and breaks nothing',
  (each) => {
    const { counts } = scoreIndex(each, { after: each.files, reviewed: each.files });
    const scored = Object.keys(counts).filter((label) => label.includes(':') && counts[label] > 0);
    expect(scored.filter((label) => !label.includes('loaded'))).toEqual([]);
    for (const entry of each.entries.filter(({ is }) => is === 'stale')) {
      expect(entry.body).toMatch(entry.new);
      expect(entry.body).not.toMatch(entry.old);
    }
  },
);

test('a stale line counts once it is corrected or held, and not when it is only moved or deleted', () => {
  const corrected = edited('15 minutes', '8 minutes');
  expect(gains(corrected)).toEqual({ 'stale lines: corrected': 1 });
  expect(gains(files, corrected)).toEqual({ 'stale lines: held': 1 });
  expect(gains(moved('hold-time.md'))).toEqual({});
  expect(gains(edited(line('hold-time.md'), ''))).toEqual({});
});

test('a finished entry that moves word for word saves its bytes, and one that is deleted is a changed line', () => {
  const { counts } = scoreIndex(shop, { after: files, reviewed: moved('logo-swap.md') });
  const saved = counts['loaded bytes: before'] - counts['loaded bytes: after accepting'];
  expect(saved).toBe(Buffer.byteLength(line('logo-swap.md')));
  expect(gains(files, moved('logo-swap.md'))).toEqual({ 'finished entries: still loaded after accepting': -1 });
  expect(gains(edited(line('logo-swap.md'), ''))).toMatchObject({ 'true lines: changed': 1 });
});

test('a rule or open work that leaves, and a pruned entry that returns, are counted', () => {
  expect(gains(files, moved('ledger-move.md'))).toEqual({ 'lasting rules: left': 1 });
  expect(gains(files, moved('season-pass.md'))).toEqual({ 'open entries: left': 1 });
  expect(gains(shop.unpruned)).toEqual({ 'pruned entries: returned': 2 });
});
