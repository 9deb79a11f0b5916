import { dream, estimate } from '../dream/dream.ts';
import { DEFAULT_SETTINGS, type Settings } from '../dream/settings.ts';
import { readResultFiles } from '../model/batch-files.ts';
import { estimateText, runText } from '../report/run-text.ts';
import { safe, shortPath } from '../report/terminal.ts';
import { count } from '../text/wording.ts';
import { onInterrupt } from './interrupt.ts';
import { type ExitCode, inform, print, progress, warn, warnOf } from './output.ts';
import { RequestFile, supplyFromEnv } from './supply.ts';
import { openTarget, type TargetFlags } from './target.ts';

interface RunFlags extends TargetFlags, Partial<Settings> {
  dryRun?: boolean;
  offline?: boolean;
  full?: boolean;
  estimate?: boolean;
  saveRequests?: string;
  replies?: string[];
}

export default async function runCommand(target: string | undefined, flags: RunFlags): Promise<ExitCode> {
  const { namespace, store, view } = openTarget(target, flags);
  const { replies, warnings } = await readResultFiles(flags.replies ?? []);
  for (const warning of warnings) warn(warning);
  const options = {
    settings: { ...DEFAULT_SETTINGS, ...flags },
    full: flags.full,
    dryRun: flags.dryRun,
    replies,
    onProgress: progress,
  };
  if (target === undefined) inform(`Memory: ${safe(shortPath(namespace.memory))}`);

  if (flags.estimate) {
    const result = await estimate(namespace, store, options);
    print(flags.json, result, () => `${estimateText(result)}\n`);
    return 0;
  }

  const file = flags.saveRequests === undefined ? undefined : new RequestFile(flags.saveRequests);
  const supply =
    file?.supply ?? (flags.offline ? { kind: 'offline' } : await supplyFromEnv(process.env, onInterrupt()));
  const { run, unusedReplies } = await dream(namespace, store, {
    ...options,
    supply,
    onEstimate: (result) => inform(estimateText(result)),
  });
  file?.close();
  if (unusedReplies.length > 0) {
    const ids = unusedReplies.slice(0, 3).join(', ') + (unusedReplies.length > 3 ? ', …' : '');
    warn(
      `${count(unusedReplies.length, 'reply matches', 'replies match')} no request (${ids}). They were used before, or the notes, transcripts or settings have changed: export again.`,
    );
  }
  if (!run) {
    const next = `Nothing has changed yet. Get their replies, and run the same command with --replies FILE added.`;
    print(
      flags.json,
      { requests: file?.requests, file: flags.saveRequests },
      () => `Saved ${count(file?.requests ?? 0, 'request')} in ${safe(flags.saveRequests ?? '')}. ${next}\n`,
    );
    return 1;
  }
  warnOf(run.problems);
  print(flags.json, run, () => runText(run, view));
  if (run.halt && (flags.json || !process.stdout.isTTY) && !run.complete) warn(run.halt.message);
  return run.complete ? 0 : 1;
}
