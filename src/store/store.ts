import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import envPaths from 'env-paths';
import { errorCode, MemdreamError } from '../errors.ts';
import type { Layout } from '../memory/layout.ts';
import type { Problem } from '../problem.ts';
import { type Attempt, attemptSchema } from '../state/attempt.ts';
import { type Pending, pendingSchema } from '../state/pending.ts';
import { type Run, runSchema, type UndoRecord, undoSchema } from '../state/runs.ts';
import { emptyState, type State, stateSchema } from '../state/state.ts';
import { type Summary, summarySchema } from '../state/summary.ts';
import { digest } from '../text/digest.ts';
import { Allowance } from './allowance.ts';
import { type AuditEntry, AuditLog } from './audit.ts';
import { type Commit, commit, needsRecovery, recover, type StorePaths } from './commit.ts';
import { Consent, WithdrawnError } from './consent.ts';
import { ignoring } from './disk.ts';
import { evict, type Lock, withLock } from './lock.ts';
import { RecordFile } from './record-file.ts';
import { readRecord } from './records.ts';
import { StoredReplies } from './replies.ts';
import { Spending } from './spending.ts';

export const STATE_FILE = 'state.json';
/** In the state root. */
export const FLEET_ALLOWANCE = 'allowance.json';
/** In the state root: the private copies of hosted stores. */
export const HOSTED_COPIES = 'hosted';
export const runFile = (id: number): string => `runs/${id}.json`;
export const undoFile = (id: number): string => `undo/${id}.json`;

export function defaultStateRoot(): string {
  return envPaths('memdream', { suffix: '' }).data;
}

/** Writes a commit. `raced` names a file that changed meanwhile; nothing was written then. */
export type Committer = (plan: Commit) => { raced: string } | undefined;

/** What one attempt of `commitPlanned` wants. Without a commit, nothing is written. */
export interface Planned<T> {
  result: T;
  commit?: Commit | undefined;
  /** Called once the commit stands, with the write lock still held. */
  onCommitted?: () => void;
}

/** A commit that was not written, and that a new plan may get through. */
export class RaceError extends MemdreamError {}

/** A live agent wins every race. After losing this many in a row, the work is left for the next run. */
const MAX_RACES = 8;

export function lostRace(path: string): RaceError {
  return new RaceError(`${path} keeps changing, so nothing was written. Run again when the agent is quieter.`);
}

/** One namespace's memory folder and private state directory. Reading creates nothing. */
export class Store implements StorePaths {
  readonly memory: string;
  readonly dir: string;
  /** Where the recorder writes. Its logs are read as transcripts. */
  readonly recordings: string;
  readonly consent: Consent;
  readonly auditLog: AuditLog;
  readonly replies: StoredReplies;
  readonly spending: Spending;
  readonly ownAllowance: Allowance;
  readonly fleetAllowance: Allowance;
  readonly pending: RecordFile<Pending>;
  readonly summary: RecordFile<Summary>;
  /** Its commits reach a hosted store. Any other write to that store's copy would be gone with the next pull. */
  readonly isHosted: boolean = false;
  readonly #attempt: RecordFile<Attempt>;
  #session?: Lock;
  /** The layout in the state that was read last, and which version of the file that was. */
  #lastRead?: { version: string | undefined; layout: Layout | undefined };
  /** Set within `withRunLock`. */
  protected running?: { dryRun?: boolean | undefined };

  /** `memory` is a real path. */
  constructor(memory: string, stateRoot: string = defaultStateRoot()) {
    const label = `${basename(dirname(memory))}-${basename(memory)}`
      .replace(/[^A-Za-z\d]+/g, '-')
      .slice(-40)
      .replace(/^-/, '');
    this.memory = memory;
    const key = digest(memory).slice(0, 16);
    this.dir = resolve(stateRoot, `${label}-${key}`);
    this.recordings = join(this.dir, 'recordings');
    this.consent = new Consent(this.dir, resolve(stateRoot, 'erased', `${key}.json`));
    this.auditLog = new AuditLog(stateRoot, this.dir);
    this.replies = new StoredReplies(join(this.dir, 'replies'), () => this.assertOwner());
    this.spending = new Spending(join(this.dir, 'spend.jsonl'));
    this.ownAllowance = new Allowance(join(this.dir, 'allowance.json'));
    this.fleetAllowance = new Allowance(resolve(stateRoot, FLEET_ALLOWANCE));
    this.pending = new RecordFile(join(this.dir, 'pending.json'), pendingSchema);
    this.summary = new RecordFile(join(this.dir, 'summary.json'), summarySchema);
    this.#attempt = new RecordFile(join(this.dir, 'attempt.json'), attemptSchema);
    if (this.dir.startsWith(memory + sep)) {
      throw new MemdreamError(
        `The state folder ${stateRoot} is inside the memory, where the agent would read it. Give another --state.`,
      );
    }
  }

  state(): State {
    const version = this.#stateVersion();
    const state = readRecord<State>(join(this.dir, STATE_FILE), stateSchema);
    this.#lastRead = state && { version, layout: state.layout };
    const [newest = 0] = this.runIds();
    // A state restored from a backup must not give out the numbers of later runs again.
    if (state) return { ...state, lastRun: Math.max(state.lastRun, newest) };
    if (newest === 0) return emptyState();
    throw new MemdreamError(
      `${this.dir} has runs but no ${STATE_FILE}. Restore that file, or move the folder away to start afresh.`,
    );
  }

  /** The last dream's layout. The state is slow to parse, so it is read again only if its file has changed. */
  storedLayout(): Layout | undefined {
    return (this.#lastRead && this.#lastRead.version === this.#stateVersion() ? this.#lastRead : this.state()).layout;
  }

  #stateVersion(): string | undefined {
    const stats = ignoring(['EACCES', 'ENOTDIR'], () =>
      statSync(join(this.dir, STATE_FILE), { throwIfNoEntry: false }),
    );
    return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  }

  /** Newest first. */
  runIds(): number[] {
    const runs = join(this.dir, 'runs');
    const names = existsSync(runs) ? readdirSync(runs) : [];
    return names
      .filter((name) => /^\d+\.json$/.test(name))
      .map((name) => Number.parseInt(name, 10))
      .sort((a, b) => b - a);
  }

  /** How many runs the retention has dropped. Runs are numbered without gaps, and the newest always stays. */
  droppedRuns(): number {
    const ids = this.runIds();
    return (ids[0] ?? 0) - ids.length;
  }

  run(id: number): Run | undefined {
    return readRecord(join(this.dir, runFile(id)), runSchema);
  }

  /** Newest first, each read when it is reached. */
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

  /** A namespace whose state directory is gone stays without one. */
  noteAttempt(attempt: Attempt): void {
    if (existsSync(this.dir)) this.#attempt.write(attempt);
  }

  /** It was erased, and nothing has started it afresh. Only a write of something new may. */
  isErased(): boolean {
    const tombstone = this.consent.tombstone();
    return tombstone !== undefined && (tombstone.unfinished || !existsSync(this.dir));
  }

  audit(entry: AuditEntry): void {
    if (!this.isErased()) this.create();
    this.auditLog.append(entry);
  }

  /** The same namespace for other work, which shares no lock with this one's. */
  apart(): Store {
    return new Store(this.memory, dirname(this.dir));
  }

  /** Whoever is in `withRunLock` writes nothing more. The caller holds the write lock, so no commit is cut short. */
  evictDream(): void {
    evict(join(this.dir, 'dream.lock'));
  }

  /** Throws in a dream that has lost its lock. */
  assertOwner(): void {
    this.#session?.assertHeld();
  }

  /** Finishes or rolls back a commit that a crash cut short. It never uses the network. */
  async recover(): Promise<void> {
    if (needsRecovery(this)) await this.withWriteLock(async () => {});
  }

  /** Recovers, and brings the notes up to date if their home is elsewhere. Whatever reads the notes does this first. */
  refresh(): Promise<void> {
    return this.recover();
  }

  /** A run's problems, with the store's own added. Those are warnings: they do not make a run incomplete. */
  withOwnProblems(problems: Problem[]): Problem[] {
    return problems;
  }

  /** Opened as a plain folder, the copy of a hosted store would take writes that the next pull undoes. */
  assertNoBareCopy(): void {
    if (!this.isHosted && this.memory.includes(`${sep}${HOSTED_COPIES}${sep}memstore_`))
      throw new MemdreamError(`${this.memory} is only a copy of a hosted store. Give its name in memdream.yaml.`);
  }

  /** One dream, undo or review at a time: whoever is in here owns the state, for as long as it takes. */
  async withRunLock<T>(work: () => Promise<T>, options: { waitMs?: number; dryRun?: boolean } = {}): Promise<T> {
    if (this.isErased())
      throw new WithdrawnError('This memory was erased, with its history. Nothing of it comes back.');
    this.assertNoBareCopy();
    this.create();
    const owning = async (lock: Lock): Promise<T> => {
      this.#session = lock;
      this.running = options;
      try {
        await this.refresh();
        return await work();
      } finally {
        this.#session = undefined;
        this.running = undefined;
      }
    };
    return withLock(join(this.dir, 'dream.lock'), owning, options);
  }

  /** One writer of the memory at a time. This lock is held only to read, plan and commit. */
  async withWriteLock<T>(work: (commit: Committer) => Promise<T>): Promise<T> {
    if (this.#session) this.#session.assertHeld();
    else this.create();
    return withLock(join(this.dir, 'write.lock'), (lock) => {
      recover(this);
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

  /** Makes the state directory. Whatever writes to it calls this first. */
  create(): void {
    if (this.consent.tombstone()?.unfinished)
      throw new WithdrawnError('This memory is being erased. If that was cut short, run `memdream erase` again.');
    try {
      mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw new MemdreamError(
        `Could not create ${this.dir} (${errorCode(error)}). Give --state a folder that you can write to.`,
      );
    }
  }
}
