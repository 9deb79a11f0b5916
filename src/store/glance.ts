import { statSync } from 'node:fs';
import type { Attempt } from '../state/attempt.ts';
import type { Summary } from '../state/summary.ts';
import { namesIn } from './disk.ts';
import { Inbox } from './inbox.ts';
import { runFile, STATE_FILE, type StateFiles } from './state-files.ts';

/** What a view of the fleet needs of one namespace's state. */
export interface Glance {
  summary: Summary | undefined;
  /** There is no summary, or the state has changed since it was made, as after a dream of the folder by its path. */
  isOutdated: boolean;
  attempt: Attempt | undefined;
  tickets: string[];
}

/** Some file systems keep whole seconds, so a file this young could change again and keep its time. */
const SETTLED_MS = 2000;

/** Reads the small records of many namespaces, and finds damage in the large ones. An unchanged file is read once. */
export class Glances {
  readonly #cache = new Map<string, { changed: number; value: unknown }>();

  /** Throws what a dream would, if a record is damaged. */
  at(store: StateFiles, newestRuns = Infinity): Glance {
    const { dir } = store;
    const changedAt = (file: string): number | undefined =>
      statSync(`${dir}/${file}`, { throwIfNoEntry: false })?.ctimeMs;
    const cached = <T>(file: string, read: () => T, changed = changedAt(file)): T =>
      this.#cached(`${dir}/${file}`, changed, read);
    // One listing is cheaper than looking for each record that is seldom there.
    const names = cached('', () => namesIn(dir));
    const ifThere = <T>(file: string, read: () => T): T | undefined =>
      names.includes(file) ? cached(file, read) : undefined;

    const summary = ifThere('summary.json', () => store.summary.read());
    const summarisedAt = summary ? Date.parse(summary.time) : -Infinity;
    // A summary is made from the state and the runs, so those that are older than it were sound.
    const parseIfNewer = (file: string, parse: () => unknown): boolean => {
      const changed = changedAt(file);
      const isNewer = changed === undefined || Math.floor(changed) > summarisedAt;
      if (isNewer) cached(file, () => void parse(), changed);
      return isNewer;
    };
    const hasState = names.includes(STATE_FILE) || names.includes('runs');
    const isStateNewer = hasState && parseIfNewer(STATE_FILE, () => store.state());
    ifThere('pending.json', () => void store.pending.read());
    ifThere('allowance.json', () => void store.ownAllowance.days());
    for (const id of ifThere('runs', () => store.runIds())?.slice(0, newestRuns) ?? [])
      parseIfNewer(runFile(id), () => store.run(id));

    const attempt = ifThere('attempt.json', () => store.lastAttempt());
    return {
      summary,
      isOutdated: !summary || isStateNewer,
      // Whether a failure still stands depends on other files.
      attempt: attempt?.error ? store.lastAttempt() : attempt,
      tickets: names.includes('inbox') ? new Inbox(dir).tickets() : [],
    };
  }

  #cached<T>(path: string, changed: number | undefined, read: () => T): T {
    const known = this.#cache.get(path);
    if (known && known.changed === changed) return known.value as T;
    const value = read();
    if (changed !== undefined && Date.now() - changed > SETTLED_MS) this.#cache.set(path, { changed, value });
    return value;
  }
}
