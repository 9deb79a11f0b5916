import { ReplayingModel } from '../model/model.ts';
import type { Reply } from '../model/reply.ts';
import type { Namespace } from '../namespace/namespace.ts';
import type { DreamRun } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { conclude } from './conclude.ts';
import { consult, prepare } from './consult.ts';
import { Consultation, type Progress } from './consultation.ts';
import { type Estimate, estimateFrom } from './estimate.ts';
import { takePin } from './pin.ts';
import { policyFor } from './plan.ts';
import type { Settings } from './settings.ts';
import { noSpend, Replies, type Supply, sourceFor } from './supply.ts';
import { type Survey, survey } from './survey.ts';

export interface DreamOptions {
  settings: Settings;
  supply: Supply;
  /** Read every transcript again from its start. */
  full?: boolean;
  /** Store only replies and spend. */
  dryRun?: boolean;
  /** Replies from files, by request id. */
  replies?: Map<string, Reply>;
  onProgress?: Progress;
  /** Called before anything is spent. */
  onEstimate?: (estimate: Estimate) => void;
}

export interface Outcome {
  /** Absent while the dream waits for replies: it has changed nothing then. */
  run?: DreamRun;
  /** Ids of given replies that no request asked for. */
  unusedReplies: string[];
}

/** One dream: pin the inputs, ask the model what it takes, then apply what passes the checks in one commit. */
export function dream(namespace: Namespace, store: Store, options: DreamOptions): Promise<Outcome> {
  const { settings, supply, dryRun = false, onProgress } = options;
  return store.exclusively(async () => {
    const known = await look(namespace, store, options);
    const replies = new Replies(store.replies, options.replies);
    if (supply.kind === 'live' && options.onEstimate)
      options.onEstimate(await estimateFrom(known, settings, { get: (id) => replies.peek(id) }));

    const spend = noSpend();
    const source = sourceFor(supply, store, settings, spend);
    const model = new ReplayingModel(settings, replies, source);
    const consultation = new Consultation(known, policyFor(settings.apply, known.state.refused), model, onProgress);
    const offline = supply.kind === 'offline';
    prepare(consultation);
    if (!offline) await consult(consultation, known.pin.full);
    if (source.deferred) return { unusedReplies: replies.unused };

    onProgress?.('Writing');
    const { halt } = source;
    // A halted dream keeps its failed replies for the next one, so each failure counts when it is let go.
    const retrying = !offline && !halt;
    for (const suspect of retrying ? consultation.unjudged : []) suspect.failures++;
    const run = await conclude(store, known, consultation, {
      dryRun,
      offline,
      halt,
      spend: { ...spend, replayed: model.tally.replayed },
    });
    if (retrying && !dryRun) store.replies.prune();
    return { run, unusedReplies: replies.unused };
  });
}

/** What a dream would cost. It calls nothing and stores nothing. */
export async function estimate(
  namespace: Namespace,
  store: Store,
  options: Omit<DreamOptions, 'supply'>,
): Promise<Estimate> {
  await store.recover();
  const replies = new Replies(store.replies, options.replies);
  return estimateFrom(await look(namespace, store, options), options.settings, { get: (id) => replies.peek(id) });
}

async function look(
  namespace: Namespace,
  store: Store,
  { full = false, onProgress }: Omit<DreamOptions, 'supply'>,
): Promise<Survey> {
  onProgress?.('Reading notes and transcripts');
  return survey(await takePin(namespace, full), store.state(), namespace.memory);
}
