import { z } from 'zod';
import { HookDreams, whyUnfinished } from '../agent/hook-dreams.ts';
import { type Config, isModelChosen, loadConfig } from '../config/config.ts';
import { dreamAll, type Night } from '../fleet/dream-all.ts';
import { listFleet } from '../fleet/listing.ts';
import { tickAfter } from '../fleet/ticks.ts';
import { Fleet } from '../namespace/fleet.ts';
import { LockedError, withLock } from '../store/lock.ts';
import { RecordFile } from '../store/record-file.ts';
import type { Places } from './places.ts';

const schema = z.object({
  startedAt: z.number(),
  /** How often the dream of that day has been started. */
  tries: z.number(),
  /** False while it runs, and after a failure that may pass, such as a network that was not up yet after sleep. */
  isSettled: z.boolean(),
  /** The first failure. It holds no text of a note or transcript, and no name of a memory. */
  trouble: z.string().optional(),
});
export type LastDaily = z.infer<typeof schema>;

export interface Trouble {
  name: string;
  error: string;
}

const MAX_TRIES = 3;
const MAY_PASS = ['unavailable', 'busy', 'interrupted'];
const NO_KEY =
  'The daily dream has no ANTHROPIC_API_KEY in its environment, so it made only the free repairs. Choose your Claude Code login with memdream setup, or give the timer the key as docs/setup.md describes.';

export function lastDailyFile({ lastDaily }: Places): RecordFile<LastDaily> {
  return new RecordFile(lastDaily, schema);
}

/** The full hour at which the timer will next find a dream due. */
export function nextDaily(config: Config, last: LastDaily | undefined, now: Date): Date {
  const next = new Date(Math.max(now.getTime(), dueFrom(config, last) - 1));
  next.setMinutes(60, 0, 0);
  return next;
}

/** What the timer runs every hour. It dreams once for each time in the config's schedule, however late. */
export async function dreamDaily(places: Places, signal: AbortSignal, now: Date = new Date()): Promise<Trouble[]> {
  const fleet = new Fleet(loadConfig(places.config));
  const file = lastDailyFile(places);
  const dreamIfDue = async (): Promise<Trouble[]> => {
    const [last, startedAt] = [file.read(), now.getTime()];
    // A start in the future means that the clock was wrong.
    if (last && last.startedAt <= startedAt && startedAt < dueFrom(fleet.config, last)) return [];
    const tries = last && startedAt < tickAfter(fleet, last.startedAt) ? last.tries + 1 : 1;
    file.write({ startedAt, tries, isSettled: false });
    const nights = await dreamAsChosen(fleet, places.env, signal);
    const troubles = nights.flatMap(troublesOf);
    const mayPass = nights.some(({ dreamed }) => dreamed.some(({ run }) => MAY_PASS.includes(run.halt?.kind ?? '')));
    const isOfOne = nights.some(({ failed }) => failed.some(({ error }) => error === troubles[0]?.error));
    const trouble = isOfOne ? 'A memory could not be dreamed. To see why: memdream run --all' : troubles[0]?.error;
    file.write({ startedAt, tries, isSettled: !mayPass && !signal.aborted, trouble });
    await tellSessions(fleet, troubles);
    return troubles;
  };
  return withLock(`${places.lastDaily}.lock`, dreamIfDue, { waitMs: 0 }).catch((error) => {
    if (error instanceof LockedError) return [];
    throw error;
  });
}

function dueFrom(config: Config, last: LastDaily | undefined): number {
  return last && (last.isSettled || last.tries >= MAX_TRIES) ? tickAfter({ config }, last.startedAt) : 0;
}

/** A namespace for which no model is chosen is dreamed offline, whatever key the environment has. */
async function dreamAsChosen(fleet: Fleet, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<Night[]> {
  const { namespaces, failed } = listFleet(fleet);
  const paid = namespaces.filter(({ settings }) => isModelChosen(fleet.config, settings));
  const free = namespaces.filter(({ settings }) => !isModelChosen(fleet.config, settings));
  return [
    await dreamAll(fleet, { namespaces: paid, failed }, { env, signal }),
    await dreamAll(fleet, { namespaces: free, failed: [] }, { env, signal, offline: true }),
  ];
}

function troublesOf({ dreamed, failed, withoutModel, notReached, stopped }: Night): Trouble[] {
  const unfinished = dreamed.filter(({ name, run }) => !run.complete && !withoutModel.includes(name));
  return [
    ...withoutModel.map((name) => ({ name, error: NO_KEY })),
    ...unfinished.map(({ name, run }) => ({
      name,
      error: whyUnfinished(run.halt, run.problems.length),
    })),
    ...notReached.map((name) => ({ name, error: stopped[0]?.message ?? 'The daily dream was interrupted.' })),
    ...failed,
  ];
}

/** Nobody reads a timer's output, so the next session in each project is told. */
async function tellSessions(fleet: Fleet, troubles: Trouble[]): Promise<void> {
  if (troubles.length === 0) return;
  for (const namespace of listFleet(fleet).namespaces) {
    const trouble = troubles.find(({ name }) => name === namespace.name);
    try {
      if (trouble) await new HookDreams(fleet.store(namespace)).recordTrouble(trouble.error);
    } catch {
      // A state that made its dream fail may not take the message either, and the others must still get theirs.
    }
  }
}
