import { HTTPException } from 'hono/http-exception';
import { type History, historyOf, textOfNote } from '../actions/history.ts';
import { MemdreamError } from '../errors.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { type Page, pageOf } from '../report/html/paging.ts';
import type { Run } from '../state/runs.ts';
import { asItStands, findRun, isRunId } from '../store/find-run.ts';
import type { Scope } from './scope.ts';

type NoteWithText = History & { text: string | null };

const RUNS_A_PAGE = 15;

/** `path` is matched against the folder's notes, and never opened as typed. */
export async function noteOf(scope: Scope, opened: OpenNamespace, path = ''): Promise<NoteWithText> {
  const current = await scope.report(opened);
  const history = orNotFound(() => historyOf(current, opened.store, path));
  return { ...history, text: await textOfNote(opened, history.path) };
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
