import { posix } from 'node:path';
import { groupBy } from '../../text/lists.ts';

/** A file that a commit changed. `before` and `after` are blob ids, and empty where there is no file. */
export interface Change {
  path: string;
  before: string;
  after: string;
}

/** The id of the empty blob, in SHA-1 and in SHA-256. */
const EMPTY = /^(?:e69de29bb2d1d6434b8b|473a0f4c3be8a93681a2)/;
/** Unrelated files share these names. */
const COMMON_NAME =
  /^(?:\.|(?:index|main|mod|lib|app|__\w+__|readme|skill|page|route|layout|utils?|helpers?|types?|config|constants|models?|views?|package|tsconfig|makefile|dockerfile)(?:\.|$))/i;

/** Pairs the files that one commit deleted with those that it added. A doubtful pair could cause a wrong repair. */
export class Renames {
  /** New paths by old paths. */
  readonly found = new Map<string, string>();
  readonly #deleted: Map<string, Change>;
  readonly #added: Map<string, Change>;

  constructor(changes: Change[]) {
    this.#deleted = new Map(changes.filter(({ after }) => !after).map((change) => [change.path, change]));
    this.#added = new Map(changes.filter(({ before }) => !before).map((change) => [change.path, change]));
    if (!this.isOpen) return;
    this.#pairBy((change) => (EMPTY.test(blobOf(change)) ? undefined : blobOf(change)));
    for (const segments of [4, 3, 2]) this.#pairBy(({ path }) => tellingTail(path, segments));
  }

  /** Whether comparing contents could find more pairs. */
  get isOpen(): boolean {
    return this.#deleted.size > 0 && this.#added.size > 0;
  }

  /** Adds the pairs that git found `similar`, and then those that only their names suggest. */
  finish(similar: [from: string, to: string][]): void {
    const copies = groupBy(this.#deleted.values(), blobOf);
    const twins = groupBy(this.#added.values(), blobOf);
    for (const [from, to] of similar) {
      const [before = '', after = ''] = [this.#deleted.get(from)?.before, this.#added.get(to)?.after];
      // Among files with equal contents, git's choice is arbitrary.
      if (copies.get(before)?.length === 1 && twins.get(after)?.length === 1 && !EMPTY.test(before))
        this.#pair(from, to);
    }
    const moves = groupBy(this.found, ([from]) => posix.dirname(from));
    for (const from of this.#deleted.keys()) {
      const folders = new Set(moves.get(posix.dirname(from))?.map(([, to]) => posix.dirname(to)));
      const [folder] = folders;
      if (folder !== undefined && folders.size === 1) this.#pair(from, posix.join(folder, posix.basename(from)));
    }
    this.#pairBy(({ path }) => tellingTail(path, 1));
  }

  /** Whether an added file that has no pair is of the same type as this deleted one. */
  mayHaveMoved(path: string): boolean {
    return [...this.#added.keys()].some((added) => posix.extname(added) === posix.extname(path));
  }

  /** Pairs a deleted file with an added one if only these two have their key. */
  #pairBy(keyOf: (change: Change) => string | undefined): void {
    const added = groupBy(this.#added.values(), (change) => keyOf(change) ?? '');
    for (const [key, [from, rival]] of groupBy(this.#deleted.values(), (change) => keyOf(change) ?? '')) {
      const [to, other] = added.get(key) ?? [];
      if (key !== '' && from && to && !rival && !other) this.#pair(from.path, to.path);
    }
  }

  #pair(from: string, to: string): void {
    if (!this.#added.delete(to)) return;
    this.#deleted.delete(from);
    this.found.set(from, to);
  }
}

function blobOf({ before, after }: Change): string {
  return before || after;
}

/** The last segments of a path, unless any package could have them, as with `src/index.ts`. */
function tellingTail(path: string, segments: number): string | undefined {
  const tail = path.split('/').slice(-segments).join('/');
  const name = tail.replace(/^(?:src|lib|app|tests?)\//, '');
  return !name.includes('/') && COMMON_NAME.test(name) ? undefined : tail;
}
