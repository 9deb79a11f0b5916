/** A miss or a wrong change. */
export interface Fault {
  what: string;
  note?: string;
  stage?: string | undefined;
  before?: string | undefined;
  after?: string | undefined;
}

/** A count whose label starts with these words is a maximum. Every other count is a sum. */
export const MOST_ROUNDS = 'most rounds in a dream';

/** Counts by label, in the order of their first use, and the faults behind them. */
export class Sheet {
  readonly counts: Record<string, number> = {};
  readonly faults: Fault[] = [];

  add(label: string, amount: number | boolean = 1): void {
    const [earlier, added] = [this.counts[label] ?? 0, Number(amount)];
    this.counts[label] = label.startsWith(MOST_ROUNDS) ? Math.max(earlier, added) : earlier + added;
  }

  addAll(counts: Record<string, number>): void {
    for (const [label, amount] of Object.entries(counts)) this.add(label, amount);
  }
}
