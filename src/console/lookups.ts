import { HTTPException } from 'hono/http-exception';
import { type History, historyOf, textOfNote } from '../actions/history.ts';
import type { Staleness } from '../actions/staleness.ts';
import { MemdreamError } from '../errors.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { type Page, pageOf } from '../report/html/paging.ts';
import type { Run } from '../state/runs.ts';
import { asItStands, findRun, isRunId } from '../store/find-run.ts';

type NoteWithText = History & { text: string | null };

const RUNS_A_PAGE = 15;

/** `path` is matched against the folder's notes, and never opened as typed. */
export async function noteOf(report: Staleness, opened: OpenNamespace, path = ''): Promise<NoteWithText> {
  const history = orNotFound(() => {
    try {
      return historyOf(report, opened.store, path);
    } catch (error) {
      // A rule file or a hub has no history, but a finding may point into it.
      if (!opened.readFolder().folder.get(path)) throw error;
      const findings = report.findings.filter(({ note }) => note === path);
      return { path, status: null, formerly: [], findings, held: [], changes: [], rejected: [] };
    }
  });
  return { ...history, text: await textOfNote(opened, history.path) };
}

/** Why the last dream failed or stopped early. Only a fleet records attempts, and a failed one stores no run. */
export function lastTrouble({ store }: OpenNamespace): string | undefined {
  const attempt = store.lastAttempt();
  for (const run of store.runs()) {
    if (attempt && run.time <= attempt.time) break;
    if (run.kind === 'dream') return run.halt && `It stopped early. ${run.halt.message}`;
  }
  if (!attempt || attempt.result === 'done') return undefined;
  return attempt.error ?? (attempt.halt && `It stopped early. ${attempt.halt.message}`);
}

export async function runOf({ store }: OpenNamespace, id: string): Promise<Run> {
  await store.recover();
  const find = (): Run => asItStands(store, findRun(store, id).run);
  return isRunId(id) && store.runIds().includes(Number(id)) ? find() : orNotFound(find);
}

/** Returns one page of runs, newest first, and reads only the runs on that page. */
export function runsOf({ store }: OpenNamespace, typed: string | undefined): Page<Run> {
  const page = pageOf(store.runIds(), typed, RUNS_A_PAGE);
  return { ...page, items: page.items.flatMap((id) => store.run(id) ?? []).map((run) => asItStands(store, run)) };
}

function orNotFound<T>(find: () => T): T {
  try {
    return find();
  } catch (error) {
    throw error instanceof MemdreamError ? new HTTPException(404, { message: error.message }) : error;
  }
}
