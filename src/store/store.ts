import { existsSync, mkdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { errorCode, MemdreamError } from '../errors.ts';
import type { Problem } from '../problem.ts';
import type { AuditEntry } from './audit.ts';
import { type Commit, commit, needsRecovery, recover } from './commit.ts';
import { WithdrawnError } from './consent.ts';
import { ABANDONED_STATE } from './damage.ts';
import { remove } from './disk.ts';
import { evict, type Lock, withLock } from './lock.ts';
import { ifReadable } from './neighbours.ts';
import type { StorePaths } from './paths.ts';
import { StoredReplies } from './replies.ts';
import { STATE_FILE, StateFiles } from './state-files.ts';
import { defaultStateRoot, StatePlace } from './state-place.ts';

/** The folder in the state root that contains the mirrors of hosted stores. */
export const HOSTED_COPIES = 'hosted';

export { defaultStateRoot };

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

/** One namespace's memory folder and private state directory, with the locks under which they are written. */
export class Store extends StateFiles implements StorePaths {
  readonly memory: string;
  /** Whether commits are pushed to a hosted store. The next pull overwrites any other write to its mirror. */
  readonly isHosted: boolean = false;
  #runLock?: Lock;
  /** The options of the current `withRunLock` call, if there is one. */
  protected running?: { dryRun?: boolean | undefined };

  /** `memory` is a real path. */
  constructor(memory: string, stateRoot: string = defaultStateRoot(), place = new StatePlace(memory, stateRoot)) {
    super(place);
    this.memory = memory;
    if (this.dir.startsWith(memory + sep)) {
      throw new MemdreamError(
        `The state folder ${stateRoot} is inside the memory, where the agent would read it. Give another --state.`,
      );
    }
  }

  get replies(): StoredReplies {
    return new StoredReplies(join(this.dir, 'replies'), () => this.assertOwner());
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
