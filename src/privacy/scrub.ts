import { isDeepStrictEqual } from 'node:util';
import type { Edit } from '../memory/edits.ts';
import type { Lead } from '../state/leads.ts';
import { type Change, FORGOTTEN_RULE, type Run, type UndoRecord } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import { archivedNotes } from '../store/archive.ts';
import type { Commit } from '../store/commit.ts';
import { toRecord } from '../store/records.ts';
import { runFile, type Store, undoFile } from '../store/store.ts';
import type { Traces } from './traces.ts';

/** With less around it, an edit could be undone in the wrong place. */
const SHORTEST_ANCHOR = 12;

/** What waits on other notes stays, without the forgotten turns. */
export function scrubState(state: State, traces: Traces): void {
  const clean = <T>(list: T[]): T[] => list.filter((item) => !traces.areIn(item));
  const trimmed = <T extends Lead>(list: T[]): T[] =>
    clean(list.map((each) => ({ ...each, turns: clean(each.turns), cited: clean(each.cited) }))).filter(
      ({ turns, cited }) => turns.some(({ id }) => cited.includes(id)),
    );
  const dropped = state.held.filter((held) => traces.areIn(held));
  state.held = clean(state.held);
  state.suspects = trimmed([...state.suspects, ...dropped.flatMap(({ proposal }) => proposal?.suspects ?? [])]);
  // A lesson names no note, and may say the same in other words.
  state.lessons = [];
  state.deleted = clean(state.deleted);
  state.refused = clean(state.refused);
  state.moves = clean(state.moves);
  state.linkVerdicts = clean(state.linkVerdicts);
  if (state.rules) state.rules.overlaps = clean(state.rules.overlaps);
  if (state.wiki) {
    const hubs = state.wiki.hubs.map((hub) => ({ ...hub, assigned: clean(hub.assigned), joining: clean(hub.joining) }));
    state.wiki = { hubs: clean(hubs), grouped: clean(state.wiki.grouped) };
  }
  for (const name of traces.names) delete state.ledger[name];
  for (const record of Object.values(state.ledger)) {
    if (traces.areIn(record.verified)) record.verified = undefined;
    if (traces.areIn(record.doubt)) record.doubt = undefined;
  }
}

/** The runs, undo copies and archived notes that must be written again or removed. */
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
 * A change that only stood next to the note, or cited one of its turns, loses that part and can still be undone.
 * Returns how many cannot.
 */
function scrubRun(run: Run, undo: UndoRecord | undefined, traces: Traces): number {
  const clean = <T>(list: T[]): T[] => list.filter((item) => !traces.areIn(item));
  let emptied = 0;
  for (const [i, change] of run.changes.entries()) {
    const copy = undo?.changes[i];
    for (const hunk of change.diffs.flatMap(({ hunks }) => hunks))
      hunk.lines = hunk.lines.filter((line) => !line.startsWith(' ') || !traces.areIn(line));
    change.evidence = clean(change.evidence);
    const isAnchored = copy?.edits.every((edit) => trimContext(edit, traces)) ?? true;
    if (isAnchored && !traces.areIn([change, copy])) continue;
    run.changes[i] = placeholderFor(change);
    if (copy) Object.assign(copy, { edits: [], keys: [] });
    emptied++;
  }
  if (undo) undo.modes = Object.fromEntries(clean(Object.entries(undo.modes)));
  run.problems = clean(run.problems);
  if (run.kind === 'dream')
    Object.assign(run, { held: clean(run.held), doubts: clean(run.doubts), rejected: clean(run.rejected) });
  else if (run.dismissed) run.dismissed = clean(run.dismissed);
  return emptied;
}

/** False if too little is left to find the edit by. */
function trimContext(edit: Edit, traces: Traces): boolean {
  if (edit.op !== 'replace') return true;
  const sides = (['prefix', 'suffix'] as const).filter((side) => traces.areInContext(edit[side]));
  for (const side of sides) edit[side] = '';
  return sides.length === 0 || (edit.prefix + edit.new + edit.suffix).length >= SHORTEST_ANCHOR;
}

/** It keeps its place, since other changes and undos are found by theirs. */
function placeholderFor({ id, level, undoneBy, undoes }: Change): Change {
  const message = 'It held text of a note that was forgotten since.';
  return {
    id,
    rule: FORGOTTEN_RULE,
    note: '(forgotten)',
    line: 1,
    message,
    evidence: [],
    diffs: [],
    level,
    undoneBy,
    undoes,
  };
}
