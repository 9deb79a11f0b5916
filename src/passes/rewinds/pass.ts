import type { Pass } from '../pass.ts';

/** Reports the doubts that rewinds raised, unless the dream has since corrected or confirmed their notes. */
export const rewindsPass: Pass = {
  kinds: [],
  async run({ state, doubts }) {
    for (const [note, { doubt }] of Object.entries(state.ledger)) {
      if (!doubt?.isNew) continue;
      doubts.push({ note, reason: doubt.reason });
      delete doubt.isNew;
    }
    return 'done';
  },
};
