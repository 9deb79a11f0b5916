import { existsSync } from 'node:fs';
import { pastRun, pastRuns } from '../actions/history.ts';
import { changeLines } from '../report/change-text.ts';
import { droppedText } from '../report/history-text.ts';
import { runLine, runText } from '../report/run-text.ts';
import { paragraphs } from '../report/terminal.ts';
import { isRunId } from '../store/find-run.ts';
import { type ExitCode, print, warnOf } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

export default async function logCommand(
  first: string | undefined,
  second: string | undefined,
  flags: TargetFlags,
): Promise<ExitCode> {
  const [target, id] =
    second === undefined && isRunId(first) && !existsSync(first) ? [undefined, first] : [first, second];
  const { opened, view } = openTarget(target, flags);
  if (id === undefined) {
    const runs = [...(await pastRuns(opened))];
    const droppedRuns = opened.store.droppedRuns() || undefined;
    const hint =
      runs.length > 0
        ? `To see one in full: memdream log ${view.target} ${runs[0]?.id}`
        : `No runs yet. Start with: memdream run ${view.target}`;
    const lines = runs.map((run) => runLine(run, view));
    print(flags.json, { runs, droppedRuns }, () => paragraphs(lines, [...droppedText(droppedRuns), hint]));
    return 0;
  }
  const { run, change } = await pastRun(opened, id);
  print(flags.json, change ?? run, () =>
    change ? paragraphs(changeLines(change, view, { brief: false, stored: true })) : runText(run, view, false),
  );
  if (!change) warnOf(run.problems);
  return 0;
}
