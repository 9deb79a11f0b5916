import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { ReplyStore } from '../model/model.ts';
import type { Reply } from '../model/reply.ts';
import { DAY_MS } from '../text/durations.ts';
import { targetOfDraft, writeWhole } from './disk.ts';

const KEPT_MS = 30 * DAY_MS;
const FAILED = '.failed.json';

const replySchema = z.object({ tokens: z.object({}) });

/** Caches model replies by request id. A reply that cannot be read is requested again. */
export class StoredReplies implements ReplyStore {
  readonly #dir: string;
  readonly #guard: () => void;

  /** `guard` throws if replies may no longer be stored, as when the dream has lost its lock. */
  constructor(dir: string, guard: () => void = () => {}) {
    this.#guard = guard;
    this.#dir = dir;
  }

  get(id: string): Reply | undefined {
    const path = [`${id}.json`, id + FAILED].map((name) => join(this.#dir, name)).find(existsSync);
    try {
      const reply = path && JSON.parse(readFileSync(path, 'utf8'));
      return replySchema.safeParse(reply).success ? reply : undefined;
    } catch {
      return undefined;
    }
  }

  put(id: string, reply: Reply): void {
    this.#guard();
    // The mkdir is not recursive, so that a namespace that was erased meanwhile is not recreated.
    if (!existsSync(this.#dir)) mkdirSync(this.#dir, { mode: 0o700 });
    const [name, other] = 'failure' in reply ? [id + FAILED, `${id}.json`] : [`${id}.json`, id + FAILED];
    writeWhole(join(this.#dir, name), JSON.stringify(reply));
    rmSync(join(this.#dir, other), { force: true });
  }

  all(): Reply[] {
    const names = existsSync(this.#dir) ? readdirSync(this.#dir) : [];
    return names.filter((name) => !targetOfDraft(name)).flatMap((name) => this.get(name.replace(/\..*/, '')) ?? []);
  }

  clear(): void {
    rmSync(this.#dir, { recursive: true, force: true });
  }

  /** Deletes old replies, killed writes, and failed attempts, which matter only until their dream is over. */
  prune(): void {
    for (const name of existsSync(this.#dir) ? readdirSync(this.#dir) : []) {
      const path = join(this.#dir, name);
      if (name.endsWith(FAILED) || targetOfDraft(name) || Date.now() - statSync(path).mtimeMs > KEPT_MS) rmSync(path);
    }
  }
}
