import { isDeepStrictEqual } from 'node:util';
import { FORGOTTEN } from '../passes/kind.ts';
import type { Change, Run, UndoCopy, UndoRecord } from '../state/runs.ts';
import { scrubContexts } from '../state/scrub-context.ts';
import { explanation, scrubHeld, scrubLeads, trimContext, trimDiffs } from '../state/scrub-held.ts';
import type { Traces } from '../state/traces.ts';
import { archivedNotes } from '../store/archive.ts';
import type { Commit } from '../store/commit.ts';
import { toRecord } from '../store/records.ts';
import { runFile, undoFile } from '../store/state-files.ts';
import type { Store } from '../store/store.ts';

/** Plans the rewrites and deletions that remove a note's text from runs, undo records and the archive. */
export function scrubHistory(store: Store, traces: Traces): { records: Commit['records']; changes: number } {
  const records: Commit['records'] = {};
  let changes = 0;
  for (const before of store.runs()) {
    const id = before.id as number;
    const undoBefore = store.undoRecord(id);
    const [run, undo] = [structuredClone(before), structuredClone(undoBefore)];
    changes += scrubRun(run, undo, traces);
    if (!isDeepStrictEqual(run, before)) records[runFile(id)] = toRecord(run);
    if (undo && !isDeepStrictEqual(undo, undoBefore)) records[undoFile(id)] = toRecord(undo);
  }
  for (const { file, path } of archivedNotes(store)) {
    if (traces.names.includes(path)) records[file] = undefined;
  }
  return { records, changes };
}

/**
 * Removes a note's text from a run, and returns how many changes can no longer be undone. A change that only has the
 * text in its context or its evidence loses that part and can still be undone.
 */
function scrubRun(run: Run, undo: UndoRecord | undefined, traces: Traces): number {
  const clean = <T>(list: T[]): T[] => list.filter((item) => !traces.areIn(item));
  let emptied = 0;
  scrubContexts([run, undo], traces);
  for (const [i, change] of run.changes.entries()) {
    const copy = undo?.changes[i];
    trimDiffs(change, traces);
    change.message = explanation(change.message, traces);
    change.evidence = clean(change.evidence);
    if (copy) scrubDecision(copy, traces);
    const isAnchored = copy?.edits.every((edit) => trimContext(edit, traces)) ?? true;
    if (isAnchored && !traces.areIn([change, copy])) continue;
    run.changes[i] = placeholderFor(change);
    if (copy) Object.assign(copy, { edits: [], keys: [], accepted: undefined, overruled: undefined });
    emptied++;
  }
  if (undo) undo.modes = Object.fromEntries(clean(Object.entries(undo.modes)));
  if (undo?.rejected) undo.rejected = undo.rejected.flatMap((held) => scrubHeld(held, traces) ?? []);
  run.problems = clean(run.problems);
  if (run.kind === 'dream') {
    const held = run.held.flatMap((change) => scrubHeld({ change, keys: [] }, traces)?.change ?? []);
    Object.assign(run, { held, doubts: clean(run.doubts), rejected: clean(run.rejected) });
  } else {
    run.dismissed &&= clean(run.dismissed);
    run.heldAgain &&= clean(run.heldAgain);
  }
  return emptied;
}

/** Scrubs what was kept for making a decision wait again. */
function scrubDecision(copy: UndoCopy, traces: Traces): void {
  copy.accepted &&= scrubHeld(copy.accepted, traces);
  const { overruled } = copy;
  if (!overruled) return;
  overruled.suspects = scrubLeads(overruled.suspects, traces);
  for (const key of ['verified', 'doubt'] as const) if (traces.areIn(overruled[key])) delete overruled[key];
}

/** A scrubbed change keeps its position in the run, because undo records refer to changes by position. */
function placeholderFor({ id, level, undoneBy, undoes }: Change): Change {
  const message = 'It held text of a note that was forgotten since.';
  const finding = { rule: FORGOTTEN.rule, note: '(forgotten)', line: 1, message, evidence: [] };
  return { id, ...finding, diffs: [], level, undoneBy, undoes };
}
