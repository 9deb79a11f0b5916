import { isPaused } from '../actions/pause.ts';
import { HookDreams } from '../agent/hook-dreams.ts';
import { doubtsOf } from '../agent/hook-start.ts';
import { DEFAULTS } from '../config/config.ts';
import { errorMessage } from '../errors.ts';
import { hasModel, modelAccessFor } from '../model/access.ts';
import { DEFAULT_SETTINGS } from '../namespace/settings.ts';
import { safe } from '../report/terminal.ts';
import { count } from '../text/wording.ts';
import type { HookFlags } from './hook.ts';
import { onInterrupt } from './interrupt.ts';
import { type ExitCode, print } from './output.ts';
import { openTarget, type Target } from './target.ts';

const NO_MODEL =
  "There is no model. Set ANTHROPIC_API_KEY or a config's via, or remove the SessionEnd hook from the settings.";

/** `additionalContext` goes to the agent, and `systemMessage` to the person. */
export async function beforeSession(target: string | undefined, flags: HookFlags): Promise<ExitCode> {
  const opened = openUnlessIdle(target, flags);
  if (!opened) return 0;
  const additionalContext = doubtsOf(opened.store);
  const trouble = await new HookDreams(opened.store).takeTrouble();
  const output = {
    ...(additionalContext && { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }),
    ...(trouble && {
      systemMessage: `memdream did not finish dreaming after an earlier session. ${safe(trouble)} To dream by hand: memdream run ${opened.view.target}`,
    }),
  };
  if (additionalContext || trouble) print(true, output, String);
  return 0;
}

/** In a process of its own. What stops it from opening the namespace stops the next session's start too, which tells. */
export async function afterSession(target: string | undefined, flags: HookFlags): Promise<ExitCode> {
  const opened = openUnlessIdle(target, flags);
  if (!opened) return 0;
  const { store, configured } = opened;
  const dreams = new HookDreams(store);
  if (configured && process.env.REDIS_URL?.trim()) await dreams.ask(flags.every, () => askWorkers(configured));
  else if (hasModel(configured?.namespace.settings ?? {}, process.env))
    await dreams.ask(flags.every, () => run(opened));
  else await dreams.decline(NO_MODEL);
  return 0;
}

/** The hook runs in every project, and many have no memory. */
function openUnlessIdle(target: string | undefined, flags: HookFlags): Target | undefined {
  try {
    const opened = openTarget(target, flags);
    return isPaused(opened.store, opened.configured?.namespace.settings) ? undefined : opened;
  } catch (error) {
    if (errorMessage(error).startsWith('Found no Claude Code memory')) return undefined;
    throw error;
  }
}

async function askWorkers({ fleet, namespace }: Required<Target>['configured']): Promise<string | undefined> {
  const { workers, stopped } = await (await import('../queue/enqueue.ts')).enqueue(fleet, namespace.name);
  return stopped ?? (workers === 0 ? 'It is queued, but no worker is running. Start one: memdream worker.' : undefined);
}

async function run({ namespace, store, configured }: Target): Promise<string | undefined> {
  const [{ attend }, { dream }] = await Promise.all([import('../actions/dream.ts'), import('../dream/dream.ts')]);
  const supply = await modelAccessFor(configured?.namespace.settings ?? {}, {
    env: process.env,
    signal: onInterrupt(),
  });
  // Nobody typed this dream, so even a folder that is in no config gets the daily caps.
  const day = new Date().toLocaleDateString('sv-SE');
  const limits = { day, namespace: DEFAULTS.dayBudget, fleet: DEFAULTS.nightBudget };
  const { halt, run } = await (configured
    ? attend(configured.fleet, configured.namespace, { supply })
    : dream(namespace, store, { settings: DEFAULT_SETTINGS, supply, limits }));
  if (run?.complete) return undefined;
  return halt?.message ?? `It met ${count(run?.problems.length ?? 0, 'problem')}, and work is left.`;
}
