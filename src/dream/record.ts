import { redact, redactData } from '../model/redact.ts';
import { kindOf } from '../passes/all.ts';
import type { Plan, Step } from '../passes/plan.ts';
import { dateOwnLines } from '../state/claim-dates.ts';
import { addOwnListings } from '../state/entry-checks.ts';
import { addMoves, misledBy, recordOwnEdits } from '../state/ledger.ts';
import type { Change, Run, UndoCopy, UndoRecord } from '../state/runs.ts';
import type { Held, State } from '../state/state.ts';
import { archiveFile } from '../store/archive.ts';
import { type Commit, modesOf } from '../store/commit.ts';
import { toRecord } from '../store/records.ts';
import { runFile, STATE_FILE, undoFile } from '../store/state-files.ts';
import type { Store } from '../store/store.ts';
import { type ChangedLines, redactedExcerpts, toDiff } from './diffs.ts';

/** A run, and the commit that stores it. Without a commit, nothing is written. */
export interface PlannedRun<R extends Run> {
  run: R;
  commit?: Commit;
}

/** Plans a run and commits it, with an entry in the audit log. `plan` must read the folder afresh each time. */
export function commitRun<R extends Run>(store: Store, plan: () => Promise<PlannedRun<R>>): Promise<R> {
  return store.commitPlanned(async () => {
    const { run, commit } = await plan();
    const actor = run.kind === 'dream' ? 'memdream' : 'person';
    const size = (commit?.files ?? []).reduce((sum, { after = '' }) => sum + Buffer.byteLength(after), 0);
    return { result: run, commit, onCommitted: () => store.audit({ actor, action: run.kind, size }) };
  });
}

/** Converts steps to the form that a run shows: redacted, with diffs in place of edits. */
export async function describe(steps: Step[]): Promise<{ change: Omit<Change, 'id'>; excerpts: ChangedLines[] }[]> {
  const excerpts = await redactedExcerpts(steps.map((step) => step.files));
  const messages = await redact(steps.map((step) => step.finding.message));
  const parts = await Promise.all(steps.map(({ finding }) => finding.parts && redactData({ parts: finding.parts })));
  return steps.map(({ finding: { fix, ...finding } }, i) => ({
    change: {
      ...finding,
      ...parts[i],
      message: messages[i] ?? '',
      level: fix.level,
      diffs: (excerpts[i] ?? []).map(toDiff),
    },
    excerpts: excerpts[i] ?? [],
  }));
}

/** Records a plan's changes in the state, and returns them numbered for the next run. */
export async function enterChanges(state: State, { applied, original, folder }: Plan): Promise<Change[]> {
  const changes = (await describe(applied)).map(({ change, excerpts }, i) => {
    const step = applied[i] as Step;
    const { files, finding } = step;
    dateOwnLines(state.claims, excerpts, finding.evidence);
    recordOwnEdits(state.ledger, files, finding.fix.moves);
    kindOf(finding).onApplied?.(state, step);
    if (finding.fix.moves) addMoves(state, finding.fix.moves);
    return { id: `${state.lastRun + 1}.${i + 1}`, ...change, misled: misledBy(state.ledger, finding) };
  });
  if (applied.length > 0) addOwnListings(state.ledger, original, folder);
  return changes;
}

/** Numbers the run, and plans the one commit that stores it with its changes, the state and its undo record. */
export function stored<R extends Run>(
  store: Store,
  state: State,
  plan: Plan,
  unnumbered: R,
  { copies = [], rejected = [] }: { copies?: Partial<UndoCopy>[]; rejected?: Held[] } = {},
): Required<PlannedRun<R>> {
  const id = state.lastRun + 1;
  const run = { ...unnumbered, id };
  const { files } = plan;
  const deleted = files.filter((file) => file.after === undefined).map((file) => file.path);
  const changes = plan.applied.map(({ edits, finding }, i) => ({ edits, keys: finding.fix.keys, ...copies[i] }));
  const undo: UndoRecord = { changes, modes: modesOf(store, deleted), ...(rejected.length > 0 && { rejected }) };
  const archived = plan.applied.flatMap(({ finding, files: touched }, i) => {
    const { note } = finding;
    if (!kindOf(finding).archivesNote) return [];
    const text = touched.find(({ path }) => path === note)?.before;
    return [[archiveFile(`${id}.${i + 1}`), toRecord({ path: note, text })]];
  });
  const records = {
    ...Object.fromEntries(archived),
    ...(changes.length + rejected.length > 0 && { [undoFile(id)]: toRecord(undo) }),
    [runFile(id)]: toRecord(run),
    [STATE_FILE]: toRecord({ ...state, lastRun: id }),
  };
  return { run, commit: { files, records, layout: plan.folder.layout } };
}
