import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MemdreamError } from '../errors.ts';
import type { Layout } from '../memory/layout.ts';
import { type Attempt, attemptSchema } from '../state/attempt.ts';
import { type Pending, pendingSchema } from '../state/pending.ts';
import { type Run, runSchema, type UndoRecord, undoSchema } from '../state/runs.ts';
import { emptyState, type State, stateSchema } from '../state/state.ts';
import { type Summary, summarySchema } from '../state/summary.ts';
import { Allowance } from './allowance.ts';
import { AuditLog } from './audit.ts';
import { Consent } from './consent.ts';
import { ABANDONED_STATE, isRepairedSince, WITHOUT_STATE } from './damage.ts';
import { ignoring, statOf } from './disk.ts';
import { RecordFile } from './record-file.ts';
import { readRecord } from './records.ts';
import { Spending } from './spending.ts';
import type { StatePlace } from './state-place.ts';

export const STATE_FILE = 'state.json';
export const FLEET_ALLOWANCE = 'allowance.json';
export const runFile = (id: number): string => `runs/${id}.json`;
export const undoFile = (id: number): string => `undo/${id}.json`;

/** The records in one namespace's state directory. Reading creates nothing. */
export class StateFiles {
  readonly place: StatePlace;
  /** Caches the stored layout, with the version of the state file that it was read from. */
  #lastRead?: { version: string | undefined; layout: Layout | undefined };

  constructor(place: StatePlace) {
    this.place = place;
  }

  /** The directory of a moved memory changes at its first write, so no path in it may be kept across `create`. */
  get dir(): string {
    return this.place.path('dir');
  }

  /** Where the recorder writes. Its logs are read as transcripts. */
  get recordings(): string {
    return join(this.dir, 'recordings');
  }

  get consent(): Consent {
    const { dir, place } = this;
    return new Consent({ dir, consentCopy: place.path('consentCopy'), tombstone: place.path('tombstone') });
  }

  get auditLog(): AuditLog {
    return new AuditLog(this.place.root, this.dir);
  }

  get spending(): Spending {
    return new Spending(join(this.dir, 'spend.jsonl'));
  }

  get ownAllowance(): Allowance {
    return new Allowance(join(this.dir, 'allowance.json'));
  }

  get fleetAllowance(): Allowance {
    return new Allowance(join(this.place.root, FLEET_ALLOWANCE));
  }

  get pending(): RecordFile<Pending> {
    return new RecordFile(join(this.dir, 'pending.json'), pendingSchema);
  }

  get summary(): RecordFile<Summary> {
    return new RecordFile(join(this.dir, 'summary.json'), summarySchema);
  }

  get #attempt(): RecordFile<Attempt> {
    return new RecordFile(join(this.dir, 'attempt.json'), attemptSchema);
  }

  state(): State {
    const version = this.#stateVersion();
    const state = readRecord<State>(join(this.dir, STATE_FILE), stateSchema);
    this.#lastRead = state && { version, layout: state.layout };
    const [newest = 0] = this.runIds();
    // A state restored from a backup must not give out the numbers of later runs again.
    if (state) return { ...state, lastRun: Math.max(state.lastRun, newest) };
    const abandoned = statOf(join(this.dir, ABANDONED_STATE));
    if (newest > 0 && !abandoned) throw new MemdreamError(this.#lostState);
    // The lost state said that turns from before a forget give no lessons.
    const minedUntil = abandoned && this.consent.choices().forgotten ? abandoned.ctime.toISOString() : undefined;
    return { ...emptyState(), lastRun: newest, ...(minedUntil && { minedUntil }) };
  }

  get #lostState(): string {
    return `${this.dir} has runs but no ${STATE_FILE}. Restore that file, or create an empty ${ABANDONED_STATE} there to go on without it. ${WITHOUT_STATE}`;
  }

  /** The last dream's layout. The state is slow to parse, so it is read again only if its file has changed. */
  storedLayout(): Layout | undefined {
    return (this.#lastRead && this.#lastRead.version === this.#stateVersion() ? this.#lastRead : this.state()).layout;
  }

  #stateVersion(): string | undefined {
    const path = join(this.dir, STATE_FILE);
    const stats = ignoring(['EACCES', 'ENOTDIR'], () => statSync(path, { throwIfNoEntry: false }));
    return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  }

  /** Returns the ids of the stored runs, newest first. */
  runIds(): number[] {
    const runs = join(this.dir, 'runs');
    const names = existsSync(runs) ? readdirSync(runs) : [];
    return names
      .filter((name) => /^\d+\.json$/.test(name))
      .map((name) => Number.parseInt(name, 10))
      .sort((a, b) => b - a);
  }

  /** Counts the old runs that have been deleted. Runs are numbered without gaps, and the newest always stays. */
  droppedRuns(): number {
    const ids = this.runIds();
    return (ids[0] ?? 0) - ids.length;
  }

  run(id: number): Run | undefined {
    return readRecord(join(this.dir, runFile(id)), runSchema);
  }

  /** Reads the runs lazily, newest first. */
  *runs(): Generator<Run> {
    for (const id of this.runIds()) {
      const run = this.run(id);
      if (run) yield run;
    }
  }

  undoRecord(id: number): UndoRecord | undefined {
    return readRecord(join(this.dir, undoFile(id)), undoSchema);
  }

  /** A dream that failed on a damaged file is only unfinished once that file has been repaired. */
  lastAttempt(): Attempt | undefined {
    const attempt = this.#attempt.read();
    if (!attempt?.error) return attempt;
    const { error, ...rest } = attempt;
    const isRepaired =
      error === this.#lostState
        ? [STATE_FILE, ABANDONED_STATE].some((name) => existsSync(join(this.dir, name)))
        : isRepairedSince(error, attempt.time);
    return isRepaired ? { ...rest, result: 'unfinished' } : attempt;
  }

  /** Does nothing if the state directory is gone, so that an erased namespace is not recreated. */
  noteAttempt(attempt: Attempt): void {
    if (existsSync(this.dir)) this.#attempt.write(attempt);
  }

  /** Whether the namespace is being erased, or was erased and has stored nothing new since. */
  isErased(): boolean {
    const tombstone = this.consent.tombstone();
    return tombstone !== undefined && (tombstone.unfinished || !existsSync(this.dir));
  }
}
