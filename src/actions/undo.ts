import { enterChanges, stored } from '../dream/record.ts';
import { MemdreamError } from '../errors.ts';
import { type Edit, editedPaths } from '../memory/edits.ts';
import type { Folder } from '../memory/folder.ts';
import { unreachable } from '../memory/link-graph.ts';
import { takeBack } from '../memory/take-back.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { kindOf } from '../passes/all.ts';
import { UNDO } from '../passes/kind.ts';
import { ALLOW_ALL, Plan, type Step } from '../passes/plan.ts';
import type { Problem } from '../problem.ts';
import type { Fixable } from '../state/finding.ts';
import type { Change, ManualRun, Run, UndoRecord, Usage } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import { findRun, standingRuns } from '../store/find-run.ts';
import { toRecord } from '../store/records.ts';
import { runFile } from '../store/state-files.ts';
import type { Store } from '../store/store.ts';
import { commitManualRun } from './manual-run.ts';
import { followRenames, spellingsOf, withWholeLines } from './stored-edits.ts';

type Copy = UndoRecord['changes'][number];

/**
 * Reverts a change (`3.2`), a run (`3`), or the last run that still has changes in force. Later edits stay, and a
 * change whose text they rewrote is reported and skipped. An undone change is not proposed again.
 */
export function undo(opened: OpenNamespace, id?: string): Promise<ManualRun> {
  const { store } = opened;
  return commitManualRun(opened, async (folder, state) => {
    const { target, wanted } = select(store, id);
    const record = store.undoRecord(target.id as number);
    if (!record) throw new MemdreamError(`Run ${target.id} can no longer be undone: its copies of the notes are gone.`);

    const copyOf = (change: Change): Copy => record.changes[target.changes.indexOf(change)] ?? { edits: [], keys: [] };
    const allEdits = wanted.flatMap((change) => copyOf(change).edits);
    const renames = followRenames(folder, state, allEdits, standingRuns(store));
    const inverseOf = (change: Change, current: Folder): Fixable | undefined => {
      if (kindOf(change).whyFinal) return undefined;
      const { edits: made, keys } = copyOf(change);
      const edits = takeBack(current, withWholeLines(made, change), (edit) => spellingsOf(edit, renames));
      return (
        edits && {
          rule: UNDO.rule,
          note: renames.find(({ from }) => from === change.note)?.to ?? change.note,
          line: change.line,
          message: `Took back ${change.id}: ${change.message}`,
          evidence: isUndo(store, change) ? originOf(store, change).evidence : [],
          fix: { edits, keys, level: change.level },
        }
      );
    };
    const { plan, undone } = planUndo(folder, wanted.toReversed(), inverseOf);
    const left = wanted.toReversed().filter((change) => !undone.includes(change));
    const problems = left.map((change) => notUndone(change, editedPaths(copyOf(change).edits)));

    const usage = plan.applied.map(({ edits }) => usageOfDeleted(state, edits));
    const changes = (await enterChanges(state, plan)).map((change, i) => ({ ...change, undoes: undone[i]?.id }));
    const run: ManualRun = { id: null, kind: 'undo', time: new Date().toISOString(), changes, problems };
    if (changes.length === 0) return { run };
    for (const [i, change] of undone.entries()) {
      const step = plan.applied[i] as Step;
      restoreUsage(state, copyOf(change));
      if (isUndo(store, change)) reinstate(state, originOf(store, change), step);
      else reject(state, originOf(store, change), step);
      change.undoneBy = state.lastRun + 1;
    }
    const draft = stored(store, state, plan, run, usage);
    Object.assign(draft.commit.records, { [runFile(target.id as number)]: toRecord(target) });
    return { ...draft, commit: { ...draft.commit, modes: record.modes } };
  });
}

/** Undoes as many of the changes as it can, but keeps the index entry of a new note that has to stay. */
function planUndo(
  folder: Folder,
  changes: Change[],
  inverseOf: (change: Change, folder: Folder) => Fixable | undefined,
): { plan: Plan; undone: Change[] } {
  const plan = new Plan(folder, ALLOW_ALL);
  const undone: Change[] = [];
  // Undoing a new note removes its entry in any form, which may clear the way for a change that failed at first.
  for (const change of [...changes, ...changes]) {
    const inverse = undone.includes(change) ? undefined : inverseOf(change, plan.folder);
    if (inverse && plan.offer(inverse) === 'applied') undone.push(change);
  }
  const diffs = changes.flatMap((change) => (undone.includes(change) ? [] : change.diffs));
  const staying = diffs.filter(({ kind }) => kind === 'created').map(({ path }) => path);
  if (staying.length === 0) return { plan, undone };

  const replay = folder.copy();
  const lost = (): number => unreachable(replay).filter(({ path }) => staying.includes(path)).length;
  const lostBefore = lost();
  const unlisting = undone.find((_, i) => replay.apply(plan.applied[i]?.edits ?? []) && lost() > lostBefore);
  if (!unlisting) return { plan, undone };
  return planUndo(folder, changes, (change, now) => (change === unlisting ? undefined : inverseOf(change, now)));
}

function select(store: Store, id: string | undefined): { target: Run; wanted: Change[] } {
  const inForce = (run: Run): Change[] => run.changes.filter((change) => change.undoneBy === undefined);
  if (id === undefined) {
    for (const run of store.runs()) {
      const wanted = inForce(run).filter((change) => !isUndo(store, change));
      if (wanted.length > 0) return { target: run, wanted };
    }
    throw new MemdreamError(
      `There is nothing to undo in ${store.memory}. If it was dreamed with --state, give the same folder.`,
    );
  }
  const { run: target, change } = findRun(store, id);
  const named = change ? [change] : target.changes;
  if (named.length === 0) throw new MemdreamError(`Run ${id} changed nothing. \`memdream log\` lists the others.`);
  const wanted = inForce(target).filter((change) => named.includes(change));
  if (wanted.length === 0) throw new MemdreamError(`${id} ${whatBecameOf(store, named[0] as Change)}`);
  return { target, wanted };
}

/** Whether a change is an undo. The undo of an undo is not: it restores the change and lifts its rejection. */
function isUndo(store: Store, { undoes }: Change): boolean {
  return undoes !== undefined && !isUndo(store, findRun(store, undoes).change as Change);
}

/** Names the last run in a chain of undos, which is the only one that can be undone. */
function whatBecameOf(store: Store, { id, undoneBy = 0 }: Change, undone = true): string {
  const next = store.run(undoneBy)?.changes.find((change) => change.undoes === id);
  if (next?.undoneBy !== undefined) return whatBecameOf(store, next, !undone);
  return undone
    ? `was already undone, by run ${undoneBy}. Undo that run to bring it back.`
    : `was undone, and brought back by run ${undoneBy}. Undo that run instead.`;
}

/** The change at the start of a chain of undos. */
function originOf(store: Store, change: Change): Change {
  return change.undoes === undefined ? change : originOf(store, findRun(store, change.undoes).change as Change);
}

function reject(state: State, origin: Change, { finding }: Step): void {
  state.refused = [...new Set([...state.refused, ...finding.fix.keys])];
  const record = state.ledger[finding.note];
  if (record && origin.evidence.some((quote) => quote.turn === record.verified?.turn)) record.verified = undefined;
}

/** A change that is brought back counts for its note as it did when it was first applied. */
function reinstate(state: State, origin: Change, step: Step): void {
  state.refused = state.refused.filter((key) => !step.finding.fix.keys.includes(key));
  const own = step.files.filter(({ path }) => path === step.finding.note);
  kindOf(origin).onApplied?.(state, { ...step, files: [...new Set([...own, ...step.files])] });
}

function usageOfDeleted({ ledger }: State, edits: Edit[]): Record<number, Usage> {
  const usage: Record<number, Usage> = {};
  for (const [i, { op, path }] of edits.entries()) {
    const record = op === 'delete' && ledger[path];
    if (record)
      usage[i] = { reads: record.reads, earlierReads: record.earlierReads, contradictions: record.contradictions };
  }
  return usage;
}

function restoreUsage({ ledger }: State, { edits, usage }: Copy): void {
  for (const [i, { path }] of edits.entries()) Object.assign(ledger[path] ?? {}, usage?.[i]);
}

function notUndone(change: Change, paths: string[]): Problem {
  const { whyFinal } = kindOf(change);
  if (whyFinal)
    return { rule: 'not-undone', file: change.note, message: `Change ${change.id} was not undone: ${whyFinal}.` };
  const message = `Change ${change.id} was not undone: its text in ${paths.slice(0, 3).join(', ')} has changed since. Undo later runs first, or see \`memdream log\` for its diff and edit by hand.`;
  return { rule: 'not-undone', file: change.note, line: change.line, message };
}
