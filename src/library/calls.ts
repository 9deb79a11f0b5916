import { check as checkStore } from '../actions/check.ts';
import { attend } from '../actions/dream.ts';
import { loadConfig } from '../config/config.ts';
import { dream as dreamFolder } from '../dream/dream.ts';
import { MemdreamError } from '../errors.ts';
import { withOverrides } from '../fleet/overrides.ts';
import { runOf } from '../fleet/run-of.ts';
import { modelAccessFor } from '../model/access.ts';
import { Fleet } from '../namespace/fleet.ts';
import { DEFAULT_SETTINGS } from '../namespace/settings.ts';
import { problemLine } from '../report/change-text.ts';
import type { DreamRun } from '../state/runs.ts';
import { Store } from '../store/store.ts';
import type {
  CheckOptions,
  CheckResult,
  DreamOptions,
  DreamResult,
  EnqueueOptions,
  EnqueueResult,
} from './contract.ts';
import { checkOptions, dreamOptions, enqueueOptions, validate } from './options.ts';
import { folder, namespaceIn, open } from './target.ts';

const NO_WORKER = 'No worker is running. The dream stays queued until one starts.';

/** Finds broken links and faults of the index. It is free, and asks no model. */
export async function check(target: string, options: CheckOptions = {}): Promise<CheckResult> {
  validate(target, options, checkOptions);
  const { namespace, store } = open(target, options);
  return { findings: (await checkStore(store, namespace.rules, namespace.layout)).findings };
}

/** One dream, in this process. Claude is called only when ANTHROPIC_API_KEY is set or `via` names a command. */
export async function dream(target: string, options: DreamOptions = {}): Promise<DreamResult> {
  validate(target, options, dreamOptions);
  const { config, state, full, dryRun, offline, signal } = options;
  const fleet = config ? new Fleet(loadConfig(config), state) : undefined;
  const own = fleet && namespaceIn(fleet, target);
  const found = folder(own?.memory ?? target, options.transcripts);
  const settings = withOverrides(own?.settings ?? DEFAULT_SETTINGS, options);
  const supply = offline ? { kind: 'offline' as const } : await modelAccessFor(settings, { env: process.env, signal });
  const dreaming = { settings, supply, full, dryRun };
  const outcome = own
    ? attend(fleet, options.transcripts ? { ...own, transcripts: found.transcripts } : own, dreaming)
    : dreamFolder(found, new Store(found.memory, state), dreaming);
  return resultOf(runOf(await outcome));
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
