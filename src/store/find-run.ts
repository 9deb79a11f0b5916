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
