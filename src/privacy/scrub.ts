import { isDeepStrictEqual } from 'node:util';
import { FORGOTTEN } from '../passes/kind.ts';
import type { Change, Run, UndoRecord } from '../state/runs.ts';
import { scrubContexts } from '../state/scrub-context.ts';
import { explanation, scrubHeld, trimContext, trimDiffs } from '../state/scrub-held.ts';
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
  scrubContexts(run, traces);
  for (const [i, change] of run.changes.entries()) {
    const copy = undo?.changes[i];
    trimDiffs(change, traces);
    change.message = explanation(change.message, traces);
    change.evidence = clean(change.evidence);
    const isAnchored = copy?.edits.every((edit) => trimContext(edit, traces)) ?? true;
    if (isAnchored && !traces.areIn([change, copy])) continue;
    run.changes[i] = placeholderFor(change);
    if (copy) Object.assign(copy, { edits: [], keys: [] });
    emptied++;
  }
  if (undo) undo.modes = Object.fromEntries(clean(Object.entries(undo.modes)));
  run.problems = clean(run.problems);
  if (run.kind === 'dream') {
    const held = run.held.flatMap((change) => scrubHeld({ change, keys: [] }, traces)?.change ?? []);
    Object.assign(run, { held, doubts: clean(run.doubts), rejected: clean(run.rejected) });
  } else if (run.dismissed) run.dismissed = clean(run.dismissed);
  return emptied;
}

/** A scrubbed change keeps its position in the run, because undo records refer to changes by position. */
function placeholderFor({ id, level, undoneBy, undoes }: Change): Change {
  const message = 'It held text of a note that was forgotten since.';
  const finding = { rule: FORGOTTEN.rule, note: '(forgotten)', line: 1, message, evidence: [] };
  return { id, ...finding, diffs: [], level, undoneBy, undoes };
}
