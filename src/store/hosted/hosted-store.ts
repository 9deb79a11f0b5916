import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { MemdreamError } from '../../errors.ts';
import { hasModel } from '../../model/access.ts';
import type { Problem } from '../../problem.ts';
import type { Commit } from '../commit.ts';
import { type Committer, lostRace, RaceError, Store } from '../store.ts';
import { connect, type StoreApi } from './api.ts';
import { Mirror } from './mirror.ts';
import { Outbox, revertingCommit } from './outbox.ts';
import { type Failure, push } from './push.ts';
import { SessionLogs } from './sessions.ts';

export interface Hosting {
  /** The id of the memory store, which starts with `memstore_`. */
  id: string;
  env: NodeJS.ProcessEnv;
  /** Nothing is pulled until the first `resume`. */
  startPaused?: boolean | undefined;
}

const STILL_TO_PUSH = 'An earlier run is not yet wholly in the memory store. `memdream run` finishes it.';
const LEFT_TO_PUSH = 'The run is not yet wholly in the store, and the next one finishes it.';
const AGENT_WON =
  'The agent wrote it while the run was being stored, and its text stands. A change that no longer fits waits for the next run.';

/**
 * A namespace whose memory folder mirrors a hosted store. A commit is final only once the store has it: if the agent
 * wrote first, the commit is reverted and planned again, as it is for a local folder.
 */
export class HostedStore extends Store {
  override readonly isHosted = true;
  readonly #hosting: Hosting;
  readonly #mirror: Mirror;
  readonly #logs: SessionLogs;
  readonly #outbox: Outbox;
  #api: Promise<StoreApi> | undefined;
  /** Write conflicts that the next run will report. */
  #conflicts: Problem[] = [];

  constructor(memory: string, stateRoot: string, hosting: Hosting) {
    super(memory, stateRoot);
    this.#hosting = hosting;
    this.#mirror = new Mirror(memory);
    this.#logs = new SessionLogs(memory);
    this.#outbox = new Outbox(this.dir);
  }

  override apart(): Store {
    return new HostedStore(this.memory, dirname(this.dir), this.#hosting);
  }

  /** Updates the mirror. Without an API key, a read-only action uses the mirror as it was last pulled. */
  override async refresh(): Promise<void> {
    await this.recover();
    const lacksConsent = this.#hosting.startPaused && this.consent.choices().paused !== false;
    if (lacksConsent) this.#makeCopy();
    if (lacksConsent && !this.running) return;
    const canDoWithout = !hasModel({}, this.#hosting.env) && (this.#logs.wasPulled || this.isErased());
    if ((canDoWithout && !this.running) || this.consent.tombstone()?.unfinished) return;
    const api = await this.#connect();
    const pullAll = async (): Promise<void> => {
      await this.#pull();
      // A forget or an undo needs the notes, but never the sessions.
      if (!lacksConsent) await this.#logs.pull(api, this.consent.exclusions()?.silences ?? []);
    };
    // Taking the lock would recreate the state directory of an erased namespace, which only new input may do.
    if (this.isErased()) return pullAll();
    await super.withWriteLock(async (commit) => {
      // A dry run does not even finish an interrupted push.
      const failure = this.running && !this.running.dryRun ? await this.#send(commit, true) : undefined;
      if (failure) this.#conflicts.push(unfinished(failure));
      await pullAll();
    });
  }

  /** A placeholder reads as an unreadable note, so that problem is replaced by the reason why it was left alone. */
  override withOwnProblems(problems: Problem[]): Problem[] {
    const own = this.#mirror.problems;
    return [...problems.filter(({ file }) => !own.some((each) => each.file === file)), ...own, ...this.#conflicts];
  }

  override withWriteLock<T>(work: (commit: Committer) => Promise<T>): Promise<T> {
    return super.withWriteLock(async (commit) => {
      this.#makeCopy();
      // Pull again, because a dream may have taken minutes. Work outside a run, such as a pause, skips the pull.
      if (this.running) await this.#pull();
      try {
        return await work(commit);
      } finally {
        const hasPlaceholders = this.#mirror.setAside.size > 0;
        this.#mirror.setAside.clear();
        this.#conflicts = [];
        if (hasPlaceholders) await this.#pull();
      }
    });
  }

  protected override async write(plan: Commit, committer: Committer): Promise<RaceError | undefined> {
    if (this.#outbox.read()) throw new MemdreamError(STILL_TO_PUSH);
    const lost = await super.write(plan.files.length > 0 ? this.#outbox.withPendingPush(plan) : plan, committer);
    const failure = lost ? undefined : await this.#send(committer, false);
    if (!failure) return lost;
    const { path, refusal, isPartial } = failure;
    this.#recordFailure(failure);
    await this.#pull();
    if (isPartial) throw new MemdreamError(`${path}: ${unfinished(failure).message} Run again.`);
    return refusal
      ? new RaceError(`Nothing was written. At ${path}, ${refusal}. Check that the store is neither full nor archived.`)
      : lostRace(path);
  }

  #connect(): Promise<StoreApi> {
    this.#api ??= connect(this.#hosting.id, this.#hosting.env);
    return this.#api;
  }

  #makeCopy(): void {
    mkdirSync(this.memory, { recursive: true, mode: 0o700 });
  }

  /** Does nothing while a push is unfinished, because the push compares the store with the mirror. */
  async #pull(): Promise<void> {
    this.#makeCopy();
    if (!this.#outbox.read()) await this.#mirror.pull(await this.#connect());
  }

  /** Empties the outbox, unless the store cannot be reached. */
  async #send(commit: Committer, isResumed: boolean): Promise<Failure | undefined> {
    const pending = this.#outbox.read();
    if (!pending) return undefined;
    const failure = await push(await this.#connect(), this.#mirror, pending.files, isResumed).catch((error) => {
      if (error instanceof MemdreamError) error.message += ` ${LEFT_TO_PUSH}`;
      throw error;
    });
    if (failure) commit(revertingCommit(pending, failure.isPartial));
    else this.#outbox.clear();
    return failure;
  }

  #recordFailure({ path, refusal }: Failure): void {
    if (refusal) {
      const message = `A change to it was not made: ${refusal}. Shorten or split the note, and check that the store is neither full nor archived.`;
      this.#mirror.setAside.set(path, message);
    } else if (!this.#conflicts.some(({ file }) => file === path)) {
      this.#conflicts.push({ rule: 'store-conflict', file: path, message: AGENT_WON });
    }
  }
}

function unfinished({ path, refusal, isPartial }: Failure): Problem {
  const cause = refusal ? `A write failed, as ${refusal},` : 'The agent wrote it';
  const fate = isPartial ? 'Only a part of that run is in the store' : 'That run was dropped';
  const message = `${cause} before a run had been wholly stored. ${fate}. No text is lost: a dream finds the rest again, and an undo or review has to be repeated.`;
  return { rule: 'store-conflict', file: path, message };
}
