import { shortDigest } from '../../text/digest.ts';
import type { Pass } from '../pass.ts';
import { fitIndex, OVER_BUDGET, reportBudget } from './budget.ts';
import { addEntries, MISSING_INDEX, reportUnreachable, UNREACHABLE } from './entries.ts';

/** Lists every note in the index, and keeps the index within its budget. */
export const indexPass: Pass = {
  kinds: [MISSING_INDEX, UNREACHABLE, OVER_BUDGET],
  check: ({ folder }) => [...reportBudget(folder), ...reportUnreachable(folder)],
  *repair({ plan }) {
    yield* addEntries(plan.folder, (key) => plan.policy.isRejected(key) && Boolean(plan.rejected.add(key)));
    yield* fitIndex(plan.folder, shortDigest(plan.original.index?.text ?? ''));
  },
};
