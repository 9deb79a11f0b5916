import { isFinished } from '../../state/entry-checks.ts';
import { shortDigest } from '../../text/digest.ts';
import type { Pass } from '../pass.ts';
import { fitIndex, OVER_BUDGET, reportBudget } from './budget.ts';
import { addEntries, BACKLOG, MISSING_INDEX, reportUnreachable, UNREACHABLE } from './entries.ts';
import { backgroundOf } from './newcomers.ts';

/** Lists every note in the index, and keeps the index within its budget. */
export const indexPass: Pass = {
  kinds: [MISSING_INDEX, UNREACHABLE, BACKLOG, OVER_BUDGET],
  check: ({ folder }) => [...reportBudget(folder), ...reportUnreachable(folder)],
  *repair(context) {
    const { plan, state } = context;
    yield* addEntries(plan.folder, backgroundOf(context));
    const anyFinished = Object.values(state.ledger).some(({ entries }) => entries?.finished);
    const key = shortDigest(plan.original.index?.text ?? '');
    yield* fitIndex(plan.folder, key, (entry) => anyFinished && isFinished(state, entry));
  },
};
