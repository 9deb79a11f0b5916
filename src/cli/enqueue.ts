import { MemdreamError } from '../errors.ts';
import { enqueue } from '../queue/enqueue.ts';
import { runText } from '../report/run-text.ts';
import { safe } from '../report/terminal.ts';
import { shellWord } from '../text/wording.ts';
import { type ExitCode, inform, print, progress, warn, warnIfUnseen, warnOf } from './output.ts';
import { openFleet, type TargetFlags, viewOf } from './target.ts';

interface EnqueueFlags extends TargetFlags {
  full?: boolean;
  wait?: boolean;
}

export default async function enqueueCommand(name: string, flags: EnqueueFlags): Promise<ExitCode> {
  const { full, wait, json } = flags;
  const onProgress = process.stderr.isTTY ? progress : (doing: string) => inform(`${safe(doing)}…`);
  const result = await enqueue(openFleet(flags), name, { full, wait, onProgress });
  const { namespace, workers, stopped, run, halt, error } = result;
  if (error) throw new MemdreamError(error);
  if (run) {
    print(json, result, () => runText(run, viewOf(shellWord(namespace), flags)));
    warnOf(run.problems);
    if (halt && !run.complete) warnIfUnseen(halt.message, json);
    return run.complete ? 0 : 1;
  }
  print(json, result, () => (halt ? `${safe(namespace)} was not dreamed.\n` : `Enqueued ${safe(namespace)}.\n`));
  if (halt) warn(halt.message);
  else if (stopped) warn(`The fleet is stopped, so it stays queued. ${stopped} Restart the workers to resume.`);
  else if (workers === 0)
    warn('No worker is running for this config file and state folder. Start one: memdream worker');
  return halt || stopped ? 1 : 0;
}
