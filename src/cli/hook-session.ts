// The hook's slow work, which opens the namespace.
import { HookDreams, whyUnfinished } from '../agent/hook-dreams.ts';
import type { HookPlace } from '../agent/hook-place.ts';
import { isModelChosen } from '../config/config.ts';
import { configPath } from '../config/locate.ts';
import { errorMessage } from '../errors.ts';
import { hasModel, modelAccessFor } from '../model/access.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { isWithin } from '../namespace/paths.ts';
import { type Bulletin, bulletinFile, currentBulletin } from '../store/bulletin.ts';
import { ifReadable } from '../store/neighbours.ts';
import { holdsHistory } from '../store/state-place.ts';
import type { HookCall } from './hook-call.ts';
import { onInterrupt } from './interrupt.ts';
import { openTarget } from './target.ts';

const NO_MODEL =
  "There is no model. Set ANTHROPIC_API_KEY or a config's via, or remove the SessionEnd hook from the settings.";
const NO_KEY =
  "Your config has apiKeyFromEnv, but Claude Code's environment has no ANTHROPIC_API_KEY. Set it there, or choose another model with memdream setup.";
const NOTHING: Bulletin = { basis: '', readAt: 0, isPaused: false, warnings: [], dreams: [], waiting: [] };

/** With no current bulletin, one is computed from the stored state. The session is waiting, so git is left for later. */
export async function openBulletin(
  call: HookCall,
  file: string | undefined,
): Promise<(HookPlace & { bulletin: Bulletin }) | undefined> {
  const opened = open(call);
  if (!opened || (file !== undefined && !isWithin(file, opened.store.memory))) return undefined;
  const { memory, place, dir } = opened.store;
  if (isPaused(opened, call)) return { memory, place, bulletin: { ...NOTHING, isPaused: true } };
  const compute = async (): Promise<Bulletin> =>
    (await import('../actions/bulletin.ts')).bulletinOf(opened, { readsRepo: false });
  return { memory, place, bulletin: currentBulletin(place) ?? (holdsHistory(dir) ? await compute() : NOTHING) };
}

/** Nobody sees this process fail. It drops the bulletin then, so that the next start meets the fault and reports it. */
export async function runDetached(job: 'dream' | 'refresh', call: HookCall): Promise<void> {
  try {
    call.claims.dropOld();
    const opened = open(call);
    if (!opened) return;
    if (job === 'refresh') await (await import('../actions/bulletin.ts')).refreshBulletin(opened);
    else if (!isPaused(opened, call)) await afterSession(opened, call);
  } catch (error) {
    const guess = call.guessPlace();
    if (typeof guess === 'object') bulletinFile(guess.place).clear();
    throw error;
  }
}

async function afterSession(opened: OpenNamespace, { flags }: HookCall): Promise<void> {
  const { namespace, store, settings, fleet } = opened;
  const isOwnConfig = configPath(flags.config, process.cwd(), process.env).isChosen;
  if (flags.from && !(fleet && isOwnConfig && isModelChosen(fleet.config, settings))) return;
  store.create();
  const dreams = new HookDreams(store);
  if (fleet && process.env.REDIS_URL?.trim()) await dreams.ask(flags.every, () => askWorkers(fleet, namespace.name));
  else if (hasModel(settings, process.env)) await dreams.ask(flags.every, () => run(opened));
  else await dreams.recordTrouble(flags.from ? NO_KEY : NO_MODEL);
}

/** Returns undefined if there is no memory. The hook runs in every project, and many have none. */
function open({ target, flags }: HookCall): OpenNamespace | undefined {
  try {
    return openTarget(target, flags).opened;
  } catch (error) {
    if (errorMessage(error).startsWith('Found no Claude Code memory')) return undefined;
    throw error;
  }
}

/** `memdream pause`, typed in a project with a config, is stored wherever that config keeps its state. */
function isPaused(opened: OpenNamespace, { target, flags, passesOverProject }: HookCall): boolean {
  const asTyped = (): boolean => openTarget(target, { ...flags, config: undefined }).opened.isPaused();
  return opened.isPaused() || (passesOverProject && ifReadable(asTyped) === true);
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
  return whyUnfinished(halt, run?.problems.length ?? 0);
}
