import { withoutText } from '../errors.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { FleetFiles } from '../store/fleet-files.ts';
import { askedAt, type Ending, Inbox } from '../store/inbox.ts';
import { count } from '../text/wording.ts';

/** Where the dream that was last requested for a namespace stands. It holds no text of a note or transcript. */
export interface DreamProgress {
  /**
   * - `queued`: no worker has begun it.
   * - `waiting`: a worker has put it off, as for a batch or a retry.
   * - `unknown`: it is still open, but Redis does not answer.
   */
  state: 'queued' | 'running' | 'waiting' | 'unknown' | 'finished';
  /** False if the dream failed or stopped early, or cannot go on until a person acts. */
  ok: boolean;
  /** Whole sentences, with the next step if there is one. */
  message: string;
  /** When it was requested or, once finished, when it ended. */
  time: string;
  /** How many workers run. Only an open request has this, and only if Redis answers. */
  workers?: number;
  /** Why the fleet is stopped. */
  stopped?: string;
  /** The run that a finished dream stored. A dream that found nothing new stores none. */
  run?: number;
}

type Standing = Omit<DreamProgress, 'time'>;
type InRedis = { workers: number; isActive: boolean } | { error: string };

/** A page waits for this answer, so Redis gets less time than a command gives it. */
const ANSWER_MS = 1000;

/** Returns undefined if no request is open and none ended in the last day. Only an open one makes it ask Redis. */
export async function dreamProgress(
  { fleet, namespace, store }: OpenNamespace,
  redisUrl: string | undefined = process.env.REDIS_URL,
): Promise<DreamProgress | undefined> {
  if (!fleet) return undefined;
  const files = new FleetFiles(fleet);
  const inbox = new Inbox(store.dir);
  const inRedis = inbox.tickets().length > 0 ? await askRedis(files, namespace.name, redisUrl) : undefined;
  // The dream may have ended while Redis was asked, so the tickets are read again.
  const [oldest] = inbox.tickets();
  const latest = inbox.latest();
  if (!oldest || !inRedis) return latest?.ending && { ...finished(latest.ending), time: latest.time };
  const putOff = latest?.ticket === oldest ? latest.putOff : undefined;
  return { ...open(inRedis, files.stopped()?.message, putOff), time: new Date(askedAt(oldest)).toISOString() };
}

async function askRedis(files: FleetFiles, name: string, url: string | undefined): Promise<InRedis> {
  // BullMQ is slow to load, and most pages have no open request.
  const [{ Queues }, { withRedis }] = await Promise.all([import('./queues.ts'), import('./redis.ts')]);
  try {
    return await withRedis(
      url,
      async (redis) => {
        const queues = new Queues(redis, files.identity()?.id ?? 'unstarted');
        return { workers: await queues.dream.getWorkersCount(), isActive: await queues.isRunningOnDemand(name) };
      },
      ANSWER_MS,
    );
  } catch (error) {
    return { error: withoutText(error) };
  }
}

function open(inRedis: InRedis, stopped: string | undefined, putOff: string | undefined): Standing {
  const workers = 'workers' in inRedis ? inRedis.workers : undefined;
  if (stopped) {
    const message = `A dream is queued, but the fleet is stopped. ${stopped} Restart the workers to resume.`;
    return { state: 'queued', ok: false, message, workers, stopped };
  }
  if ('error' in inRedis)
    return {
      state: 'unknown',
      ok: false,
      message: `A dream was requested, but the queue is unknown. ${inRedis.error}`,
    };
  // Redis goes on calling the job of a killed worker active.
  if (workers === 0) {
    const message = 'A dream is queued, but no worker is running. Start one: memdream worker';
    return { state: 'queued', ok: false, message, workers };
  }
  if (inRedis.isActive) return { state: 'running', ok: true, message: 'A dream is running.', workers };
  if (putOff) return { state: 'waiting', ok: true, message: `A dream is under way. ${putOff}.`, workers };
  return { state: 'queued', ok: true, message: 'A dream is queued, and starts when a worker is free.', workers };
}

function finished({ run, changes, held, problems, halt, error }: Ending): Standing {
  if (error) return { state: 'finished', ok: false, message: `The dream failed. ${error}` };
  const sentences = [halt ? `The dream stopped early. ${halt}` : 'The dream finished.'];
  if (changes + held > 0) sentences.push(`It made ${count(changes, 'change')} and held ${held} for review.`);
  else if (!halt) sentences.push(run === undefined ? 'It found nothing new.' : 'It found nothing to change.');
  if (problems > 0) sentences.push(`It could not use ${count(problems, 'input')}.`);
  return { state: 'finished', ok: !halt && problems === 0, message: sentences.join(' '), run };
}
