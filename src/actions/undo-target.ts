import { MemdreamError } from '../errors.ts';
import { type Change, type HeldChange, type Run, rejectionsOf } from '../state/runs.ts';
import { findRun, isRunId } from '../store/find-run.ts';
import type { Store } from '../store/store.ts';
import { WAITING_ID } from './decided.ts';
import { AlreadyDone } from './refusals.ts';

/** A run, and those of its changes and rejections that are to be taken back. */
export interface UndoTarget {
  target: Run;
  wanted: Change[];
  rejections: HeldChange[];
}

const isInForce = ({ undoneBy }: Change): boolean => undoneBy === undefined;

export function undoTarget(store: Store, id: string | undefined): UndoTarget {
  if (id === undefined) return lastInForce(store);
  const named = decisionOn(store, id.toLowerCase()) ?? runNamed(store, id);
  const { target } = named;
  const [first] = [...named.wanted, ...named.rejections];
  if (!first) {
    const [held] = target.kind === 'undo' ? (target.heldAgain ?? []) : [];
    throw new MemdreamError(
      held
        ? `Run ${id} only took back a rejection. To reject the change again, give \`memdream review\` --reject ${held.id}.`
        : `Run ${id} changed nothing. \`memdream log\` lists the others.`,
    );
  }
  const [wanted, rejections] = [named.wanted.filter(isInForce), named.rejections.filter(isInForce)];
  if (wanted.length + rejections.length > 0) return { target, wanted, rejections };
  if (named.wanted.length > 0) throw whatBecameOf(store, id, first);
  const run = first.undoneBy as number;
  throw new AlreadyDone(`The rejection of ${first.id} was already taken back, by run ${run}.`, run);
}

function lastInForce(store: Store): UndoTarget {
  for (const target of store.runs()) {
    const wanted = target.changes.filter((change) => isInForce(change) && !isUndo(store, change));
    // The first release kept no copy of what was rejected.
    const rejections = rejectionsOf(target).filter(isInForce);
    if (wanted.length > 0 || (rejections.length > 0 && store.undoRecord(target.id as number)?.rejected?.length))
      return { target, wanted, rejections };
  }
  throw new MemdreamError(
    `There is nothing to undo in ${store.memory}. If it was dreamed with --state, give the same folder.`,
  );
}

function runNamed(store: Store, id: string): UndoTarget {
  const { run: target, change } = findRun(store, id);
  return change
    ? { target, wanted: [change], rejections: [] }
    : { target, wanted: target.changes, rejections: rejectionsOf(target) };
}

/** The latest decision on a held change or a doubt. The id of a part names all the parts that were rejected with it. */
function decisionOn(store: Store, id: string): UndoTarget | undefined {
  if (!WAITING_ID.test(id)) return undefined;
  for (const target of store.runs()) {
    const wanted = target.changes.filter(({ decides }) => decides === id);
    const rejections = rejectionsOf(target).filter((change) =>
      [change, ...(change.parts ?? [])].some((each) => each.id === id),
    );
    if (wanted.length + rejections.length > 0) return { target, wanted, rejections };
  }
  if (isRunId(id)) return undefined;
  throw new MemdreamError(`No review has decided on ${id}. \`memdream log\` lists the runs.`);
}

/** Whether a change is an undo. The undo of an undo is not: it restores the change and lifts its rejection. */
export function isUndo(store: Store, { undoes }: Change): boolean {
  return undoes !== undefined && !isUndo(store, findRun(store, undoes).change as Change);
}

/** Names the last run in a chain of undos, which is the only one that can be undone. */
function whatBecameOf(store: Store, typed: string, { id, undoneBy = 0 }: Change, undone = true): MemdreamError {
  const next = store.run(undoneBy)?.changes.find((change) => change.undoes === id);
  if (next?.undoneBy !== undefined) return whatBecameOf(store, typed, next, !undone);
  return undone
    ? new AlreadyDone(`${typed} was already undone, by run ${undoneBy}. Undo that run to bring it back.`, undoneBy)
    : new MemdreamError(`${typed} was undone, and brought back by run ${undoneBy}. Undo that run instead.`);
}
