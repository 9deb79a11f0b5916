import { type DreamRequest, dream, runOf } from '../actions/dream.ts';
import { estimate } from '../actions/estimate.ts';
import { toRepoCheck } from '../actions/findings.ts';
import { MemdreamError } from '../errors.ts';
import { hasModel, type ModelAccess, modelAccessFor } from '../model/access.ts';
import { readResultFiles } from '../model/batch-files.ts';
import { type Overrides, withOverrides } from '../namespace/settings.ts';
import { estimateText, savedText, unusedText } from '../report/request-text.ts';
import { runText } from '../report/run-text.ts';
import { onInterrupt } from './interrupt.ts';
import { type ExitCode, inform, print, progress, warn, warnIfUnseen, warnOf } from './output.ts';
import { RequestFile } from './request-file.ts';
import { type NightFlags, runAll } from './run-all.ts';
import { openTarget } from './target.ts';

interface RunFlags extends NightFlags {
  all?: boolean;
  from?: 'setup';
  saveRequests?: string;
  replies?: string[];
}

export default async function runCommand(target: string | undefined, flags: RunFlags): Promise<ExitCode> {
  if (flags.all && target !== undefined)
    throw new MemdreamError(`--all dreams every configured namespace. Leave out either --all or ${target}.`);
  if (flags.from && !flags.all) throw new MemdreamError('--from setup is for the daily dream. Add --all.');
  if (flags.from) return (await import('./run-daily.ts')).runDaily();
  if (flags.all) return runAll(flags);

  const { opened, view } = openTarget(target, flags);
  const { replies, warnings } = await readResultFiles(flags.replies ?? []);
  for (const warning of warnings) warn(warning);
  const settings = withOverrides(opened.settings, flags);
  const options = { settings, full: flags.full, dryRun: flags.dryRun, replies, onProgress: progress };

  if (flags.estimate) {
    const result = await estimate(opened, options);
    print(flags.json, result, () => `${estimateText(result)}\n`);
    warnOf(opened.lastReading?.warnings);
    return 0;
  }

  const file =
    flags.saveRequests === undefined ? undefined : new RequestFile(flags.saveRequests, opened.namespace.memory);
  const modelAccess = file?.modelAccess ?? (flags.offline ? { kind: 'offline' } : await modelFor(settings));
  const onEstimate: DreamRequest['onEstimate'] = (result) => inform(estimateText(result));
  const outcome = await dream(opened, { ...options, modelAccess, onEstimate });
  const { unusedReplies } = outcome;
  file?.close();
  if (unusedReplies.length > 0) warn(unusedText(unusedReplies));
  if (file && !outcome.run) {
    const saved = { requests: file.requests, file: file.path };
    print(flags.json, saved, () => savedText(saved));
    return 1;
  }
  const run = runOf(outcome);
  const facts = opened.lastReading?.facts;
  print(flags.json, run, () => runText(run, { ...view, repo: facts && toRepoCheck(facts) }));
  warnOf(run.problems);
  if (run.halt && !run.complete) warnIfUnseen(run.halt.message, flags.json);
  return run.complete ? 0 : 1;
}

function modelFor(settings: Overrides): Promise<ModelAccess> {
  const { env } = process;
  return modelAccessFor(settings, { env, signal: hasModel(settings, env) ? onInterrupt() : undefined });
}
