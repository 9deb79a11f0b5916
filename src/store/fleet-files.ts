import { randomBytes } from 'node:crypto';
import { mkdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { shortDigest } from '../text/digest.ts';
import { createOnce } from './disk.ts';
import { FleetReports } from './fleet-reports.ts';
import { readRecord, toRecord } from './records.ts';
import { Slot } from './slot.ts';

const identityOutline = z.object({ id: z.string(), since: z.string() });
const sweepOutline = z.object({ time: z.string(), night: z.string(), namespaces: z.int(), enqueued: z.int() });
const stopOutline = z.object({ time: z.string(), message: z.string() });

export type Identity = z.infer<typeof identityOutline>;
export type Sweep = z.infer<typeof sweepOutline>;
export type Stop = z.infer<typeof stopOutline>;

/** What a fleet's workers must still know after Redis is lost: one directory under the state root for each config file. */
export class FleetFiles {
  readonly dir: string;
  readonly lastSweep: Slot<Sweep>;
  readonly reports: FleetReports;

  constructor({ stateRoot, config }: { stateRoot: string; config: { path: string } }) {
    // The file itself is not resolved: a mounted config is often a symlink whose target changes with each edit.
    const path = join(realpathSync(dirname(config.path)), basename(config.path));
    this.dir = join(stateRoot, 'fleets', shortDigest(path));
    this.lastSweep = new Slot(join(this.dir, 'sweep.json'), sweepOutline);
    this.reports = new FleetReports(this.dir);
  }

  /** Its id is random, because two deployments on one Redis may well have the same paths. */
  identity(): Identity | undefined {
    return readRecord(join(this.dir, 'fleet.json'), identityOutline);
  }

  establish(): Identity {
    const known = this.identity();
    if (known) return known;
    this.#createOnce('fleet.json', { id: randomBytes(6).toString('hex'), since: new Date().toISOString() });
    return this.establish();
  }

  /** Why no worker may dream. */
  stopped(): Stop | undefined {
    return readRecord(join(this.dir, 'stopped.json'), stopOutline);
  }

  /** True for the one caller that stopped the fleet. */
  stop(message: string): boolean {
    return this.#createOnce('stopped.json', { time: new Date().toISOString(), message });
  }

  clearStop(): void {
    rmSync(join(this.dir, 'stopped.json'), { force: true });
  }

  #createOnce(name: string, content: object): boolean {
    mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    return createOnce(join(this.dir, name), toRecord(content));
  }
}
