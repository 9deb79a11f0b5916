import { logExists } from '../evidence/transcripts/bytes.ts';
import type { LogFile } from '../evidence/transcripts/transcript.ts';
import type { ModelAccess } from '../model/access.ts';
import { BatchError, BatchGatherer } from '../model/batch.ts';
import { ReplayingModel } from '../model/model.ts';
import type { Reply } from '../model/reply.ts';
import { NoSource } from '../model/source.ts';
import type { Halt } from '../model/transport.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { Settings } from '../namespace/settings.ts';
import { secureWithheld } from '../namespace/withheld.ts';
import { offerCode } from '../passes/code/due.ts';
import { codePass } from '../passes/code/pass.ts';
import { entriesPass } from '../passes/entries/pass.ts';
import { screenPass } from '../passes/screen/pass.ts';
import type { DreamRun } from '../state/runs.ts';
import { WithdrawnError } from '../store/consent.ts';
import { BatchAccount } from './batch-account.ts';
import type { Limits } from './caps.ts';
import { commitDream } from './commit.ts';
import { DreamContext, type Progress } from './context.ts';
import { type Estimate, estimateFrom } from './estimate.ts';
import { readInputs } from './inputs.ts';
import { noSpend, Replies, sourceFor } from './replies.ts';
import { type Snapshot, StoredSnapshot, takeSnapshot } from './snapshot.ts';
import { OVERTAKEN, PAUSED, whyWithdrawn, withdrawnRun } from './withdrawal.ts';

export interface DreamOptions {
  settings: Settings;
  modelAccess: ModelAccess;
  /** Read every transcript again from its start. */
  full?: boolean;
  /** Store only replies and spend. */
  dryRun?: boolean;
  /** Replies from files, by request id. */
  replies?: Map<string, Reply>;
  limits?: Limits;
  /** The date of the sweep that the dream belongs to. */
  night?: string;
  /** How long to wait for another dream of this namespace to end. */
  lockWaitMs?: number;

  onProgress?: Progress;
  /** Called before anything is spent. */
  onEstimate?: (estimate: Estimate) => void;
}

export interface Outcome {
  /** Undefined while the dream waits for replies, in which case it has changed nothing. */
  run?: DreamRun;
  /** The reason why the dream stopped sending requests, if it did. */
  halt?: Halt;
  /** Another dream could do more with the same input. */
  workLeft: boolean;
  /** True if the dream sent at least one request. */
  served: boolean;
  /** True if a pause, an erasure or a forget cancelled the dream. `run` then only reports that. */
  withdrawn?: boolean;
  /** The transcripts as they were in the dream's snapshot. */
  transcripts?: LogFile[];
  /** Ids of given replies that no request asked for. */
  unusedReplies: string[];
}

const WAITING: Outcome = { workLeft: true, served: false, unusedReplies: [] };

/** Runs one dream: snapshots the inputs, asks the model, and applies what passes the checks in one commit. */
export async function runDream(opened: OpenNamespace, options: DreamOptions): Promise<Outcome> {
  const { store } = opened;
  const { modelAccess, dryRun, lockWaitMs } = options;
  const consent = store.consent.version();
  const withdrawn = (why: string, complete = true): Outcome => ({
    ...WAITING,
    run: withdrawnRun(opened, why, complete),
    workLeft: false,
    withdrawn: true,
  });
  const why = whyWithdrawn(opened);
  if (why && !store.pending.read()) return withdrawn(why);

  const work = async (): Promise<Outcome> => {
    const account =
      'batches' in modelAccess && modelAccess.batches && !dryRun
        ? new BatchAccount(store, modelAccess.batches)
        : undefined;
    const isPaused = opened.isPaused();
    try {
      await (modelAccess.kind === 'batch' && !isPaused ? account?.collect() : account?.abandon());
      if (isPaused) return withdrawn(PAUSED);
      return account?.isWaiting ? WAITING : await advance(opened, options, account);
    } catch (error) {
      if (error instanceof BatchError) return { ...WAITING, halt: error.halt };
      throw error;
    }
  };
  try {
    store.create();
    return await store.withRunLock(work, { waitMs: lockWaitMs, dryRun });
  } catch (error) {
    // A pause, erasure or forget takes the lock away, so it is the real cause of whichever write failed.
    if (error instanceof WithdrawnError || store.consent.version() !== consent) return withdrawn(OVERTAKEN, false);
    throw error;
  }
}

/** A snapshot names its logs by path, so it cannot be resumed if some are gone and others have appeared. */
function haveLogsMoved({ transcripts }: Snapshot, opened: OpenNamespace): boolean {
  const pinned = new Set(transcripts.map(({ path }) => path));
  return ![...pinned].every(logExists) && opened.listTranscripts().files.some(({ path }) => !pinned.has(path));
}

/** Runs the dream as far as the available replies allow: to the commit, or to sending the next batch. */
async function advance(
  opened: OpenNamespace,
  options: DreamOptions,
  account: BatchAccount | undefined,
): Promise<Outcome> {
  const { namespace, store } = opened;
  const { settings, modelAccess, limits, night, dryRun = false, onProgress } = options;
  onProgress?.('Reading notes and transcripts');
  const state = store.state();
  const storedSnapshot = new StoredSnapshot(store, state.lastRun);
  if (!dryRun) await secureWithheld(opened);
  const waiting = modelAccess.kind === 'batch' ? storedSnapshot.resumable(namespace, options.full) : undefined;
  const snapshot: Snapshot =
    waiting && !haveLogsMoved(waiting, opened)
      ? waiting
      : await takeSnapshot(opened, options.full || (account !== undefined && storedSnapshot.wasFull));
  const inputs = await readInputs(snapshot, state, namespace.memory, store.runs());
  const replies = new Replies(store.replies, options.replies);
  if (modelAccess.kind === 'live' && options.onEstimate)
    options.onEstimate(await estimateFrom(inputs, settings, { get: (id) => replies.peek(id) }));

  const spend = { ...(account?.pending.spend ?? noSpend()) };
  const paidEarlier = spend.requests;
  const givesUp = modelAccess.kind === 'batch' ? account?.reasonToGiveUp : undefined;
  const source = givesUp ? new NoSource(givesUp) : sourceFor(modelAccess, store, settings, spend, limits);
  const model = new ReplayingModel(settings, replies, source);
  const context = new DreamContext(inputs, settings.apply, model, onProgress);
  const offline = modelAccess.kind === 'offline';
  if (!offline) await context.runPasses();
  if (source instanceof BatchGatherer && source.deferred) {
    store.assertOwner();
    storedSnapshot.keep(snapshot);
    await account?.send(source, settings, limits?.day);
  }
  if (source.deferred) return { ...WAITING, served: true, unusedReplies: replies.unused };

  onProgress?.('Writing');
  const { halt } = source;
  if (context.repo?.isNamed === false && !offline && modelAccess.kind !== 'none') offerCode(context, context.repo);
  // A halted dream keeps its failed replies for the next one, so a failure is counted only when it is pruned.
  const retrying = !offline && !halt;
  for (const suspect of retrying ? context.unanswered : []) suspect.failures++;
  spend.replayed = Math.max(0, model.tally.replayed - paidEarlier);
  const run = await commitDream(store, inputs, context, { dryRun, offline, night, halt, spend, settings });
  if (account) {
    storedSnapshot.clear();
    account.finish();
  }
  if (retrying && !dryRun) store.replies.prune();
  const workLeft =
    halt !== undefined ||
    run.after.queued > 0 ||
    ![screenPass, codePass, entriesPass].every((pass) => context.isDone(pass));
  const { transcripts } = snapshot;
  return { run, halt, workLeft, served: spend.requests > 0, transcripts, unusedReplies: replies.unused };
}
