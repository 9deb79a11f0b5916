import type { Result } from '../result.ts';
import type { Scenario } from '../scenario.ts';
import { scoreMerges, scoreSound, scoreStale } from './corrections.ts';
import { scoreClauses, scoreLessons, scoreSprawl } from './learning.ts';
import { notesOf } from './reading.ts';
import { Sheet } from './sheet.ts';

const SCORERS = [scoreStale, scoreSound, scoreMerges, scoreLessons, scoreClauses, scoreSprawl];

/** Scores a result. memdream and the baseline are scored by the same rules. */
export function score(scenario: Scenario, result: Result): Sheet {
  const sheet = new Sheet();
  for (const scorer of SCORERS) scorer(scenario, result, sheet);
  sheet.add('new notes', Object.keys(notesOf(result.after)).filter((path) => !(path in scenario.files)).length);
  if (result.stages) sheet.add('proposals rejected by the verifier', result.stages.rejected.length);
  sheet.add('problems', result.problems.length);
  sheet.faults.push(...result.problems.map((what) => ({ what })));
  return sheet;
}
