import { enterChanges, stored } from '../dream/record.ts';
import { MemdreamError } from '../errors.ts';
import { editedPaths, invert } from '../memory/edits.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { kindOf } from '../passes/all.ts';
import { UNDO } from '../passes/kind.ts';
import { ALLOW_ALL, Plan } from '../passes/plan.ts';
import type { Problem } from '../problem.ts';
import type { Change, ManualRun, Run } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import { findRun } from '../store/find-run.ts';
import { toRecord } from '../store/records.ts';
import { runFile, type Store } from '../store/store.ts';
import { commitManualRun } from './manual-run.ts';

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

    const plan = new Plan(folder, ALLOW_ALL);
    const undone: Change[] = [];
    const problems: Problem[] = [];
    for (const change of wanted.toReversed()) {
      const { edits = [], keys = [] } = record.changes[target.changes.indexOf(change)] ?? {};
      const fix = { edits: invert(edits), keys, level: change.level };
      const message = `Took back ${change.id}: ${change.message}`;
      const finding = { rule: UNDO.rule, note: change.note, line: change.line, message, evidence: [], fix };
      const { whyFinal } = kindOf(change);
      if (whyFinal)
        problems.push({
          rule: 'not-undone',
          file: change.note,
          message: `Change ${change.id} was not undone: ${whyFinal}.`,
        });
      else if (plan.offer(finding) === 'applied') undone.push(change);
      else problems.push(notUndone(change, editedPaths(edits)));
    }

    const changes = (await enterChanges(state, plan)).map((change, i) => ({ ...change, undoes: undone[i]?.id }));
    const run: ManualRun = { id: null, kind: 'undo', time: new Date().toISOString(), changes, problems };
    if (changes.length === 0) return { run };
    for (const [i, change] of undone.entries()) {
      const keys = plan.applied[i]?.finding.fix.keys ?? [];
      if (isUndo(store, change)) state.refused = state.refused.filter((key) => !keys.includes(key));
      else reject(state, change, keys);
    }
    for (const change of undone) change.undoneBy = state.lastRun + 1;
    const draft = stored(store, state, plan, run);
    Object.assign(draft.commit.records, { [runFile(target.id as number)]: toRecord(target) });
    return { ...draft, commit: { ...draft.commit, modes: record.modes } };
  });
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

function reject(state: State, change: Change, keys: string[]): void {
  state.refused = [...new Set([...state.refused, ...keys])];
  const record = state.ledger[change.note];
  if (record && change.evidence.some((quote) => quote.turn === record.verified?.turn)) record.verified = undefined;
}

function notUndone(change: Change, paths: string[]): Problem {
  const message = `Change ${change.id} was not undone: its text in ${paths.slice(0, 3).join(', ')} has changed since. Undo later runs first, or see \`memdream log\` for its diff and edit by hand.`;
  return { rule: 'not-undone', file: change.note, line: change.line, message };
}
