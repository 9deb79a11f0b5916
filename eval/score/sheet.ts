/** A miss or a wrong change. */
export interface Fault {
  what: string;
  note?: string;
  stage?: string | undefined;
  before?: string | undefined;
  after?: string | undefined;
}

/** Counts by label, in the order of their first use, and the faults behind them. */
export class Sheet {
  readonly counts: Record<string, number> = {};
  readonly faults: Fault[] = [];

  add(label: string, amount: number | boolean = 1): void {
    this.counts[label] = (this.counts[label] ?? 0) + Number(amount);
  }

  addAll(counts: Record<string, number>): void {
    for (const [label, amount] of Object.entries(counts)) this.add(label, amount);
  }
}
