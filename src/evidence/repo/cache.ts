import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../text/digest.ts';
import type { Graph } from './checkout.ts';
import type { DatesCache } from './dates.ts';
import type { Git } from './git.ts';
import type { Diff } from './history.ts';
import type { ListedCache } from './listed.ts';
import type { SearchCache } from './search.ts';
import { ifAccessible } from './work-tree.ts';

/** What was costly to read. It has paths, object ids and digests, but no code, commit message or word of a note. */
export interface Cached {
  diffs: Record<string, Diff>;
  symbols: SearchCache;
  scripts: SearchCache;
  dates: DatesCache;
  listed: ListedCache;
  /** The blobs that the clone lacked. */
  missing: string[];
}

/** Raise this whenever the same repository would be cached differently. */
const VERSION = 2;
const FILE = 'history.cache';

/** A file that starts with a checksum. If it cannot be read or written, the work is only done again. */
export class RepoCache {
  readonly #dir: string | undefined;
  readonly #scope: string;
  #checksum = '';

  /** A cache that was written for another `scope` is not used. */
  constructor(dir: string | undefined, scope: unknown) {
    this.#dir = dir;
    this.#scope = JSON.stringify([VERSION, scope]);
  }

  /** Starts anew if the clone has been deepened, or has fetched what it lacked. */
  async read(git: Git, { commits }: Graph): Promise<Cached> {
    const none = (): SearchCache => ({ names: [], blobs: {}, removals: {} });
    const empty = { diffs: {}, symbols: none(), scripts: none(), dates: {}, listed: {}, missing: [] };
    const dir = this.#dir;
    const [checksum, json = ''] = (dir && ifAccessible(() => readFileSync(join(dir, FILE), 'utf8').split('\n'))) || [];
    if (checksum !== digest(this.#scope + json)) return empty;
    this.#checksum = checksum;
    const cached: Cached = JSON.parse(json);
    const isDeeper = Object.entries(cached.diffs).some(
      ([hash, { isRoot }]) => isRoot && commits.get(hash)?.parents.length,
    );
    if (isDeeper || (await git.sizes(cached.missing)).size > 0) return empty;
    for (const id of cached.missing) git.missing.add(id);
    return cached;
  }

  write(cached: Cached): void {
    const dir = this.#dir;
    if (dir === undefined) return;
    const json = JSON.stringify(cached);
    const checksum = digest(this.#scope + json);
    if (checksum === this.#checksum) return;
    const draft = join(dir, `${randomUUID()}.cache`);
    ifAccessible(() => {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, `${checksum}\n${json}`, { mode: 0o600 });
        renameSync(draft, join(dir, FILE));
      } finally {
        rmSync(draft, { force: true });
      }
    });
  }
}
