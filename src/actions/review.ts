import type { OpenNamespace } from '../namespace/open.ts';
import type { ManualRun } from '../state/runs.ts';
import { emptyState } from '../state/state.ts';
import { lastDecisionOn, noLongerWaits, notesNamed } from './decided.ts';
import { assertOneEach, type Decisions, verdictsIn } from './decisions.ts';
import { commitManualRun } from './manual-run.ts';
import { planReview } from './review-plan.ts';

export type { Decisions };

/**
 * Carries out a person's decisions as one run. An accepted change applies while its spans still match uniquely;
 * otherwise its evidence is queued again. A rejected one is not proposed again. If this throws, nothing was changed:
 * `EditRefused` is about what was typed, and `AlreadyDone` says that the same decision was carried out before.
 */
export async function review(opened: OpenNamespace, given: Decisions): Promise<ManualRun> {
  const { store } = opened;
  const { accept = [], reject = [], edit = [], stillTrue = [], archive = [] } = given;
  const earlier = edit.length + stillTrue.length + archive.length > 0 ? store.state() : emptyState();
  const held = [...earlier.held, ...(earlier.missing?.held ?? [])];
  const ofNotes = edit.map(({ id }) => id).filter((id) => !held.some(({ change }) => change.id === id));
  const named = await notesNamed(opened, { edit: ofNotes, stillTrue, archive });
  const notes = new Map([...named.values()].map((note) => [note.id, note]));
  const idOf = (typed: string): string => named.get(typed)?.id ?? typed;
  const decisions = {
    accept,
    reject,
    edit: edit.map((edited) => ({ ...edited, id: idOf(edited.id) })),
    stillTrue: [...new Set(stillTrue.map(idOf))],
    archive: [...new Set(archive.map(idOf))],
  };
  assertOneEach(decisions, notes);
  return commitManualRun(opened, (folder, state) => {
    // The notes were found before the lock was taken, and a second click may have been faster.
    for (const [id, verdict] of state.lastRun > earlier.lastRun ? verdictsIn(decisions) : []) {
      if (notes.has(id) && (lastDecisionOn(store, id)?.id ?? 0) > earlier.lastRun)
        throw noLongerWaits(store, id, verdict, `${id} was decided a moment ago. \`memdream log\` shows how.`);
    }
    return planReview(opened, folder, state, decisions, notes);
  });
}
