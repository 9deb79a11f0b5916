import { digest } from '../src/text/digest.ts';

/** A random number generator that gives the same sequence for the same seed on any machine. */
export class Random {
  readonly #seed: string;
  #draws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  below(limit: number): number {
    return Number.parseInt(digest(`${this.#seed} ${this.#draws++}`).slice(0, 8), 16) % limit;
  }

  uuid(): string {
    return digest(`${this.#seed} ${this.#draws++}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}
