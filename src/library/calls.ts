import { check as checkNamespace } from '../actions/check.ts';
import { dream as dreamNamespace, runOf } from '../actions/dream.ts';
import { loadConfig } from '../config/config.ts';
import { MemdreamError } from '../errors.ts';
import { modelAccessFor } from '../model/access.ts';
import { Fleet } from '../namespace/fleet.ts';
import { withOverrides } from '../namespace/settings.ts';
import { problemLine } from '../report/terminal.ts';
import type { DreamRun } from '../state/runs.ts';
import type {
  CheckOptions,
  CheckResult,
  DreamOptions,
  DreamResult,
  EnqueueOptions,
  EnqueueResult,
  RepoOptions,
} from './contract.ts';
import { dreamOptions, enqueueOptions, repoOptions, validate } from './options.ts';
import { namespaceIn, open } from './target.ts';

const NO_WORKER = 'No worker is running. The dream stays queued until one starts.';

/** Finds dead references to the repository, broken links and faults of the index. It is free, and asks no model. */
export async function check(target: string, options: CheckOptions & RepoOptions = {}): Promise<CheckResult> {
  validate(target, options, repoOptions);
  const { findings, warnings } = await checkNamespace(open(target, options));
  return {
    findings: findings.map(({ rule, note, line, message }) => ({ rule, note, line, message })),
    ...(warnings && { warnings: warnings.map(problemLine) }),
  };
}

/** One dream, in this process. Claude is called only when ANTHROPIC_API_KEY is set or `via` names a command. */
export async function dream(target: string, options: DreamOptions = {}): Promise<DreamResult> {
  validate(target, options, dreamOptions);
  const { full, dryRun, offline, signal } = options;
  const opened = open(target, options);
  const settings = withOverrides(opened.settings, options);
  const modelAccess = offline
    ? { kind: 'offline' as const }
    : await modelAccessFor(settings, { env: process.env, signal });
  return resultOf(runOf(await dreamNamespace(opened, { settings, modelAccess, full, dryRun })));
}

/** Asks the workers to dream a configured namespace now, ahead of the nightly work. */
export async function enqueue(target: string, options: EnqueueOptions): Promise<EnqueueResult> {
  validate(target, options, enqueueOptions);
  const { config, state, full, wait, redisUrl } = options;
  const fleet = new Fleet(loadConfig(config), state);
  const { name } = namespaceIn(fleet, target);
  const queue = await import('../queue/enqueue.ts');
  const { run, error, halt, stopped, workers } = await queue.enqueue(fleet, name, { full, wait, redisUrl });
  if (run) return { dream: resultOf(run), warnings: [] };
  if (error || wait)
    throw new MemdreamError(error ?? stopped ?? halt?.message ?? 'The dream did not run. Enqueue it again.');
  return { warnings: [...(stopped ? [stopped] : []), ...(workers === 0 ? [NO_WORKER] : [])] };
}

function resultOf({ id, complete, changes, after, spend, halt, problems }: DreamRun): DreamResult {
  return {
    run: id,
    complete,
    changes: changes.map(({ rule, note, message }) => ({ rule, note, message })),
    held: after.held,
    cost: spend.cost,
    warnings: [...(halt && !complete ? [halt.message] : []), ...problems.map(problemLine)],
  };
}
