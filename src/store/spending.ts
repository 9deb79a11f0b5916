import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { addTokens, type Tokens } from '../model/prices.ts';
import { writeWhole } from './disk.ts';

export interface Payment {
  time: string;
  cost: number;
  tokens: Tokens;
}

/** Logs each request's cost as it is paid, so that a dream that never commits is counted too. */
export class Spending {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  add(tokens: Tokens, cost: number): void {
    const payment: Payment = { time: new Date().toISOString(), cost, tokens };
    appendFileSync(this.#path, lineOf(payment), { mode: 0o600 });
  }

  /** Replaces the payments before `time` with one line that has their sum. The caller holds the run lock. */
  sumBefore(time: string): void {
    const payments = this.payments();
    const old = payments.filter((payment) => payment.time < time);
    if (old.length < 2) return;
    const sum = old.reduce((a, b) => ({ time: b.time, cost: a.cost + b.cost, tokens: addTokens(a.tokens, b.tokens) }));
    const kept = [sum, ...payments.filter((payment) => payment.time >= time)];
    writeWhole(this.#path, kept.map(lineOf).join(''));
  }

  payments(): Payment[] {
    const lines = existsSync(this.#path) ? readFileSync(this.#path, 'utf8').split('\n') : [];
    return lines.flatMap((line) => {
      try {
        return line.endsWith('}}') ? JSON.parse(line) : [];
      } catch {
        return [];
      }
    });
  }
}

/** The line end comes first, so that a line cut short by a crash cannot swallow the next. */
function lineOf(payment: Payment): string {
  return `\n${JSON.stringify(payment)}`;
}
