import { MemdreamError } from '../errors.ts';
import type { Folder } from '../memory/folder.ts';
import type { Layout } from '../memory/layout.ts';
import { redact } from '../model/redact.ts';
import { kindOf } from '../passes/all.ts';
import type { Plan, Step } from '../passes/plan.ts';
import type { Problem } from '../problem.ts';
import { dateOwnLines } from '../state/claim-dates.ts';
import { addMoves, misledBy, recordOwnEdits } from '../state/ledger.ts';
import type { Change, Run, UndoRecord } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import { archiveFile } from '../store/archive.ts';
import { type Commit, modesOf } from '../store/commit.ts';
import { readFolder } from '../store/read-folder.ts';
import { toRecord } from '../store/records.ts';
import { runFile, STATE_FILE, type Store, undoFile } from '../store/store.ts';
import { type ChangedLines, redactedExcerpts, toDiff } from './diffs.ts';

/** A live agent wins every race. After losing this many in a row, the work is left for the next run. */
const MAX_RACES = 8;

/** A run, and the commit that stores it. Without a commit, nothing is written. */
export interface PlannedRun<R extends Run> {
  run: R;
  commit?: Commit;
}

/** Plans against the folder as it is right now, and commits. If a file changes in between, plans again. */
export function commitPlanned<R extends Run>(
  store: Store,
  layout: Layout | undefined,
  draft: (folder: Folder, problems: Problem[]) => Promise<PlannedRun<R>>,
): Promise<R> {
  return store.withWriteLock(async (commit) => {
    for (let races = 1; ; races++) {
      const { folder, problems } = readFolder(store.memory, layout ?? store.state().layout);
      const { run, commit: planned } = await draft(folder, problems);
      const lost = planned && commit(planned);
      if (planned && !lost) store.audit({ actor: actorOf(run), action: run.kind, size: sizeOf(planned) });
      if (!lost) return run;
      if (races === MAX_RACES)
        throw new MemdreamError(
          `${lost.raced} keeps changing, so nothing was written. Run again when the agent is quieter.`,
        );
    }
  });
}

function actorOf({ kind }: Run): string {
  return kind === 'dream' ? 'memdream' : 'person';
}

function sizeOf({ files }: Commit): number {
  return files.reduce((sum, { after = '' }) => sum + Buffer.byteLength(after), 0);
}

/** Steps as a run shows them: redacted, with diffs in place of edits. */
export async function describe(steps: Step[]): Promise<{ change: Omit<Change, 'id'>; excerpts: ChangedLines[] }[]> {
  const excerpts = await redactedExcerpts(steps.map((step) => step.files));
  const messages = await redact(steps.map((step) => step.finding.message));
  return steps.map(({ finding: { fix, ...finding } }, i) => ({
    change: { ...finding, message: messages[i] ?? '', level: fix.level, diffs: (excerpts[i] ?? []).map(toDiff) },
    excerpts: excerpts[i] ?? [],
  }));
}

/** Enters a plan's changes in the state, and returns them as the next run's. */
export async function enterChanges(state: State, { applied }: Plan): Promise<Change[]> {
  return (await describe(applied)).map(({ change, excerpts }, i) => {
    const step = applied[i] as Step;
    const { files, finding } = step;
    dateOwnLines(state.claims, excerpts, finding.evidence);
    recordOwnEdits(state.ledger, files, finding.fix.moves);
    kindOf(finding).onApplied?.(state, step);
    if (finding.fix.moves) addMoves(state, finding.fix.moves);
    return { id: `${state.lastRun + 1}.${i + 1}`, ...change, misled: misledBy(state.ledger, finding) };
  });
}

/** Numbers the run, and stores it with its changes, the state and what undo needs, all or nothing. */
export function stored<R extends Run>(store: Store, state: State, plan: Plan, unnumbered: R): Required<PlannedRun<R>> {
  const id = state.lastRun + 1;
  const run = { ...unnumbered, id };
  const { files } = plan;
  const undo: UndoRecord = {
    changes: plan.applied.map(({ edits, finding }) => ({ edits, keys: finding.fix.keys })),
    modes: modesOf(
      store,
      files.filter((file) => file.after === undefined).map((file) => file.path),
    ),
  };
  const archived = plan.applied.flatMap(({ finding, files: touched }, i) => {
    const { note } = finding;
    if (!kindOf(finding).archivesNote) return [];
    const text = touched.find(({ path }) => path === note)?.before;
    return [[archiveFile(`${id}.${i + 1}`), toRecord({ path: note, text })]];
  });
  const records = {
    ...Object.fromEntries(archived),
    ...(undo.changes.length > 0 && { [undoFile(id)]: toRecord(undo) }),
    [runFile(id)]: toRecord(run),
    [STATE_FILE]: toRecord({ ...state, lastRun: id }),
  };
  return { run, commit: { files, records, layout: plan.folder.layout } };
}
