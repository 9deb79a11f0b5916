import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withoutText } from '../errors.ts';
import type { Halt } from '../model/transport.ts';
import { RecordFile } from '../store/record-file.ts';
import { schemaOf } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import { count } from '../text/wording.ts';

interface LastDream {
  askedAt?: number | undefined;
  isRunning?: boolean | undefined;
  /** A failure for the next session's start to report. It holds no text of a note or transcript. */
  trouble?: string | undefined;
}

const schema = schemaOf<LastDream>(
  ({ askedAt = 0, trouble = '' }) => typeof askedAt === 'number' && typeof trouble === 'string',
);

const HOUR_MS = 3_600_000;
const CUT_SHORT = 'It has not ended; the machine may have shut down. The next dream goes on from there.';

/**
 * Tracks the dreams that SessionEnd starts. They run unwatched, so they are rate-limited and failures are stored.
 * Create the state directory before asking for one.
 */
export class HookDreams {
  readonly #store: Pick<Store, 'dir'>;

  constructor(store: Pick<Store, 'dir'>) {
    this.#store = store;
  }

  get #file(): RecordFile<LastDream> {
    return new RecordFile(join(this.#store.dir, 'hook.json'), schema);
  }

  /** Calls `dream` unless one was started in the last `hours`. `dream` returns a message if it did not finish. */
  async ask(hours: number, dream: () => Promise<string | undefined>): Promise<void> {
    const askedAt = Date.now();
    // Two hooks with different intervals may see the same session end.
    const isRecent = (last: LastDream): boolean =>
      Math.abs(askedAt - (last.askedAt ?? 0)) < Math.max(hours, last.isRunning ? 1 : 0) * HOUR_MS;
    const before = await this.#update((last) => (isRecent(last) ? last : { ...last, askedAt, isRunning: true }));
    if (isRecent(before)) return;
    const trouble = await dream().catch(withoutText);
    await this.#update((last) => ({ askedAt: last.askedAt, trouble }));
  }

  /** Records why no dream could start. The time is not recorded, so the next session's end may try again. */
  async recordTrouble(trouble: string): Promise<void> {
    await this.#update((last) => ({ ...last, trouble }));
  }

  /** Returns the stored failure and clears it, so that it is reported once. */
  async takeTrouble(): Promise<string | undefined> {
    const troubleOf = ({ trouble, isRunning, askedAt = 0 }: LastDream): string | undefined =>
      trouble ?? (isRunning && Date.now() - askedAt > HOUR_MS ? CUT_SHORT : undefined);
    if (!troubleOf(this.#file.read() ?? {})) return undefined;
    return troubleOf(await this.#update(({ askedAt }) => ({ askedAt })));
  }

  /** Returns the record from before the change. Nothing is written if the namespace was erased meanwhile. */
  async #update(change: (last: LastDream) => LastDream): Promise<LastDream> {
    if (!existsSync(this.#store.dir)) return {};
    const { withLock } = await import('../store/lock.ts');
    return withLock(join(this.#store.dir, 'hook.lock'), async () => {
      const last = this.#file.read() ?? {};
      this.#file.write(change(last));
      return last;
    });
  }
}

/** What the next session hears of a dream that did not finish. */
export function whyUnfinished(halt: Halt | undefined, problems: number): string {
  return halt?.message ?? `It met ${count(problems, 'problem')}, and work is left.`;
}
