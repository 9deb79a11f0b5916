import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { shortDigest } from '../text/digest.ts';
import { namesIn, statOf } from './disk.ts';
import type { FleetFiles } from './fleet-files.ts';

const FRESH_MS = 60_000;
const HOST = shortDigest(hostname());
const OWN = `${HOST}-${process.pid}`;

/** A file for each worker, touched whenever it has reached Redis. */
export class Heartbeats {
  readonly #dir: string;

  constructor(files: FleetFiles) {
    this.#dir = join(files.dir, 'workers');
  }

  beat(): void {
    mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.#dir, OWN), `${new Date().toISOString()}\n`, { mode: 0o600 });
  }

  /** Removes this worker's file, and the stale files of workers that were killed. */
  end(): void {
    for (const name of namesIn(this.#dir).filter((name) => !this.#isFresh(name)))
      rmSync(join(this.#dir, name), { force: true });
    rmSync(join(this.#dir, OWN), { force: true });
  }

  /** Only workers on this host count, so a healthy container cannot hide a dead one. */
  isAliveHere(): boolean {
    return namesIn(this.#dir).some((name) => name.startsWith(HOST) && this.#isFresh(name));
  }

  isAliveAnywhere(): boolean {
    return namesIn(this.#dir).some((name) => this.#isFresh(name));
  }

  /** Whether this process has a recent heartbeat. */
  isBeating(): boolean {
    return this.#isFresh(OWN);
  }

  #isFresh(name: string): boolean {
    return Date.now() - (statOf(join(this.#dir, name))?.mtimeMs ?? 0) < FRESH_MS;
  }
}
