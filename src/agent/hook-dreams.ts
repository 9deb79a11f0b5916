import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { withoutText } from '../errors.ts';
import { withLock } from '../store/lock.ts';
import { RecordFile } from '../store/record-file.ts';
import type { Store } from '../store/store.ts';

const schema = z.object({
  askedAt: z.number().optional(),
  isRunning: z.boolean().optional(),
  /** What the next session's start has to tell. It holds no text of a note or transcript. */
  trouble: z.string().optional(),
});
type Last = z.infer<typeof schema>;

const HOUR_MS = 3_600_000;
const CUT_SHORT = 'It has not ended; the machine may have shut down. The next dream goes on from there.';

/** The dreams that sessions' ends ask for. Nobody watches them, so they are spaced out and their troubles are kept. */
export class HookDreams {
  readonly #store: Store;
  readonly #slot: RecordFile<Last>;

  constructor(store: Store) {
    this.#store = store;
    this.#slot = new RecordFile(join(store.dir, 'hook.json'), schema);
  }

  /** Calls `dream`, which returns its trouble if it had any, unless one was asked for in the last `hours`. */
  async ask(hours: number, dream: () => Promise<string | undefined>): Promise<void> {
    const askedAt = Date.now();
    const isRecent = (last: Last): boolean => Math.abs(askedAt - (last.askedAt ?? 0)) < hours * HOUR_MS;
    this.#store.create();
    const before = await this.#update((last) => (isRecent(last) ? last : { ...last, askedAt, isRunning: true }));
    if (isRecent(before)) return;
    const trouble = await dream().catch(withoutText);
    await this.#update((last) => ({ askedAt: last.askedAt, trouble }));
  }

  /** No dream could be asked for, so the next session's end may try again. */
  async decline(trouble: string): Promise<void> {
    this.#store.create();
    await this.#update((last) => ({ ...last, trouble }));
  }

  /** Each trouble is given once. */
  async takeTrouble(): Promise<string | undefined> {
    const troubleOf = ({ trouble, isRunning, askedAt = 0 }: Last): string | undefined =>
      trouble ?? (isRunning && Date.now() - askedAt > HOUR_MS ? CUT_SHORT : undefined);
    if (!troubleOf(this.#slot.read() ?? {})) return undefined;
    return troubleOf(await this.#update(({ askedAt }) => ({ askedAt })));
  }

  /** Returns the record as it was. A namespace that was erased meanwhile gets none. */
  async #update(change: (last: Last) => Last): Promise<Last> {
    if (!existsSync(this.#store.dir)) return {};
    return withLock(join(this.#store.dir, 'hook.lock'), async () => {
      const last = this.#slot.read() ?? {};
      this.#slot.write(change(last));
      return last;
    });
  }
}
