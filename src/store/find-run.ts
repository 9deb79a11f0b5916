import { MemdreamError } from '../errors.ts';
import type { Change, Run } from './runs.ts';
import type { Store } from './store.ts';

/** `3` is a run, and `3.2` its second change. */
export function isRunId(id: string | undefined): id is string {
  return /^\d+(?:\.\d+)?$/.test(id ?? '');
}

export function findRun(store: Store, id: string): { run: Run; change?: Change } {
  const run = isRunId(id) ? store.run(Number.parseInt(id, 10)) : undefined;
  const change = run?.changes.find((each) => each.id === id);
  if (!run || (id.includes('.') && !change))
    throw new MemdreamError(`There is no run or change ${id}. \`memdream log\` lists them.`);
  return { run, change };
}
