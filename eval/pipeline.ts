import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dream } from '../src/actions/dream.ts';
import { estimate } from '../src/actions/estimate.ts';
import { review } from '../src/actions/review.ts';
import type { Reply } from '../src/model/reply.ts';
import type { Request } from '../src/model/request.ts';
import type { Namespace } from '../src/namespace/namespace.ts';
import { OpenNamespace } from '../src/namespace/open.ts';
import type { DreamRun } from '../src/state/runs.ts';
import { readFolder } from '../src/store/read-folder.ts';
import { Store } from '../src/store/store.ts';
import type { Exchange } from './exchange.ts';
import { logOf, type Session } from './logs.ts';
import { changedPaths, type Result } from './result.ts';
import { RoundCache } from './round-cache.ts';
import type { Files, Scenario } from './scenario.ts';
import { type Answered, costOf, type DreamRecord } from './spending.ts';

/**
 * Builds the namespace afresh in `dir`, dreams it once for each night, and then accepts the held changes. Returns
 * undefined if a reply is missing.
 */
export async function runPipeline(scenario: Scenario, exchange: Exchange, dir: string): Promise<Result | undefined> {
  rmSync(dir, { recursive: true, force: true });
  const logs = write(join(dir, 'logs'), {});
  const namespace = { name: scenario.name, memory: write(join(dir, 'memory'), scenario.files), transcripts: [logs] };
  const store = new Store(namespace.memory, join(dir, 'state'));
  const opened = new OpenNamespace(namespace, store);
  const cache = new RoundCache(`${dir}.rounds`, scenario);
  const runs: DreamRun[] = [];
  const nights = sessionsByNight(scenario);
  for (const sessions of nights) {
    write(logs, Object.fromEntries(sessions.map((session) => [`${session.id}.jsonl`, logOf(session)])));
    const run = await dreamThrough(opened, exchange, cache, nights.length - runs.length);
    if (!run) return undefined;
    runs.push(run);
  }

  const after = filesOf(namespace);
  await review(opened, { accept: store.state().held.map(({ change }) => change.id) });
  const result: Result = {
    after,
    reviewed: filesOf(namespace),
    moves: store.state().moves,
    stages: {
      suspected: exchange.suspected,
      rejected: runs.flatMap((run) => run.rejected),
      doubts: runs.flatMap((run) => run.doubts),
    },
    problems: runs.flatMap((run) => run.problems).map(({ rule, message }) => `${rule}: ${message}`),
  };
  if (!scenario.rules) return result;

  const askedBefore = exchange.answered.length;
  if (!(await dreamThrough(opened, exchange, cache))) return undefined;
  const changedFiles = changedPaths(result.reviewed, filesOf(namespace)).length;
  return { ...result, second: { requests: exchange.answered.length - askedBefore, changedFiles } };
}

/** The dream gets a reply only after it has made the request, so that the exchange records every request and round. */
export async function dreamThrough(
  opened: OpenNamespace,
  exchange: Exchange,
  cache?: RoundCache,
  nightsLeft = 1,
): Promise<DreamRun | undefined> {
  const replies = new Map<string, Reply>();
  const rounds: Answered[][] = [];
  let estimated: DreamRecord['estimated'] | undefined;
  for (;;) {
    const cached = cache?.get();
    estimated ??= cached?.estimated ?? (await estimate(opened));
    const requests = cached?.requests ?? [];
    if (!cached) {
      const modelAccess = { kind: 'export', onRequest: (request: Request) => requests.push(request) } as const;
      const { run } = await dream(opened, { modelAccess, replies });
      if (run) {
        exchange.dreams.push({ estimated, rounds });
        cache?.advance([]);
        return run;
      }
      if (requests.every(({ id }) => replies.has(id)))
        throw new Error(`${opened.namespace.name} waits, but asks nothing new.`);
      cache?.put({ estimated, requests });
    }
    const round = await Promise.all(requests.map(async (request) => ({ request, reply: await exchange.ask(request) })));
    if (!round.every((each): each is Answered => each.reply !== undefined)) {
      exchange.expect(estimated.cost * nightsLeft - costOf(rounds.flat()));
      return undefined;
    }
    for (const { request, reply } of round) replies.set(request.id, reply);
    rounds.push(round);
    cache?.advance(round);
  }
}

function sessionsByNight({ sessions, nights }: Scenario): Session[][] {
  return (
    nights?.map((night) => sessions.filter(({ date }) => nights.find((each) => date <= each) === night)) ?? [sessions]
  );
}

export function write(dir: string, files: Files): string {
  mkdirSync(dir, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return realpathSync(dir);
}

export function filesOf({ memory }: Pick<Namespace, 'memory'>): Files {
  return Object.fromEntries(readFolder(memory).folder.files.map(({ path, text }) => [path, text]));
}
