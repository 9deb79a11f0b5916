import pLimit from 'p-limit';
import { dream, runOf } from '../actions/dream.ts';
import type { ConfiguredNamespace } from '../config/config.ts';
import type { Listing } from '../config/namespaces.ts';
import type { Progress } from '../dream/context.ts';
import { PAUSED, whyWithdrawn } from '../dream/withdrawal.ts';
import { withoutText } from '../errors.ts';
import { hasModel, modelAccessFor } from '../model/access.ts';
import { type Halt, RefusedError } from '../model/transport.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { DreamRun } from '../state/runs.ts';
import { type Due, dueNamespaces } from './due.ts';

export interface NightOptions {
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  full?: boolean;
  dryRun?: boolean;
  offline?: boolean;
  onProgress?: Progress;
}

export interface Night {
  night: string;
  dryRun: boolean;
  /** True if no namespace needs attention. */
  complete: boolean;
  dreamed: { name: string; run: DreamRun }[];
  failed: Due['failed'];
  /** The number of namespaces that were not due, and how many of those are paused. */
  passedOver: number;
  paused: number;
  /** The namespaces that have transcripts to read, but no model to read them. */
  withoutModel: string[];
  /** Those, and the ones that have only their notes to ask a model about. */
  unasked: string[];
  /** What stopped the night, each cause once. */
  stopped: Halt[];
  notReached: string[];
}

const CONCURRENCY = 3;
const STOPS_OTHERS: Halt['kind'][] = ['refused', 'busy', 'interrupted'];

/** Dreams every due namespace in this process, with live requests. */
export async function dreamAll(fleet: Fleet, listing: Listing, options: NightOptions): Promise<Night> {
  const { env, signal, full, dryRun = false, offline, onProgress } = options;
  const canAsk = ({ settings }: ConfiguredNamespace): boolean => !offline && hasModel(settings, env);
  const { due, failed, passedOver, paused, refusal, ...plan } = await toDream(fleet, listing, canAsk, full);
  const [withoutModel, unasked] = offline ? [[], []] : [plan.withoutModel, plan.unasked];
  const night = fleet.day();
  const dreamed: Night['dreamed'] = [];
  const notReached: string[] = [];
  /** Halts by `via` command (undefined for the API key), so a broken command stops only the namespaces that use it. */
  const stops = new Map<string | undefined, Halt>(refusal && [[undefined, refusal]]);

  await pLimit(CONCURRENCY).map(due, async (namespace, i) => {
    const { name, settings } = namespace;
    if (signal?.aborted || stops.has(settings.via) || (namespace.memoryStore && stops.has(undefined))) {
      notReached.push(name);
      return;
    }
    onProgress?.(`Dreaming ${name} (${i + 1} of ${due.length})`);
    try {
      const modelAccess = offline ? { kind: 'offline' as const } : await modelAccessFor(settings, { env, signal });
      const outcome = await dream(fleet.open(namespace), { modelAccess, night, full, dryRun });
      const { halt } = outcome;
      if (halt && STOPS_OTHERS.includes(halt.kind)) stops.set(settings.via, halt);
      if (outcome.run?.halt?.kind === 'no-model') unasked.push(name);
      if (halt?.kind === 'no-model' && !outcome.run?.complete) withoutModel.push(name);
      dreamed.push({ name, run: runOf(outcome) });
    } catch (error) {
      if (error instanceof RefusedError) stops.set(undefined, error.halt);
      failed.push({ name, error: withoutText(error) });
    }
  });

  const stopped = [...new Map(Array.from(stops.values(), (halt) => [halt.message, halt])).values()];
  const complete =
    failed.length + withoutModel.length + notReached.length === 0 && dreamed.every(({ run }) => run.complete);
  return { night, dryRun, complete, dreamed, failed, passedOver, paused, withoutModel, unasked, stopped, notReached };
}

/**
 * Lists the namespaces that a sweep would enqueue, then those that it would postpone after a failure or a cap. A person
 * who runs the command again may have fixed the cause, and otherwise needs to see the error again.
 */
export async function toDream(
  fleet: Fleet,
  { namespaces, failed: unlisted }: Listing,
  canAsk: (namespace: ConfiguredNamespace) => boolean,
  full = false,
): Promise<Due & Pick<Night, 'withoutModel' | 'unasked' | 'passedOver' | 'paused'>> {
  const { due, failed, refusal } = await dueNamespaces(fleet, namespaces, canAsk);
  const settled = new Set([...due, ...failed].map(({ name }) => name));
  const [withoutModel, unasked]: [string[], string[]] = [[], []];
  let paused = 0;
  for (const namespace of namespaces.filter(({ name }) => !settled.has(name))) {
    const opened = fleet.open(namespace);
    const withdrawn = whyWithdrawn(opened);
    if (withdrawn === PAUSED) paused++;
    if (withdrawn) continue;
    const last = opened.store.lastAttempt();
    const lacksModel = last?.halt?.kind === 'no-model';
    if (full || (last && last.result !== 'done' && !lacksModel)) due.push(namespace);
    else if (lacksModel && !canAsk(namespace)) {
      unasked.push(namespace.name);
      if (!last.isAllRead) withoutModel.push(namespace.name);
    }
  }
  const passedOver = namespaces.length - due.length - failed.length;
  return { due, failed: [...unlisted, ...failed], withoutModel, unasked, passedOver, paused, refusal };
}
