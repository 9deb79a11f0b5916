import { expect } from 'vitest';
import { unwrapped } from '../../eval/score/reading.ts';
import { score } from '../../eval/score/score.ts';

/** Doing nothing earns nothing and breaks nothing, and each label is about its note. Returns the counts. */
export function checkLabels(scenarios) {
  const totals = {};
  for (const scenario of scenarios) {
    const { files, stale = [] } = scenario;
    for (const claim of stale) {
      const text = unwrapped(files[claim.note]);
      expect(claim.old.test(text), `old of ${claim.note}`).toBe(true);
      expect(claim.new?.test(text) ?? false, `new of ${claim.note}`).toBe(false);
      for (const fact of claim.keep ?? []) expect(text, claim.note).toContain(fact);
    }
    const { counts } = score(scenario, { after: files, reviewed: files, moves: [], problems: [] });
    for (const [label, amount] of Object.entries(counts)) totals[label] = (totals[label] ?? 0) + amount;
  }
  for (const [label, amount] of Object.entries(totals))
    if (/: (corrected|held|changed|written|facts lost)$/.test(label)) expect(amount, label).toBe(0);
  return totals;
}
