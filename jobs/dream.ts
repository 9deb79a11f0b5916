import { join } from 'node:path';
import type { Job } from 'bullmq';
import { dream, noteFailure } from '../src/actions/dream.ts';
import type { ConfiguredNamespace } from '../src/config/config.ts';
import { namespaceNamed } from '../src/config/namespaces.ts';
import type { Outcome } from '../src/dream/dream.ts';
import { MemdreamError, withoutText } from '../src/errors.ts';
import { modelAccessFor } from '../src/model/access.ts';
import { RefusedError } from '../src/model/transport.ts';
import type { Fleet } from '../src/namespace/fleet.ts';
import { type Delay, delayAfter, delayJob, whileStopped } from '../src/queue/delays.ts';
import type { JobContext, JobType } from '../src/queue/job-type.ts';
import type { DreamData } from '../src/queue/queues.ts';
import { haltForFleet, stopFleet } from '../src/queue/shared-model.ts';
import { Inbox, wantsFull } from '../src/store/inbox.ts';
import { LockedError } from '../src/store/lock.ts';
import { DAY_MS } from '../src/text/durations.ts';

const MAX_CRASHES = 5;
const MAX_LOGGED_ERRORS = 5;

/** Dreams one namespace, as `run` does. When the job must wait, it frees its slot and starts over later. */
export const dreamJob: JobType = {
  name: 'dream',
  slots: (fleet) => fleet.config.worker.concurrency,

  async run(job: Job<DreamData>, context) {
    const { night, state = '' } = job.data;
    const delay = await (night ? nightly(job, night, context) : onDemand(job, state, context)).catch((error) => {
      context.metrics.countFailure();
      throw error;
    });
    if (delay) await delayJob(job, delay, context);
  },
};

async function nightly(job: Job<DreamData>, began: string, context: JobContext): Promise<Delay | undefined> {
  const { fleet, files, waits } = context;
  const namespace = namespaceNamed(fleet.config, job.data.namespace);
  if (new Inbox(fleet.store(namespace).dir).tickets().length > 0)
    return { why: 'Waiting behind a dream on demand', ms: waits.locked };

  // A job that outlasts its night spends from the next one's budget, not from both.
  const latest = files.lastSweep.read()?.night ?? began;
  const night = latest > began ? latest : began;
  if (!isBlockedByReservations(fleet, namespace, night))
    return (await dreamOnce(job, namespace, context, { night })).delay;
  return Date.now() - job.timestamp < DAY_MS ? { why: 'Waiting for room under a cap', ms: waits.holds } : undefined;
}

async function onDemand(job: Job<DreamData>, state: string, context: JobContext): Promise<Delay | undefined> {
  const { fleet } = context;
  const inbox = new Inbox(join(fleet.stateRoot, state));
  // Only these tickets are closed below. One that arrives later is handled by the follow-up job.
  const tickets = inbox.tickets();
  if (tickets.length === 0) return undefined;
  const onProgress = (doing: string): void => inbox.report(tickets, { doing });
  try {
    const namespace = namespaceNamed(fleet.config, job.data.namespace);
    const { outcome, delay } = await dreamOnce(job, namespace, context, { full: tickets.some(wantsFull), onProgress });
    if (delay) inbox.putOff(tickets, delay.why);
    else inbox.close(tickets, { run: outcome?.run, halt: outcome?.halt }, outcome?.withdrawn);
    return delay;
  } catch (error) {
    inbox.close(tickets, { error: withoutText(error) });
    throw error;
  }
}

async function dreamOnce(
  job: Job<DreamData>,
  namespace: ConfiguredNamespace,
  context: JobContext,
  options: { night?: string; full?: boolean; onProgress?: (doing: string) => void },
): Promise<{ outcome?: Outcome; delay?: Delay }> {
  const { fleet, files, log, env, signal, waits } = context;
  if (files.stopped()) return { delay: whileStopped(waits) };
  if (job.stalledCounter >= MAX_CRASHES) giveUp(fleet, namespace, options.night ?? fleet.day());
  const batchErrors = new Set<string>();
  const onBatchError = (message: string): unknown => batchErrors.add(message);
  try {
    const batch = fleet.config.batches && options.night !== undefined;
    const modelAccess = await modelAccessFor(namespace.settings, { env, signal, batch, onBatchError });
    const opened = fleet.open(namespace);
    opened.onSummaryError = (error) => log.warn(`Its summary is out of date. ${withoutText(error)}`);
    const outcome = await dream(opened, { ...options, modelAccess, lockWaitMs: 0 });
    context.metrics.countDream(outcome);
    const { run } = outcome;
    const halt = haltForFleet(outcome.halt, fleet.config, namespace.settings.via);
    if (halt?.kind === 'refused') stopFleet(halt, context);
    else for (const message of [...batchErrors].slice(0, MAX_LOGGED_ERRORS)) log.warn(message);
    const delay = delayAfter({ ...outcome, halt }, job.data, waits);
    if (!delay) {
      const counts = run && { run: run.id, changes: run.changes.length, held: run.held.length, cost: run.spend.cost };
      const isClean = !halt && run?.problems.length === 0;
      log[isClean ? 'info' : 'warn']({ ...counts, problems: run?.problems.length, halt }, 'Dreamed');
    }
    return { outcome, delay };
  } catch (error) {
    if (error instanceof LockedError) return { delay: { why: 'Waiting for another dream to end', ms: waits.locked } };
    if (!(error instanceof RefusedError)) throw error;
    stopFleet(error.halt, context);
    return { delay: whileStopped(waits) };
  }
}

/** Whether reservations still block the request at which the last dream stopped. This avoids rereading transcripts. */
function isBlockedByReservations(fleet: Fleet, namespace: ConfiguredNamespace, night: string): boolean {
  const store = fleet.store(namespace);
  const last = store.lastAttempt();
  const needs = last?.day === night ? last.halt?.needs : undefined;
  if (needs === undefined) return false;
  const caps = [
    { ...fleet.allowance.balance(night), limit: fleet.config.nightBudget },
    { ...store.ownAllowance.balance(night), limit: namespace.settings.dayBudget },
  ];
  // If spending alone exceeds a cap, waiting cannot help, so let the dream run and record that it met the cap.
  const isSpent = caps.some(({ spent, limit }) => spent + needs > limit);
  return !isSpent && caps.some(({ spent, held, limit }) => spent + held + needs > limit);
}

/** Fails the job, so that a namespace that crashes its worker does not do so all night. */
function giveUp(fleet: Fleet, namespace: ConfiguredNamespace, day: string): never {
  const error = new MemdreamError(
    `Its worker died or froze ${MAX_CRASHES} times while dreaming it. Check the worker's memory limit, or run this namespace by hand.`,
  );
  noteFailure(fleet.store(namespace), day, error);
  throw error;
}
