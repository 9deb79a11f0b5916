import { z } from 'zod';
import { type Lock, withLock } from './lock.ts';
import { RecordFile } from './record-file.ts';

export interface Balance {
  spent: number;
  /** USD reserved for running requests. A killed worker's reservation stays, because it may have been billed. */
  held: number;
}

const KEPT_DAYS = 35;
const schema = z.object({ days: z.record(z.string(), z.object({ spent: z.number(), held: z.number() })) });

/** Tracks USD spent by day, in a file that many processes share. It is not kept in Redis, which may lose data. */
export class Allowance {
  readonly #path: string;
  readonly #file: RecordFile<z.infer<typeof schema>>;

  /** The file's folder must exist before the first reservation. */
  constructor(path: string) {
    this.#path = path;
    this.#file = new RecordFile(path, schema);
  }

  days(): Record<string, Balance> {
    return this.#file.read()?.days ?? {};
  }

  balance(day: string): Balance {
    return this.days()[day] ?? { spent: 0, held: 0 };
  }

  /** Reserves `amount` if the day stays within `limit`. Otherwise returns the balance that leaves too little room. */
  async reserve(day: string, amount: number, limit: number): Promise<Balance | undefined> {
    let blocking: Balance | undefined;
    await this.#update(day, (balance) => {
      if (balance.spent + balance.held + amount <= limit) return { ...balance, held: balance.held + amount };
      blocking = balance;
      return undefined;
    });
    return blocking;
  }

  charge(day: string, reserved: number, cost: number): Promise<void> {
    const round = (amount: number): number => Math.max(0, Math.round(amount * 1e9) / 1e9);
    return this.#update(day, ({ spent, held }) => ({ spent: round(spent + cost), held: round(held - reserved) }));
  }

  #update(day: string, change: (balance: Balance) => Balance | undefined): Promise<void> {
    const update = async (lock: Lock): Promise<void> => {
      const days = this.days();
      const balance = change(days[day] ?? { spent: 0, held: 0 });
      if (!balance) return;
      const kept = Object.entries({ ...days, [day]: balance })
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .slice(-KEPT_DAYS);
      lock.assertHeld();
      this.#file.write({ days: Object.fromEntries(kept) });
    };
    return withLock(`${this.#path}.lock`, update, { waitMs: 60_000 });
  }
}
