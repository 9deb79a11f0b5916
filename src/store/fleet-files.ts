import { randomBytes } from 'node:crypto';
import { mkdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { shortDigest } from '../text/digest.ts';
import { createOnce } from './disk.ts';
import { FleetReports } from './fleet-reports.ts';
import { RecordFile } from './record-file.ts';
import { readRecord, toRecord } from './records.ts';

const identitySchema = z.object({ id: z.string(), since: z.string() });
const sweepSchema = z.object({ time: z.string(), night: z.string(), namespaces: z.int(), enqueued: z.int() });
const stopSchema = z.object({ time: z.string(), message: z.string() });

export type Identity = z.infer<typeof identitySchema>;
export type Sweep = z.infer<typeof sweepSchema>;
export type Stop = z.infer<typeof stopSchema>;

/** What a fleet's workers must still know after Redis is lost: one directory under the state root for each config file. */
export class FleetFiles {
  readonly dir: string;
  readonly lastSweep: RecordFile<Sweep>;
  readonly reports: FleetReports;

  constructor({ stateRoot, config }: { stateRoot: string; config: { path: string } }) {
    // The file itself is not resolved: a mounted config is often a symlink whose target changes with each edit.
    const path = join(realpathSync(dirname(config.path)), basename(config.path));
    this.dir = join(stateRoot, 'fleets', shortDigest(path));
    this.lastSweep = new RecordFile(join(this.dir, 'sweep.json'), sweepSchema);
    this.reports = new FleetReports(this.dir);
  }

  /** Its id is random, because two deployments on one Redis may well have the same paths. */
  identity(): Identity | undefined {
    return readRecord(join(this.dir, 'fleet.json'), identitySchema);
  }

  establish(): Identity {
    const known = this.identity();
    if (known) return known;
    this.#createOnce('fleet.json', { id: randomBytes(6).toString('hex'), since: new Date().toISOString() });
    return this.establish();
  }

  /** Why no worker may dream. */
  stopped(): Stop | undefined {
    return readRecord(join(this.dir, 'stopped.json'), stopSchema);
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
