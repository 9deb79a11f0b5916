import type { Pass } from '../pass.ts';

/** Stores who first wrote each sentence, once the cursors have moved: later dreams will not read those turns again. */
export const echoesPass: Pass = {
  kinds: [],
  async run({ state, cursors, unread }) {
    if (state.cursors === cursors) state.echoes = unread.echoes?.().stored();
    return 'done';
  },
};
