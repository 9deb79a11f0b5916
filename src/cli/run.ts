import { dream, estimate } from '../dream/dream.ts';
import { DEFAULT_SETTINGS, type Settings } from '../dream/settings.ts';
import { readResultFiles } from '../model/batch-files.ts';
import { estimateText, savedText, unusedText } from '../report/request-text.ts';
import { runText } from '../report/run-text.ts';
import { type ExitCode, inform, print, progress, warn, warnIfUnseen, warnOf } from './output.ts';
import { RequestFile } from './request-file.ts';
import { supplyFromEnv } from './supply.ts';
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

  if (flags.estimate) {
    const result = await estimate(namespace, store, options);
    print(flags.json, result, () => `${estimateText(result)}\n`);
    return 0;
  }

  const file = flags.saveRequests === undefined ? undefined : new RequestFile(flags.saveRequests, namespace.memory);
  const supply = file?.supply ?? (flags.offline ? { kind: 'offline' } : await supplyFromEnv(process.env));
  const { run, unusedReplies } = await dream(namespace, store, {
    ...options,
    supply,
    onEstimate: (result) => inform(estimateText(result)),
  });
  file?.close();
  if (unusedReplies.length > 0) warn(unusedText(unusedReplies));
  if (!run) {
    const saved = { requests: file?.requests ?? 0, file: file?.path ?? '' };
    print(flags.json, saved, () => savedText(saved));
    return 1;
  }
  print(flags.json, run, () => runText(run, view));
  warnOf(run.problems);
  if (run.halt && !run.complete) warnIfUnseen(run.halt.message, flags.json);
  return run.complete ? 0 : 1;
}
