import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import type { Tokens } from '../model/prices.ts';

export interface Payment {
  time: string;
  cost: number;
  tokens: Tokens;
}

/** A line for each request, written as it is paid, so that a dream that never commits is counted too. */
export class Spending {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  add(tokens: Tokens, cost: number): void {
    const payment: Payment = { time: new Date().toISOString(), cost, tokens };
    // The line end comes first, so that a line cut short by a crash cannot swallow the next.
    appendFileSync(this.#path, `\n${JSON.stringify(payment)}`, { mode: 0o600 });
  }

  payments(): Payment[] {
    const lines = existsSync(this.#path) ? readFileSync(this.#path, 'utf8').split('\n') : [];
    return lines.filter((line) => line.endsWith('}}')).map((line) => JSON.parse(line));
  }
}
