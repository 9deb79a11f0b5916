import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { namesIn, readPlainFile, remove, targetOfDraft, writeWhole } from './disk.ts';
import { withLock } from './lock.ts';
import { RecordFile } from './record-file.ts';

const KEPT_NIGHTS = 30;
const REVISE_WAIT_MS = 60_000;
const DATED = /^(\d{4}-\d\d-\d\d)\.(?:html|json|md)$/;
const EXTENSIONS = ['html', 'md', 'json'] as const;
const REPORT = /^(?:\d{4}-\d\d-\d\d|latest)\.(?:html|json|md)$/;

const schema = z.object({
  time: z.string(),
  night: z.string(),
  /** The time of the sweep that the report covers. */
  sweep: z.string(),
  /** Dreams that were still queued or running. */
  dreamsLeft: z.int(),
});

export type Reported = z.infer<typeof schema>;
export type Renderings = Record<'html' | 'json' | 'md', string>;

/** A fleet's reports: `latest`, and one for each recent night. */
export class FleetReports {
  readonly #fleetDir: string;
  readonly #dir: string;
  readonly #last: RecordFile<Reported>;

  constructor(fleetDir: string) {
    this.#fleetDir = fleetDir;
    this.#dir = join(fleetDir, 'reports');
    this.#last = new RecordFile(join(fleetDir, 'report.json'), schema);
  }

  last(): (Reported & { path: string }) | undefined {
    const reported = this.#last.read();
    return reported && { ...reported, path: join(this.#dir, 'latest.html') };
  }

  /** Allows one reporter at a time, even if Redis has lost the first job. A second gets a LockedError at once. */
  withReportLock(work: () => Promise<void>): Promise<void> {
    return withLock(join(this.#fleetDir, 'report.lock'), work, { waitMs: 0 });
  }

  /** Replaces each file atomically. The record is written last, so an interrupted report is still due. */
  write(reported: Reported, renderings: Renderings): void {
    mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
    for (const name of [reported.night, 'latest']) this.#save(name, renderings);
    this.#prune();
    this.#last.write(reported);
  }

  /** Rewrites each stored report for which `revised` returns new contents. Waits for a report that is being written. */
  revise(revised: (json: string) => Renderings | undefined): Promise<void> {
    const work = async (): Promise<void> => {
      this.#prune();
      const names = namesIn(this.#dir).filter((name) => REPORT.test(name));
      for (const name of new Set(names.map((file) => file.replace(/\.\w+$/, '')))) {
        // Without its JSON, a report cannot be revised. A write was killed before it, or it is damaged.
        const json = readPlainFile(join(this.#dir, `${name}.json`))?.toString() ?? '';
        if (!isJson(json)) for (const extension of EXTENSIONS) remove(join(this.#dir, `${name}.${extension}`));
        const renderings = isJson(json) ? revised(json) : undefined;
        if (renderings) this.#save(name, renderings);
      }
    };
    return withLock(join(this.#fleetDir, 'report.lock'), work, { waitMs: REVISE_WAIT_MS });
  }

  /** The JSON is written last, so an interrupted revision is repeated. */
  #save(name: string, renderings: Renderings): void {
    for (const extension of EXTENSIONS) writeWhole(join(this.#dir, `${name}.${extension}`), renderings[extension]);
  }

  #prune(): void {
    const names = namesIn(this.#dir);
    const nights = [...new Set(names.flatMap((name) => DATED.exec(name)?.[1] ?? []))].sort();
    const old = nights.slice(0, -KEPT_NIGHTS);
    for (const name of names) {
      if (REPORT.test(targetOfDraft(name) ?? '') || old.includes(DATED.exec(name)?.[1] ?? ''))
        rmSync(join(this.#dir, name), { force: true });
    }
  }
}

function isJson(text: string): boolean {
  try {
    return JSON.parse(text) !== null;
  } catch {
    return false;
  }
}
