import { shortDigest } from '../../text/digest.ts';
import type { Commit } from './facts.ts';
import type { Git } from './git.ts';
import type { Step } from './history.ts';
import type { Tree } from './trees.ts';
import type { Finds } from './words.ts';

/** Where and how one kind of name is looked for. */
export interface NameKind {
  isIn(path: string): boolean;
  finder(names: string[]): (content: Buffer, path: string) => Finds;
}

/** What earlier searches found. Names come from the notes, so only their digests are stored. */
export interface SearchCache {
  /** The names for which every blob in `blobs` was searched. */
  names: string[];
  /** By blob id, the names that it has, and whether it defines them. */
  blobs: Record<string, Record<string, boolean>>;
  /** The newest cached commit that removed each name, or null if none did. */
  removals: Record<string, { hash: string; file: string } | null>;
}

export interface Holder {
  path: string;
  defines: boolean;
}

export interface Removal {
  commit: Commit;
  file: string;
}

/** An old version that is larger than this is data or generated code, and there may be thousands of them. */
const LARGEST_OLD_BLOB = 1_000_000;

/** Looks for a set of names in trees and in history. It reads no blob for a name that the cache has the answer to. */
export class Search {
  /** What to cache for the next search. It has nothing that this one did not need. */
  readonly learned: SearchCache;
  readonly #git: Git;
  readonly #kind: NameKind;
  readonly #known: SearchCache;
  /** Names by their digests. */
  readonly #names: Map<string, string>;

  constructor(git: Git, kind: NameKind, names: string[], known: SearchCache) {
    this.#git = git;
    this.#kind = kind;
    this.#known = known;
    this.#names = new Map(names.map((name) => [shortDigest(name), name]));
    this.learned = { names: [...this.#names.keys()], blobs: {}, removals: {} };
  }

  /** For each tree, the files that have each name. */
  async holders(trees: Tree[]): Promise<Map<Tree, Map<string, Holder[]>>> {
    const paths = new Map<string, string>();
    for (const tree of new Set(trees)) {
      for (const [path, id] of tree) if (!paths.has(id) && this.#kind.isIn(path)) paths.set(id, path);
    }
    const searched = new Set(this.#known.names);
    const fresh = [...this.#names].flatMap(([digest, name]) => (searched.has(digest) ? [] : name));
    const [cached, unread] = [new Map<string, string>(), new Map<string, string>()];
    for (const [id, path] of paths) (this.#known.blobs[id] ? cached : unread).set(id, path);
    const finds = new Map([
      ...(await this.#find(unread, [...this.#names.values()])),
      ...(await this.#find(cached, fresh)),
    ]);
    for (const id of paths.keys()) {
      if (this.#git.missing.has(id)) continue;
      const kept = Object.entries(this.#known.blobs[id] ?? {}).filter(([digest]) => this.#names.has(digest));
      const added = Array.from(finds.get(id) ?? [], ([name, defines]) => [shortDigest(name), defines]);
      this.learned.blobs[id] = Object.fromEntries([...kept, ...added]);
    }
    return new Map(Array.from(new Set(trees), (tree) => [tree, this.#holdersIn(tree)]));
  }

  /** The newest commit that removed each name from a file. `isCached` tells the commits that the last search had. */
  async removals(names: string[], steps: Step[], isCached: (hash: string) => boolean): Promise<Map<string, Removal>> {
    const ages = new Map(steps.map(({ commit }, age) => [commit.hash, age]));
    const found = new Map<string, { age: number; file: string }>();
    const unknown = names.filter((name) => {
      const known = this.#known.removals[shortDigest(name)];
      const age = known ? ages.get(known.hash) : undefined;
      if (known && age !== undefined) found.set(name, { age, file: known.file });
      return known !== null && age === undefined;
    });
    const scan = async (wanted: string[], among: Step[]): Promise<void> => {
      for (const [name, { commit, file }] of await this.#removalsIn(among, wanted)) {
        const age = ages.get(commit.hash) ?? 0;
        if (age < (found.get(name)?.age ?? Infinity)) found.set(name, { age, file });
      }
    };
    await scan(
      names,
      steps.filter(({ commit }) => !isCached(commit.hash)),
    );
    const oldest = unknown.reduce((most, name) => Math.max(most, found.get(name)?.age ?? Infinity), 0);
    await scan(
      unknown,
      steps.slice(0, oldest).filter(({ commit }) => isCached(commit.hash)),
    );

    const removals = new Map<string, Removal>();
    for (const name of names) {
      const { age = -1, file = '' } = found.get(name) ?? {};
      const commit = steps[age]?.commit;
      this.learned.removals[shortDigest(name)] = commit ? { hash: commit.hash, file } : null;
      if (commit) removals.set(name, { commit, file });
    }
    return removals;
  }

  async #removalsIn(steps: Step[], names: string[]): Promise<Map<string, Removal>> {
    const removals = new Map<string, Removal & { defines: boolean }>();
    if (names.length === 0) return removals;
    const edits = steps.flatMap(({ commit, changes }) =>
      changes.filter(({ path, before }) => before && this.#kind.isIn(path)).map((change) => ({ ...change, commit })),
    );
    const paths = new Map<string, string>();
    for (const { path, before, after } of edits) for (const id of [after, before]) if (id) paths.set(id, path);
    const finds = await this.#find(paths, names, LARGEST_OLD_BLOB);
    for (const { path, before, after, commit } of edits) {
      for (const [name, defines] of finds.get(before) ?? []) {
        // A version that could not be read may still have the name.
        if (after && (finds.get(after)?.has(name) ?? true)) continue;
        const other = removals.get(name);
        const isBetter = !other || (other.commit === commit && defines && !other.defines);
        if (isBetter) removals.set(name, { commit, file: path, defines });
      }
    }
    return removals;
  }

  /** `paths` gives a path for each blob id. */
  async #find(paths: Map<string, string>, names: string[], largest?: number): Promise<Map<string, Finds>> {
    const finds = new Map<string, Finds>();
    if (names.length === 0 || paths.size === 0) return finds;
    const find = this.#kind.finder(names);
    for await (const { id, content } of this.#git.blobs(paths.keys(), largest))
      finds.set(id, find(content, paths.get(id) ?? ''));
    return finds;
  }

  #holdersIn(tree: Tree): Map<string, Holder[]> {
    const holders = new Map(Array.from(this.#names.values(), (name): [string, Holder[]] => [name, []]));
    for (const [path, id] of tree) {
      const finds = Object.entries(this.learned.blobs[id] ?? {});
      if (finds.length === 0 || !this.#kind.isIn(path)) continue;
      for (const [digest, defines] of finds) holders.get(this.#names.get(digest) ?? '')?.push({ path, defines });
    }
    return holders;
  }
}
