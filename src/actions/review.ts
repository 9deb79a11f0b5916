import type { OpenNamespace } from '../namespace/open.ts';
import type { ManualRun } from '../state/runs.ts';
import { emptyState } from '../state/state.ts';
import { withLineEnds } from '../text/spans.ts';
import { lastDecisionOn, noLongerWaits, notesNamed } from './decided.ts';
import { assertOneEach, type Decisions, verdictsIn } from './decisions.ts';
import { draftOf, type Edited } from './edit.ts';
import { commitManualRun } from './manual-run.ts';
import { AlreadyDone, EditRefused } from './refusals.ts';
import { planReview } from './review-plan.ts';

export type { Decisions };

/**
 * Carries out a person's decisions as one run. An accepted change applies while its spans still match uniquely;
 * otherwise its evidence is queued again. A rejected one is not proposed again. If this throws, nothing was changed:
 * `EditRefused` is about what was typed, and `AlreadyDone` says that the same decision was carried out before.
 */
export async function review(opened: OpenNamespace, given: Decisions): Promise<ManualRun> {
  try {
    return await carryOut(opened, given);
  } catch (error) {
    if (error instanceof AlreadyDone)
      for (const edited of given.edit ?? []) await assertSaved(opened, edited, error.run);
    throw error;
  }
}

/** An earlier edit of the same item counts as this one only if the note now reads as it was typed. */
async function assertSaved(opened: OpenNamespace, edited: Edited, run: number): Promise<void> {
  const note = opened.store.run(run)?.changes.find(({ decides }) => decides === edited.id)?.note ?? edited.id;
  const wordsOf = ({ text, indexLines }: Edited): string =>
    [text, ...indexLines].map((each) => withLineEnds(each.trim(), '\n')).join('\n');
  const present = await draftOf(opened, note).catch(() => undefined);
  if (!present || wordsOf(present) !== wordsOf(edited))
    throw new EditRefused(
      'changed',
      `Another edit of ${note} has been saved since you began. Nothing was saved. Make your edit on the present text.`,
    );
}

async function carryOut(opened: OpenNamespace, given: Decisions): Promise<ManualRun> {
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
