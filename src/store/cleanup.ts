import { join } from 'node:path';
import { errorCode, errorMessage, MemdreamError } from '../errors.ts';
import type { Cursor } from '../evidence/transcripts/cursor.ts';
import type { Folder } from '../memory/folder.ts';
import { brokenLinks } from '../memory/link-graph.ts';
import { linkKey } from '../passes/links/repairer.ts';
import type { Problem } from '../problem.ts';
import type { Run } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import type { LinkVerdict } from '../state/verdicts.ts';
import { DAY_MS } from '../text/durations.ts';
import { ignoring, remove, statOf } from './disk.ts';
import { runFile, undoFile } from './state-files.ts';
import type { Store } from './store.ts';

const DAYS = { runs: 90, payments: 90, seenTurns: 30 };
const NEWEST = { runs: 100, rejections: 100_000, linkVerdicts: 1000 };

export const RUNS_KEPT = `A run is kept for ${DAYS.runs} days, or while it is among the last ${NEWEST.runs}.`;

/** Returns the state without its expired entries. `folder` is the memory as the run leaves it. */
export function trimState(state: State, folder: Folder): State {
  const cursors = { ...state.cursors };
  for (const [path, cursor] of Object.entries(cursors)) {
    if (isIdleLog(path, cursor)) cursors[path] = { ...cursor, seen: '' };
  }
  const refused = state.refused.slice(-NEWEST.rejections);
  return { ...state, cursors, refused, linkVerdicts: keptVerdicts(state.linkVerdicts, folder) };
}

/**
 * Whether a log is fully read and idle, so that its turn ids can be dropped. A later fork of it is then read as new,
 * which is harmless only if the turns are dated: old dated turns cannot override a newer claim.
 */
function isIdleLog(path: string, { seen, keepsSeen, lastTime, offset }: Cursor): boolean {
  const stats = seen && lastTime && !keepsSeen ? ignoring(['EACCES'], () => statOf(path)) : undefined;
  return stats?.size === offset && stats.mtimeMs < Date.now() - DAYS.seenTurns * DAY_MS;
}

/** Keeps the newest verdicts, and those for links that are still broken, which would be paid for again. */
function keptVerdicts(verdicts: LinkVerdict[], folder: Folder): LinkVerdict[] {
  const older = verdicts.length - NEWEST.linkVerdicts;
  const broken = new Set(older > 0 ? brokenLinks(folder).map(linkKey) : []);
  return verdicts.filter(({ key }, i) => i >= older || broken.has(key));
}

/** Deletes old runs and sums old payments. The caller holds the run lock. A failure here is only a warning. */
export function cleanUpOldState(store: Store): Problem[] {
  const problems: Problem[] = [];
  const attempt = <T>(work: () => T): T | undefined => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof MemdreamError || error instanceof SyntaxError || errorCode(error))) throw error;
      const message = `Some old state was not cleared away, and the next run will try again. ${errorMessage(error)}`;
      problems.push({ rule: 'retention', file: store.dir, message });
      return undefined;
    }
  };
  for (const id of expiredRuns(store.runIds(), (id) => attempt(() => store.run(id)))) {
    // Delete the undo record first: nothing would find it once its run is gone.
    attempt(() => {
      for (const file of [undoFile(id), runFile(id)]) remove(join(store.dir, file));
    });
  }
  attempt(() => store.spending.sumBefore(daysAgo(DAYS.payments)));
  return problems;
}

/** Both lists are newest first. An undo refers to the run that it reverted, so that run is kept as long as the undo. */
function expiredRuns(ids: number[], read: (id: number) => Run | undefined): number[] {
  const since = daysAgo(DAYS.runs);
  const old: [number, Run][] = [];
  for (const id of ids.slice(NEWEST.runs).reverse()) {
    const run = read(id);
    if (run && run.time >= since) break;
    if (run) old.push([id, run]);
  }
  const kept = new Set(ids);
  for (const [id, { changes }] of old.reverse()) {
    if (!changes.some(({ undoneBy = 0 }) => kept.has(undoneBy))) kept.delete(id);
  }
  return ids.filter((id) => !kept.has(id));
}

function daysAgo(days: number): string {
  return new Date(Date.now() - days * DAY_MS).toISOString();
}
