import { undo } from '../dream/undo.ts';
import { runText } from '../report/run-text.ts';
import { type ExitCode, print, warnOf } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

export default async function undoCommand(
  target: string,
  id: string | undefined,
  flags: TargetFlags,
): Promise<ExitCode> {
  const { store, view } = openTarget(target, flags);
  const run = await undo(store, id);
  print(flags.json, run, () => runText(run, view));
  warnOf(run.problems);
  return run.problems.length > 0 ? 1 : 0;
}
