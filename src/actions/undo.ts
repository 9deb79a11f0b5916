import { givenUpNotice } from '../dream/notices.ts';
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
import { catchUp } from '../state/catch-up.ts';
import type { Fixable } from '../state/finding.ts';
import { isPersonsWord, unvouch, vouch } from '../state/persons-word.ts';
import type { Change, HeldChange, ManualRun, UndoCopy, Usage } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import { findRun, standingRuns } from '../store/find-run.ts';
import { toRecord } from '../store/records.ts';
import { runFile } from '../store/state-files.ts';
import type { Store } from '../store/store.ts';
import { lastDecisionOn } from './decided.ts';
import { commitManualRun } from './manual-run.ts';
import { holdAgain, placesIn, release } from './reopen.ts';
import { followRenames, spellingsOf, withWholeLines } from './stored-edits.ts';
import { isUndo, undoTarget } from './undo-target.ts';

/**
 * Reverts a change (`3.2`), a run (`3`), or the last run that still has changes in force. Later edits stay, and a
 * change whose text they rewrote is reported and skipped. A dream's change is then not proposed again, and one that a
 * person had accepted or rejected is held again. The id of a held change or a doubt names the last decision on it.
 */
export function undo(opened: OpenNamespace, id?: string): Promise<ManualRun> {
  const { store } = opened;
  return commitManualRun(opened, async (folder, state) => {
    const { target, wanted, rejections } = undoTarget(store, id);
    const record = store.undoRecord(target.id as number);
    if (!record) throw new MemdreamError(`Run ${target.id} can no longer be undone: its copies of the notes are gone.`);

    const copyOf = (change: Change): UndoCopy =>
      record.changes[target.changes.indexOf(change)] ?? { edits: [], keys: [] };
    const allEdits = wanted.flatMap((change) => copyOf(change).edits);
    const renames = followRenames(folder, state, allEdits, standingRuns(store));
    const origins = new Map(wanted.map((change) => [change, originOf(store, change)]));
    const concernsDecisions = rejections.length > 0 || [...origins.values()].some(({ change }) => change.decides);
    const givenUp = concernsDecisions ? catchUp(state, folder) : [];
    const placeOf = placesIn(folder, state);
    const inverseOf = (change: Change, current: Folder): Fixable | undefined => {
      if (kindOf(change).whyFinal || wasDecidedAgain(store, change, origins.get(change) as Origin)) return undefined;
      const { edits: made, keys } = copyOf(change);
      const edits = takeBack(current, withWholeLines(made, change), (edit) => spellingsOf(edit, renames));
      return (
        edits && {
          rule: UNDO.rule,
          note:
            made.length === 0
              ? placeOf(change.note)
              : (renames.find(({ from }) => from === change.note)?.to ?? change.note),
          line: change.line,
          message: `Took back ${change.id}: ${change.message}`,
          evidence: isUndo(store, change) ? originOf(store, change).change.evidence : [],
          fix: { edits, keys, level: change.level },
        }
      );
    };
    const { plan, undone } = planUndo(folder, wanted.toReversed(), inverseOf);
    const left = wanted.toReversed().filter((change) => !undone.includes(change));
    const problems = left.map((change) => notUndone(change, editedPaths(copyOf(change).edits)));

    const usage = plan.applied.map(({ edits }) => usageOfDeleted(state, edits));
    const changes = (await enterChanges(state, plan)).map((change, i) => ({ ...change, undoes: undone[i]?.id }));
    const heldAgain: (HeldChange | undefined)[] = [];
    const takesBackADecision = undone.some((change) => origins.get(change)?.change.decides);
    for (const [i, change] of undone.entries()) {
      const [step, origin] = [plan.applied[i] as Step, origins.get(change) as Origin];
      restoreUsage(state, copyOf(change));
      if (isUndo(store, change)) await reinstate(state, origin, step, plan);
      else {
        withdraw(state, origin, step);
        const { accepted } = origin.copy;
        if (accepted) heldAgain.push(await holdAgain(state, plan.folder, accepted, 'accept'));
        // What only followed from a decision, such as an index entry, must be able to follow from it again.
        else if (!takesBackADecision) state.refused = [...new Set([...state.refused, ...step.finding.fix.keys])];
      }
      change.undoneBy = state.lastRun + 1;
    }
    for (const change of rejections) {
      const rejected = record.rejected?.find((each) => each.change.id === change.id);
      if (rejected) {
        heldAgain.push(await holdAgain(state, plan.folder, rejected, 'reject'));
        change.undoneBy = state.lastRun + 1;
      } else problems.push(stillRejected(change));
    }
    const run: ManualRun = {
      id: null,
      kind: 'undo',
      time: new Date().toISOString(),
      changes,
      ...(heldAgain.length > 0 && { heldAgain: lastOfEach(heldAgain) }),
      problems: [...problems, ...givenUp.map(givenUpNotice)],
    };
    if (changes.length + heldAgain.length === 0) return { run };
    const draft = stored(store, state, plan, run, { copies: usage.map((each) => ({ usage: each })) });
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

/** The change at the start of a chain of undos, with what was kept for undoing it. */
interface Origin {
  change: Change;
  copy: Partial<UndoCopy>;
}

function originOf(store: Store, change: Change): Origin {
  if (change.undoes !== undefined) return originOf(store, findRun(store, change.undoes).change as Change);
  const [run = 0, position = 0] = change.id.split('.').map(Number);
  return { change, copy: (change.decides && store.undoRecord(run)?.changes[position - 1]) || {} };
}

/** Bringing back an acceptance after the change was accepted once more would add its text twice. */
function wasDecidedAgain(store: Store, change: Change, origin: Origin): boolean {
  const { accepted } = origin.copy;
  if (!accepted?.proposal || !isUndo(store, change)) return false;
  const last = lastDecisionOn(store, accepted.change.id)?.changes.find(({ decides }) => decides === accepted.change.id);
  return last !== undefined && last.id !== origin.change.id && last.undoneBy === undefined;
}

/** A change that is taken back no longer verifies its note. */
function withdraw(state: State, { change, copy }: Origin, { finding }: Step): void {
  if (copy.overruled) unvouch(state, finding.note, change.evidence.find(isPersonsWord), copy.overruled);
  const record = state.ledger[finding.note];
  if (record && change.evidence.some((quote) => quote.turn === record.verified?.turn)) record.verified = undefined;
}

/** A change that is brought back counts for its note as it did when it was first applied. */
async function reinstate(state: State, { change, copy }: Origin, step: Step, { folder }: Plan): Promise<void> {
  state.refused = state.refused.filter((key) => !step.finding.fix.keys.includes(key));
  const own = step.files.filter(({ path }) => path === step.finding.note);
  kindOf(change).onApplied?.(state, { ...step, files: [...new Set([...own, ...step.files])] });
  if (copy.accepted) await release(state, folder, copy.accepted);
  const [note, quote] = [folder.get(step.finding.note), change.evidence.find(isPersonsWord)];
  if (note && quote && copy.overruled) vouch(state, note, own[0]?.before, quote, copy.overruled.settled);
}

/** A change with parts is held again once for those that were accepted, and once more for those that were rejected. */
function lastOfEach(changes: (HeldChange | undefined)[]): HeldChange[] {
  return [...new Map(changes.flatMap((change) => (change ? [[change.id, change]] : []))).values()];
}

function stillRejected({ id, note }: HeldChange): Problem {
  return { rule: 'not-undone', file: note, message: `The rejection of ${id} stays: no copy of the change was kept.` };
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

function restoreUsage({ ledger }: State, { edits, usage }: UndoCopy): void {
  for (const [i, { path }] of edits.entries()) Object.assign(ledger[path] ?? {}, usage?.[i]);
}

function notUndone(change: Change, paths: string[]): Problem {
  const { whyFinal } = kindOf(change);
  if (whyFinal)
    return { rule: 'not-undone', file: change.note, message: `Change ${change.id} was not undone: ${whyFinal}.` };
  const message = `Change ${change.id} was not undone: its text in ${paths.slice(0, 3).join(', ')} has changed since. Undo later runs first, or see \`memdream log\` for its diff and edit by hand.`;
  return { rule: 'not-undone', file: change.note, line: change.line, message };
}
