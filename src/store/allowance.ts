import { z } from 'zod';
import { withLock } from './lock.ts';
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
  readonly #slot: RecordFile<z.infer<typeof schema>>;

  /** The file's folder must exist before the first reservation. */
  constructor(path: string) {
    this.#path = path;
    this.#slot = new RecordFile(path, schema);
  }

  days(): Record<string, Balance> {
    return this.#slot.read()?.days ?? {};
  }

  balance(day: string): Balance {
    return this.days()[day] ?? { spent: 0, held: 0 };
  }

  /** Reserves `amount` if the day stays within `limit`. Otherwise returns the balance that leaves too little room. */
  async reserve(day: string, amount: number, limit: number): Promise<Balance | undefined> {
    let inTheWay: Balance | undefined;
    await this.#update(day, (balance) => {
      if (balance.spent + balance.held + amount <= limit) return { ...balance, held: balance.held + amount };
      inTheWay = balance;
      return undefined;
    });
    return inTheWay;
  }

  charge(day: string, held: number, cost: number): Promise<void> {
    const rounded = (amount: number): number => Math.max(0, Math.round(amount * 1e9) / 1e9);
    return this.#update(day, (balance) => ({
      spent: rounded(balance.spent + cost),
      held: rounded(balance.held - held),
    }));
  }

  #update(day: string, change: (balance: Balance) => Balance | undefined): Promise<void> {
    return withLock(
      `${this.#path}.lock`,
      async (lock) => {
        const days = this.days();
        const balance = change(days[day] ?? { spent: 0, held: 0 });
        if (!balance) return;
        const kept = Object.entries({ ...days, [day]: balance })
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .slice(-KEPT_DAYS);
        lock.assertHeld();
        this.#slot.write({ days: Object.fromEntries(kept) });
      },
      { waitMs: 60_000 },
    );
  }
}
