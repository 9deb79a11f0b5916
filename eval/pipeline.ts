import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dream } from '../src/actions/dream.ts';
import { review } from '../src/actions/review.ts';
import type { Reply } from '../src/model/reply.ts';
import type { Request } from '../src/model/request.ts';
import type { Namespace } from '../src/namespace/namespace.ts';
import { OpenNamespace } from '../src/namespace/open.ts';
import type { DreamRun } from '../src/state/runs.ts';
import { readFolder } from '../src/store/read-folder.ts';
import { Store } from '../src/store/store.ts';
import type { Exchange } from './exchange.ts';
import { logOf } from './logs.ts';
import { changedPaths, type Result } from './result.ts';
import type { Files, Scenario } from './scenario.ts';

/**
 * Builds the namespace afresh in `dir`, dreams it, and accepts the held changes. Returns undefined if a reply is
 * missing.
 */
export async function runPipeline(scenario: Scenario, exchange: Exchange, dir: string): Promise<Result | undefined> {
  const namespace = build(scenario, dir);
  const store = new Store(namespace.memory, join(dir, 'state'));
  const opened = new OpenNamespace(namespace, store);
  const run = await dreamThrough(opened, exchange);
  if (!run) return undefined;

  const after = filesOf(namespace);
  await review(opened, { accept: store.state().held.map(({ change }) => change.id) });
  const result: Result = {
    after,
    reviewed: filesOf(namespace),
    moves: store.state().moves,
    stages: { suspected: exchange.suspected, rejected: run.rejected, doubts: run.doubts },
    problems: run.problems.map(({ rule, message }) => `${rule}: ${message}`),
  };
  if (!scenario.rules) return result;

  const askedBefore = exchange.answered.length;
  if (!(await dreamThrough(opened, exchange))) return undefined;
  const changedFiles = changedPaths(result.reviewed, filesOf(namespace)).length;
  return { ...result, second: { requests: exchange.answered.length - askedBefore, changedFiles } };
}

/** The dream gets a reply only after it has made the request, so that the exchange records every request. */
export async function dreamThrough(opened: OpenNamespace, exchange: Exchange): Promise<DreamRun | undefined> {
  const replies = new Map<string, Reply>();
  while (exchange.waiting.length === 0) {
    const requests: Request[] = [];
    const modelAccess = { kind: 'export', onRequest: (request: Request) => requests.push(request) } as const;
    const { run } = await dream(opened, { modelAccess, replies });
    if (run) return run;
    if (requests.every(({ id }) => replies.has(id)))
      throw new Error(`${opened.namespace.name} waits, but asks nothing new.`);
    await Promise.all(
      requests.map(async (request) => {
        const reply = await exchange.ask(request);
        if (reply) replies.set(request.id, reply);
      }),
    );
  }
  return undefined;
}

function build({ name, files, sessions }: Scenario, dir: string): Namespace {
  rmSync(dir, { recursive: true, force: true });
  const logs = Object.fromEntries(sessions.map((session) => [`${session.id}.jsonl`, logOf(session)]));
  return { name, memory: write(join(dir, 'memory'), files), transcripts: [write(join(dir, 'logs'), logs)] };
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
