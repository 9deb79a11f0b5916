import { posix } from 'node:path';
import { ancestry, type Graph } from './checkout.ts';
import type { Commit } from './facts.ts';
import type { Git } from './git.ts';

/** Blob ids by path. */
export type Tree = Map<string, string>;

export async function readTree(git: Git, commit: string): Promise<Tree> {
  const tree: Tree = new Map();
  for (const record of await git.list(['ls-tree', '-r', '-z', commit])) {
    const tab = record.indexOf('\t');
    const [, type, id = ''] = record.slice(0, tab).split(' ');
    if (type === 'blob') tree.set(record.slice(tab + 1), id);
  }
  return tree;
}

/** Files and their folders, to be found by the last segments of their paths. */
export class PathIndex {
  readonly files: ReadonlySet<string>;
  readonly folders = new Set<string>();
  readonly #byName = new Map<string, string[]>();

  /** A path that ends in a slash is a folder whose files are not known. */
  constructor(paths: Iterable<string>) {
    const files = new Set<string>();
    for (const path of paths) {
      if (!path.endsWith('/') && !files.has(path)) {
        files.add(path);
        for (const spelling of new Set([path, withoutExtension(path)])) this.#list(spelling, path);
      }
      for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
        const folder = path.slice(0, end);
        if (this.folders.has(folder)) break;
        this.folders.add(folder);
        this.#list(folder, folder);
      }
    }
    this.files = files;
  }

  has(path: string): boolean {
    return this.files.has(path) || this.folders.has(path);
  }

  /** The files and folders whose paths end in `tail`, with or without their extension. The shortest comes first. */
  endingIn(tail: string): string[] {
    const ends = (path: string): boolean => path === tail || path.endsWith(`/${tail}`);
    const named = this.#byName.get(posix.basename(tail)) ?? [];
    return named
      .filter((path) => ends(path) || (this.files.has(path) && ends(withoutExtension(path))))
      .sort((a, b) => a.length - b.length);
  }

  #list(spelling: string, path: string): void {
    const name = spelling.slice(spelling.lastIndexOf('/') + 1);
    const listed = this.#byName.get(name);
    if (listed) listed.push(path);
    else this.#byName.set(name, [path]);
  }
}

export function withoutExtension(path: string): string {
  return path.replace(/(?<=[^/])\.\w+$/, '');
}

/** One tip of the default branch. */
export interface DefaultTip {
  commits: Set<string>;
  tree: Tree;
}

/** Leaves out a tip that is only behind the other. */
export async function readDefaultTips(git: Git, graph: Graph, head: Tree): Promise<DefaultTip[]> {
  const hashes = new Set(graph.defaults.map(({ tip }) => tip));
  const tips = Array.from(hashes, (hash) => ({ hash, commits: ancestry(graph, hash) }));
  const leading = tips.filter((tip) => !tips.some((other) => other !== tip && other.commits.has(tip.hash)));
  return Promise.all(
    leading.map(async ({ hash, commits }) => ({
      commits,
      tree: hash === graph.head ? head : await readTree(git, hash),
    })),
  );
}

/** Whether the default branch has something that `commit` removed here, and not merely because it lacks that commit. */
export function isOnDefault(tips: DefaultTip[], has: (tip: DefaultTip) => boolean, commit?: Commit): boolean {
  return tips.some((tip) => (!commit || tip.commits.has(commit.hash)) && has(tip));
}

/** Whether `commit` is staged or only on this branch, and removed something that the default branch still has. */
export function isOnlyHere(tips: DefaultTip[], has: (tip: DefaultTip) => boolean, { hash }: Commit): boolean {
  return hash === '' || (!tips.some(({ commits }) => commits.has(hash)) && tips.some(has));
}
