import { commitRun, type PlannedRun } from '../dream/record.ts';
import type { Folder } from '../memory/folder.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { ManualRun } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import { keepSummary } from './summary.ts';

/** Plans a review or an undo against the folder as it is right now, and stores it as one run. */
export async function commitManualRun(
  opened: OpenNamespace,
  plan: (folder: Folder, state: State) => Promise<PlannedRun<ManualRun>>,
): Promise<ManualRun> {
  const { store } = opened;
  const planAfresh = (): Promise<PlannedRun<ManualRun>> => {
    const state = store.state();
    return plan(opened.readFolder().folder, state);
  };
  const run = await store.withRunLock(() => commitRun(store, planAfresh));
  await keepSummary(opened, run.id !== null);
  return run;
}
