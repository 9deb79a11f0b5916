import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../errors.ts';
import { namesIn, statOf } from '../store/disk.ts';
import { digest } from '../text/digest.ts';

const KEPT_MS = 3_600_000;

/**
 * Claude Code runs the plugin's hook and the one in the settings side by side. Whichever creates a job's file first does
 * the job. A file is named by a digest and holds a digest of its owner, so it says nothing about a memory.
 */
export class Claims {
  readonly #folder: string;

  constructor(stateRoot: string) {
    this.#folder = join(stateRoot, 'hook-claims');
  }

  /** Whether the caller should do the job. With an `owner`, it may do it again, as when a session is resumed twice. */
  take(job: string[], owner?: string): boolean {
    const path = join(this.#folder, digest(job.join('\n')).slice(0, 32));
    const mark = owner === undefined ? '' : digest(owner);
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(path, mark, { flag: 'wx' });
      return true;
    } catch (error) {
      // Where no claim can be written, a warning that is said twice is better than none.
      if (errorCode(error) !== 'EEXIST' || !statOf(path)) return owner !== undefined;
      return owner !== undefined && readFileSync(path, 'utf8') === mark;
    }
  }

  dropOld(): void {
    for (const path of namesIn(this.#folder).map((name) => join(this.#folder, name)))
      if (Date.now() - (statOf(path)?.mtimeMs ?? 0) > KEPT_MS) rmSync(path, { force: true });
  }
}
