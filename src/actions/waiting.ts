import { overtakenNotice, waitingNotices } from '../dream/notices.ts';
import { editedIn, standingHeld } from '../dream/standing.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { kindOf } from '../passes/all.ts';
import type { Problem } from '../problem.ts';
import { catchUp } from '../state/catch-up.ts';
import type { HeldChange } from '../state/runs.ts';
import type { WaitingDoubt } from './doubts.ts';
import { type Staleness, staleness } from './staleness.ts';

/** One thing that waits for a person. Give its `id`, or the id of one of a change's `parts`, to `review`. */
export type Waiting =
  | { kind: 'change'; id: string; note: string; change: HeldChange; canEdit: boolean }
  | ({ kind: 'doubt' } & WaitingDoubt);

/** All that waits in a namespace, as it stands now: the held changes, oldest first, then the doubts, riskiest first. */
export async function waiting(opened: OpenNamespace): Promise<Waiting[]> {
  return waitingIn(await staleness(opened));
}

/** The same, for a caller that has the report already. */
export function waitingIn({ held, doubts }: Pick<Staleness, 'held' | 'doubts'>): Waiting[] {
  return [
    ...held.map((change): Waiting => {
      const { id, note } = change;
      return { kind: 'change', id, note, change, canEdit: kindOf(change).isEditable ?? false };
    }),
    ...doubts.map((doubt): Waiting => ({ kind: 'doubt', ...doubt })),
  ];
}

/**
 * The ids of the changes that can be decided now, without the cost of a report. Each of the others has a notice: it
 * waits for its note, or an edit has overtaken it.
 */
export async function heldNow(
  opened: OpenNamespace,
): Promise<{ ids: string[]; waiting: Problem[]; overtaken: Problem[] }> {
  await opened.store.recover();
  const state = opened.store.state();
  if (state.held.length === 0 && !state.missing?.held.length) return { ids: [], waiting: [], overtaken: [] };
  const { folder } = opened.readFolder();
  catchUp(state, folder);
  const ids = (await standingHeld(folder, state, editedIn(folder, state))).map(({ change }) => change.id);
  const overtaken = state.held.filter(({ change }) => !ids.includes(change.id)).map(overtakenNotice);
  return { ids, waiting: waitingNotices(state), overtaken };
}
