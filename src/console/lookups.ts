import { HTTPException } from 'hono/http-exception';
import { type History, historyOf } from '../actions/history.ts';
import { MemdreamError } from '../errors.ts';
import { redact } from '../model/redact.ts';
import { type Page, pageOf } from '../report/html/paging.ts';
import type { Run } from '../state/runs.ts';
import { findRun, isRunId } from '../store/find-run.ts';
import { readFolder } from '../store/read-folder.ts';
import type { Served } from './scope.ts';

const RUNS_A_PAGE = 15;

/** `path` is matched against the folder's notes, and never opened as typed. */
export async function noteOf({ store, layout, report }: Served, path = ''): Promise<History & { text: string | null }> {
  const current = await report();
  const history = orNotFound(() => historyOf(current, store, path));
  const note = readFolder(store.memory, layout ?? store.state().layout).folder.get(history.path);
  const [text = null] = await redact(note ? [note.text] : []);
  return { ...history, text };
}

export async function runOf({ store }: Served, id: string): Promise<Run> {
  await store.recover();
  const find = (): Run => findRun(store, id).run;
  return isRunId(id) && store.runIds().includes(Number(id)) ? find() : orNotFound(find);
}

/** Newest first. Only the page's own runs are read. */
export function runsOf({ store }: Served, typed: string | undefined): Page<Run> {
  const page = pageOf(store.runIds(), typed, RUNS_A_PAGE);
  return { ...page, items: page.items.flatMap((id) => store.run(id) ?? []) };
}

function orNotFound<T>(find: () => T): T {
  try {
    return find();
  } catch (error) {
    throw error instanceof MemdreamError ? new HTTPException(404, { message: error.message }) : error;
  }
}
