import { HookDreams } from '../agent/hook-dreams.ts';
import { doubtsOf } from '../agent/hook-start.ts';
import { errorMessage } from '../errors.ts';
import { hasModel, modelAccessFor } from '../model/access.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { safe } from '../report/terminal.ts';
import { count } from '../text/wording.ts';
import type { Target } from './folder-target.ts';
import type { HookFlags } from './hook.ts';
import { onInterrupt } from './interrupt.ts';
import { type ExitCode, print } from './output.ts';
import { openTarget } from './target.ts';

const NO_MODEL =
  "There is no model. Set ANTHROPIC_API_KEY or a config's via, or remove the SessionEnd hook from the settings.";

/** `additionalContext` goes to the agent, and `systemMessage` to the person. */
export async function beforeSession(target: string | undefined, flags: HookFlags): Promise<ExitCode> {
  const { opened, view } = openIfActive(target, flags) ?? {};
  if (!opened || !view) return 0;
  const additionalContext = doubtsOf(opened);
  const trouble = await new HookDreams(opened.store).takeTrouble();
  const output = {
    ...(additionalContext && { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }),
    ...(trouble && {
      systemMessage: `memdream did not finish dreaming after an earlier session. ${safe(trouble)} To dream by hand: memdream run ${view.target}`,
    }),
  };
  if (additionalContext || trouble) print(true, output, String);
  return 0;
}

/** Runs in a detached process. If the namespace cannot be opened, the next session's start reports the same error. */
export async function afterSession(target: string | undefined, flags: HookFlags): Promise<ExitCode> {
  const opened = openIfActive(target, flags)?.opened;
  if (!opened) return 0;
  const { namespace, store, settings, fleet } = opened;
  const dreams = new HookDreams(store);
  if (fleet && process.env.REDIS_URL?.trim()) await dreams.ask(flags.every, () => askWorkers(fleet, namespace.name));
  else if (hasModel(settings, process.env)) await dreams.ask(flags.every, () => run(opened));
  else await dreams.recordTrouble(NO_MODEL);
  return 0;
}

/** Returns undefined if the memory is paused or missing. The hook runs in every project, and many have no memory. */
function openIfActive(target: string | undefined, flags: HookFlags): Target | undefined {
  try {
    const found = openTarget(target, flags);
    return found.opened.isPaused() ? undefined : found;
  } catch (error) {
    if (errorMessage(error).startsWith('Found no Claude Code memory')) return undefined;
    throw error;
  }
}

async function askWorkers(fleet: Fleet, name: string): Promise<string | undefined> {
  const { workers, stopped } = await (await import('../queue/enqueue.ts')).enqueue(fleet, name);
  return stopped ?? (workers === 0 ? 'It is queued, but no worker is running. Start one: memdream worker.' : undefined);
}

async function run(opened: OpenNamespace): Promise<string | undefined> {
  const { dream } = await import('../actions/dream.ts');
  const modelAccess = await modelAccessFor(opened.settings, { env: process.env, signal: onInterrupt() });
  const { halt, run } = await dream(opened, { modelAccess, unattended: true });
  if (run?.complete) return undefined;
  return halt?.message ?? `It met ${count(run?.problems.length ?? 0, 'problem')}, and work is left.`;
}
