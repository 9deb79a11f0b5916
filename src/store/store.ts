import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import envPaths from 'env-paths';
import { errorCode, MemdreamError } from '../errors.ts';
import type { Layout } from '../memory/layout.ts';
import type { Problem } from '../problem.ts';
import { type Attempt, attemptSchema } from '../state/attempt.ts';
import { type Pending, pendingSchema } from '../state/pending.ts';
import { type Run, runSchema, type UndoRecord, undoSchema } from '../state/runs.ts';
import { emptyState, type State, stateSchema } from '../state/state.ts';
import { type Summary, summarySchema } from '../state/summary.ts';
import { Allowance } from './allowance.ts';
import { type AuditEntry, AuditLog } from './audit.ts';
import { type Commit, commit, needsRecovery, recover } from './commit.ts';
import { Consent, WithdrawnError } from './consent.ts';
import { ABANDONED_STATE, WITHOUT_STATE } from './damage.ts';
import { ignoring, remove, statOf } from './disk.ts';
import { evict, type Lock, withLock } from './lock.ts';
import { ifReadable } from './neighbours.ts';
import type { StorePaths } from './paths.ts';
import { RecordFile } from './record-file.ts';
import { readRecord } from './records.ts';
import { StoredReplies } from './replies.ts';
import { Spending } from './spending.ts';
import { StatePlace } from './state-place.ts';

export const STATE_FILE = 'state.json';
export const FLEET_ALLOWANCE = 'allowance.json';
/** The folder in the state root that contains the mirrors of hosted stores. */
export const HOSTED_COPIES = 'hosted';
export const runFile = (id: number): string => `runs/${id}.json`;
export const undoFile = (id: number): string => `undo/${id}.json`;

export function defaultStateRoot(): string {
  return envPaths('memdream', { suffix: '' }).data;
}

/** Writes a commit. `raced` names a file that changed meanwhile; nothing was written then. */
export type Committer = (plan: Commit) => { raced: string } | undefined;

/** The result of one planning attempt in `commitPlanned`. Without a commit, nothing is written. */
export interface Planned<T> {
  result: T;
  commit?: Commit | undefined;
  /** Called after the commit has succeeded, with the write lock still held. */
  onCommitted?: () => void;
}

/** A commit lost a race with another writer and was not written. Planning again may succeed. */
export class RaceError extends MemdreamError {}

/** A live agent wins every race. After losing this many in a row, the work is left for the next run. */
const MAX_RACES = 8;

export function lostRace(path: string): RaceError {
  return new RaceError(`${path} keeps changing, so nothing was written. Run again when the agent is quieter.`);
}

/** One namespace's memory folder and private state directory. Reading creates nothing. */
export class Store implements StorePaths {
  readonly memory: string;
  readonly place: StatePlace;
  /** Whether commits are pushed to a hosted store. The next pull overwrites any other write to its mirror. */
  readonly isHosted: boolean = false;
  #runLock?: Lock;
  /** Caches the stored layout, with the version of the state file that it was read from. */
  #lastRead?: { version: string | undefined; layout: Layout | undefined };
  /** The options of the current `withRunLock` call, if there is one. */
  protected running?: { dryRun?: boolean | undefined };

  /** `memory` is a real path. */
  constructor(memory: string, stateRoot: string = defaultStateRoot(), place = new StatePlace(memory, stateRoot)) {
    this.memory = memory;
    this.place = place;
    if (this.dir.startsWith(memory + sep)) {
      throw new MemdreamError(
        `The state folder ${stateRoot} is inside the memory, where the agent would read it. Give another --state.`,
      );
    }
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

  get replies(): StoredReplies {
    return new StoredReplies(join(this.dir, 'replies'), () => this.assertOwner());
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
    if (newest > 0 && !abandoned) {
      throw new MemdreamError(
        `${this.dir} has runs but no ${STATE_FILE}. Restore that file, or create an empty ${ABANDONED_STATE} there to go on without it. ${WITHOUT_STATE}`,
      );
    }
    // The lost state said that turns from before a forget give no lessons.
    const minedUntil = abandoned && this.consent.choices().forgotten ? abandoned.ctime.toISOString() : undefined;
    return { ...emptyState(), lastRun: newest, ...(minedUntil && { minedUntil }) };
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

  lastAttempt(): Attempt | undefined {
    return this.#attempt.read();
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

  audit(entry: AuditEntry): void {
    if (!this.isErased()) this.create();
    this.auditLog.append(entry);
  }

  /** Returns a second store for this namespace, which does not share this one's locks. */
  apart(): Store {
    return new Store(this.memory, this.place.root, this.place);
  }

  /** Takes the run lock from its holder, who then cannot write. Hold the write lock, so that no commit is cut short. */
  evictDream(): void {
    evict(join(this.dir, 'dream.lock'));
  }

  /** Throws if this store is in a run and has lost the run lock. */
  assertOwner(): void {
    this.#runLock?.assertHeld();
  }

  /** Finishes or rolls back a commit that a crash interrupted. Never uses the network. */
  async recover(): Promise<void> {
    if (needsRecovery(this)) await this.withWriteLock(async () => {});
  }

  /** Recovers, and pulls the notes if they are hosted. Call this before reading the notes. */
  refresh(): Promise<void> {
    return this.recover();
  }

  /** Adds the store's own warnings to a run's problems. They do not make the run incomplete. */
  withOwnProblems(problems: Problem[]): Problem[] {
    return problems;
  }

  /** Refuses a hosted store's mirror that was opened as a plain folder: the next pull would undo any write to it. */
  assertNotBareMirror(): void {
    if (!this.isHosted && this.memory.includes(`${sep}${HOSTED_COPIES}${sep}memstore_`))
      throw new MemdreamError(`${this.memory} is only a copy of a hosted store. Give its name in memdream.yaml.`);
  }

  /** Allows one dream, undo or review at a time. The holder owns the state until `work` ends. */
  async withRunLock<T>(work: () => Promise<T>, options: { waitMs?: number; dryRun?: boolean } = {}): Promise<T> {
    if (this.isErased())
      throw new WithdrawnError('This memory was erased, with its history. Nothing of it comes back.');
    this.assertNotBareMirror();
    this.create();
    const owning = async (lock: Lock): Promise<T> => {
      this.#runLock = lock;
      this.running = options;
      try {
        await this.refresh();
        const result = await work();
        if (!options.dryRun) this.#afterRun(lock);
        return result;
      } finally {
        this.#runLock = undefined;
        this.running = undefined;
      }
    };
    return withLock(join(this.dir, 'dream.lock'), owning, options);
  }

  #afterRun(lock: Lock): void {
    if (!ifReadable(() => lock.assertHeld() ?? true)) return;
    this.place.recordHome();
    // A damaged state still holds text, which a forget could not take out of it.
    if (existsSync(join(this.dir, STATE_FILE))) remove(join(this.dir, ABANDONED_STATE));
  }

  /** One writer of the memory at a time. This lock is held only to read, plan and commit. */
  async withWriteLock<T>(work: (commit: Committer) => Promise<T>): Promise<T> {
    if (this.#runLock) this.#runLock.assertHeld();
    else this.create();
    return withLock(join(this.dir, 'write.lock'), (lock) => {
      recover(this);
      if (!this.running?.dryRun) this.consent.mend();
      if (!this.#runLock && !existsSync(join(this.dir, 'home.json'))) this.place.recordHome();
      return work((plan) => {
        this.assertOwner();
        lock.assertHeld();
        return commit(this, plan);
      });
    });
  }

  /** Plans and commits under the write lock. If a file changes in between, plans again. */
  commitPlanned<T>(plan: () => Promise<Planned<T>>): Promise<T> {
    return this.withWriteLock(async (committer) => {
      for (let races = 1; ; races++) {
        const { result, commit: planned, onCommitted } = await plan();
        const lost = planned && (await this.write(planned, committer));
        if (planned && !lost) onCommitted?.();
        if (!lost) return result;
        if (races === MAX_RACES) throw lost;
      }
    });
  }

  protected async write(plan: Commit, committer: Committer): Promise<RaceError | undefined> {
    const lost = committer(plan);
    return lost && lostRace(lost.raced);
  }

  /** Creates the state directory. Call this before writing to it. */
  create(): void {
    if (this.consent.tombstone()?.unfinished)
      throw new WithdrawnError('This memory is being erased. If that was cut short, run `memdream erase` again.');
    try {
      this.place.finishMove();
      mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw new MemdreamError(
        `Could not create ${this.dir} (${errorCode(error)}). Give --state a folder that you can write to.`,
      );
    }
  }
}
