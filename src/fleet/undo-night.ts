import { pastRuns } from '../actions/history.ts';
import { undo } from '../actions/undo.ts';
import type { Listing } from '../config/namespaces.ts';
import { MemdreamError, withoutText } from '../errors.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { ManualRun, Run } from '../state/runs.ts';
import { compareText } from '../text/lists.ts';

export interface UndoneNight {
  night: string;
  /** Each undo is a run of its namespace. Its problems name the changes that had to stay. */
  undone: { name: string; run: ManualRun }[];
  failed: Listing['failed'];
}

/** A nightly run that changed something. */
interface NightlyRun {
  night: string;
  /** What to undo: the changes that were brought back after an undo, and the run if any of it was never undone. */
  inForce: string[];
}

const STILL_WAITING = 'It still waits for a batch, and may change notes yet. Undo the night again once that has ended.';

/**
 * Takes back every run of a night, newest first. `last` is the latest night that changed anything, undone or not, so
 * that typing the command twice never reaches further back.
 */
export async function undoNight(fleet: Fleet, listing: Listing, which: string): Promise<UndoneNight> {
  const failed = [...listing.failed];
  const found: { opened: OpenNamespace; runs: NightlyRun[]; waitsFor?: string }[] = [];
  for (const namespace of listing.namespaces) {
    try {
      const opened = fleet.open(namespace);
      const runs = nightlyRuns(await pastRuns(opened), which);
      const last = opened.store.lastAttempt();
      found.push({ opened, runs, waitsFor: last?.result === 'waiting' ? last.day : undefined });
    } catch (error) {
      failed.push({ name: namespace.name, error: withoutText(error) });
    }
  }
  const nights = found.flatMap(({ runs }) => runs.map((run) => run.night));
  const night = nights.sort(compareText).at(-1);
  if (night === undefined && failed.length === 0) {
    throw new MemdreamError(
      `No run of ${which === 'last' ? 'any night' : `the night of ${which}`} changed anything. A night has the date on which its sweep or \`run --all\` began. If it was dreamed with --state, give the same folder.`,
    );
  }

  const undone: UndoneNight['undone'] = [];
  for (const { opened, runs, waitsFor } of found) {
    const { name } = opened.namespace;
    opened.onSummaryError = (error) => failed.push({ name, error: withoutText(error) });
    const inForce = runs.flatMap((run) => (run.night === night ? run.inForce : []));
    try {
      for (const id of inForce) undone.push({ name, run: await undo(opened, id) });
    } catch (error) {
      failed.push({ name, error: withoutText(error) });
    }
    if (night && waitsFor === night) failed.push({ name, error: STILL_WAITING });
  }
  return { night: night ?? which, undone, failed };
}

/** Returns a night's runs, newest first, without reading the runs of earlier nights. */
function nightlyRuns(all: Iterable<Run>, which: string): NightlyRun[] {
  const runs: NightlyRun[] = [];
  for (const run of all) {
    if (run.kind !== 'dream' || !run.night || run.changes.length === 0) continue;
    const wanted = which === 'last' ? (runs[0]?.night ?? run.night) : which;
    if (run.night < wanted) break;
    const standing = run.changes.filter((change) => change.undoneBy === undefined);
    const inForce = [...new Set(standing.toReversed().map(({ restoredBy }) => restoredBy ?? String(run.id)))];
    if (run.night === wanted) runs.push({ night: run.night, inForce });
  }
  return runs;
}
