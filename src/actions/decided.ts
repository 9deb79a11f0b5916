import { MemdreamError } from '../errors.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { kindOf } from '../passes/all.ts';
import type { NoteStatus } from '../staleness/status.ts';
import { follow } from '../state/ledger.ts';
import type { ManualRun, Verdict } from '../state/runs.ts';
import { standingRuns } from '../store/find-run.ts';
import type { Store } from '../store/store.ts';
import { digest } from '../text/digest.ts';
import { pathNamed } from './history.ts';
import { AlreadyDone } from './refusals.ts';
import { everyStatus, staleness } from './staleness.ts';

/** A note that a person decides on, with the doubts that the decision answers. */
export interface NamedNote {
  /** The id of the note's doubt, or one of the same form if it has none. A run stores this, and not what was typed. */
  id: string;
  path: string;
  status: NoteStatus;
  reasons: string[];
}

/** The form of the id of a held change, of one of its parts, and of a doubt. */
export const WAITING_ID = /^[\da-f]{7}(?:\.\d+)?$/;

/** Finds the notes that decisions name, by the id of a doubt or by the note's name. */
export async function notesNamed(
  opened: OpenNamespace,
  names: Partial<Record<Verdict, string[]>>,
): Promise<Map<string, NamedNote>> {
  const named = new Map<string, NamedNote>();
  const wanted = Object.entries(names).flatMap(([verdict, ids]) => ids.map((id) => [id, verdict as Verdict] as const));
  if (wanted.length === 0) return named;
  const report = await staleness(opened);
  const { doubts, renamed } = report;
  const statuses = new Map(everyStatus(report).map((status) => [status.path, status]));
  const moves = [...renamed, ...opened.store.state().moves];
  const now = (path: string): string => follow(moves, path, (next) => statuses.has(next)) ?? path;
  const known = [...statuses.keys(), ...moves.map(({ from }) => from).filter((from) => statuses.has(now(from)))];
  for (const [id, verdict] of wanted) {
    const byId = doubts.find((doubt) => doubt.id === id.toLowerCase());
    if (!byId && WAITING_ID.test(id) && !statuses.has(`${id}.md`)) {
      const message = `No doubt ${id} waits, and no such change can be edited: it was decided, or the note has changed. \`memdream review\` lists what waits.`;
      throw noLongerWaits(opened.store, id, verdict, message);
    }
    const path = byId?.note ?? presentPath(opened.store, id, verdict, known, now);
    const { id: own = digest(path).slice(0, 7), reasons = [] } = doubts.find(({ note }) => note === path) ?? {};
    named.set(id, { id: own, path, status: statuses.get(path) as NoteStatus, reasons });
  }
  return named;
}

/** Resolves a typed name. If only an archived note has it, the error says so. */
function presentPath(
  store: Store,
  typed: string,
  verdict: Verdict,
  known: string[],
  now: (path: string) => string,
): string {
  try {
    return pathNamed(typed, known, now);
  } catch (error) {
    const archivings = [...standingRuns(store)].flatMap((run) =>
      run.changes
        .filter((change) => kindOf(change).archivesNote && !change.undoneBy)
        .map((change) => ({ run, change })),
    );
    const path = pathNamed(typed, [...known, ...archivings.map(({ change }) => change.note)], now);
    const { run, change } = archivings.find((each) => each.change.note === path) ?? {};
    if (!run?.id || !change) throw error;
    const message = `${path} is in the archive. To bring it back, undo ${change.restoredBy ?? change.id}.`;
    throw verdict === 'archive' && run.kind === 'review'
      ? new AlreadyDone(message, run.id)
      : new MemdreamError(message);
  }
}

/** The error for a decision on something that does not wait. It is an `AlreadyDone` if that very decision stands. */
export function noLongerWaits(store: Store, id: string, verdict: Verdict, message: string): MemdreamError {
  const run = lastDecisionOn(store, id);
  const isUndone = [...(run?.changes ?? []), ...(run?.dismissed ?? [])].some(
    (change) => change.undoneBy !== undefined && (change.decides ?? change.id) === id.split('.')[0],
  );
  return run?.decided?.[id] === verdict && !isUndone
    ? new AlreadyDone(message, run.id as number)
    : new MemdreamError(message);
}

/** The latest review that decided on an id. */
export function lastDecisionOn(store: Store, id: string): ManualRun | undefined {
  for (const run of standingRuns(store)) if (run.kind === 'review' && Object.hasOwn(run.decided ?? {}, id)) return run;
  return undefined;
}
