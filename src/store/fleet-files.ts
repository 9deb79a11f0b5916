import { randomBytes } from 'node:crypto';
import { mkdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { shortDigest } from '../text/digest.ts';
import { createOnce } from './disk.ts';
import { FleetReports } from './fleet-reports.ts';
import { RecordFile } from './record-file.ts';
import { readRecord, toRecord } from './records.ts';

const identitySchema = z.object({ id: z.string(), since: z.iso.datetime() });
const sweepSchema = z.object({ time: z.iso.datetime(), night: z.string(), namespaces: z.int(), enqueued: z.int() });
const stopSchema = z.object({ time: z.string(), message: z.string() });

export type Identity = z.infer<typeof identitySchema>;
export type Sweep = z.infer<typeof sweepSchema>;
export type Stop = z.infer<typeof stopSchema>;

/** The fleet state that must survive the loss of Redis. Each config file has one directory in the state root. */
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

  /** The fleet's id is random, because two deployments that share a Redis may have the same paths. */
  identity(): Identity | undefined {
    return readRecord(join(this.dir, 'fleet.json'), identitySchema);
  }

  establish(): Identity {
    const known = this.identity();
    if (known) return known;
    this.#createOnce('fleet.json', { id: randomBytes(6).toString('hex'), since: new Date().toISOString() });
    return this.establish();
  }

  /** Returns the reason why the fleet is stopped, if it is. No worker may dream meanwhile. */
  stopped(): Stop | undefined {
    return readRecord(join(this.dir, 'stopped.json'), stopSchema);
  }

  /** Returns true only to the first caller that stops the fleet. */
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
