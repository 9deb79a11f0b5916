import { MemdreamError } from '../errors.ts';
import type { Change, Run } from '../state/runs.ts';
import { RUNS_KEPT } from './cleanup.ts';
import type { Store } from './store.ts';

/** `3` is a run, and `3.2` its second change. */
export function isRunId(id: string | undefined): id is string {
  return /^\d+(?:\.\d+)?$/.test(id ?? '');
}

export function findRun(store: Store, id: string): { run: Run; change?: Change } {
  const number = isRunId(id) ? Number.parseInt(id, 10) : 0;
  const run = store.run(number);
  if (!run && number > 0 && number < (store.runIds()[0] ?? 0))
    throw new MemdreamError(`Run ${number} is gone. ${RUNS_KEPT} \`memdream log\` lists the rest.`);
  const change = run?.changes.find((each) => each.id === id);
  if (!run || (id.includes('.') && !change))
    throw new MemdreamError(`There is no run or change ${id}. \`memdream log\` lists them.`);
  return { run, change };
}

/**
 * A run as it stands now. On disk, a change names only the first run that undid it. Here it names the last one, or the
 * change that brought it back.
 */
export function asItStands<R extends Run>(store: Store, run: R): R {
  const runs = new Map<number, Run | undefined>();
  const undoOf = ({ id, undoneBy }: Change): Change | undefined => {
    if (undoneBy === undefined) return undefined;
    if (!runs.has(undoneBy)) runs.set(undoneBy, store.run(undoneBy));
    return runs.get(undoneBy)?.changes.find(({ undoes }) => undoes === id);
  };
  const current = (change: Change): Change => {
    const { undoneBy: _, ...inForce } = change;
    let last = change;
    for (let next = undoOf(last); next; next = undoOf(last)) {
      const restoring = undoOf(next);
      if (!restoring) break;
      last = restoring;
    }
    if (last === change) return change;
    return last.undoneBy === undefined ? { ...inForce, restoredBy: last.id } : { ...change, undoneBy: last.undoneBy };
  };
  return { ...run, changes: run.changes.map(current) };
}

/** Reads the runs as they stand now, lazily and newest first. */
export function* standingRuns(store: Store): Generator<Run> {
  for (const run of store.runs()) yield asItStands(store, run);
}
