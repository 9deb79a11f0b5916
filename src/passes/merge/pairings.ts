import type { Note } from '../../memory/note.ts';
import { follow } from '../../state/ledger.ts';
import type { PassContext } from '../pass.ts';
import type { Nominations } from './nominate.ts';

export type Pair = [Note, Note];

export function keyOf(pair: Pair): string {
  return pair
    .map(({ path }) => path)
    .sort()
    .join('\n');
}

/** The pairs that wait to be compared. They are kept in the ledger, so a capped dream does not pay for them twice. */
export class Pairings {
  readonly #context: PassContext;
  readonly #waiting: Nominations = new Map();

  constructor(context: PassContext) {
    this.#context = context;
    for (const [path, { pairedWith }] of Object.entries(context.state.ledger))
      if (pairedWith) this.#waiting.set(path, pairedWith);
  }

  /** Whether the note has been looked at. */
  has(path: string): boolean {
    return this.#waiting.has(path);
  }

  add(nominations: Nominations): void {
    const { state, plan } = this.#context;
    for (const [path, named] of nominations) {
      const others = named.filter((other) => state.ledger[other] ?? plan.folder.get(other));
      this.#waiting.set(path, others);
      const record = state.ledger[path];
      if (record) record.pairedWith = others;
    }
  }

  /** The waiting pairs of these notes, followed through renames and merges. */
  among(notes: Note[]): Pair[] {
    const allowed = new Set(notes);
    const pairs = [...this.#waiting].flatMap(([path, others]) => others.map((other) => this.#pairOf(path, other)));
    const open = pairs.filter((pair): pair is Pair => pair?.every((note) => allowed.has(note)) ?? false);
    return [...new Map(open.map((pair) => [keyOf(pair), pair])).values()];
  }

  remove(pair: Pair): void {
    for (const [path, others] of [...this.#waiting].filter(([, list]) => list.length > 0)) {
      const left = others.filter((other) => {
        const waiting = this.#pairOf(path, other);
        return !waiting || keyOf(waiting) !== keyOf(pair);
      });
      this.add(new Map([[path, left]]));
    }
  }

  #pairOf(...paths: [string, string]): Pair | undefined {
    const { plan, state } = this.#context;
    const exists = (path: string): boolean => plan.folder.get(path) !== undefined;
    const [a, b] = paths.map((path) =>
      plan.folder.get(exists(path) ? path : (follow(plan.movesAfter(state), path, exists) ?? '')),
    );
    return a && b && a !== b ? [a, b] : undefined;
  }
}
