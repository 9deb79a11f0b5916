import { posix } from 'node:path';
import type { Whereabouts } from './facts.ts';
import { isCode, isTest } from './file-kinds.ts';
import { FILES_PER_REFERENCE, type Repository } from './repository.ts';
import { definesScripts, scriptFinder } from './scripts.ts';
import { type Holder, type NameKind, Search, type SearchCache } from './search.ts';
import { type DefaultTip, isOnDefault, isOnlyHere, type Tree } from './trees.ts';
import { wordFinder } from './words.ts';

/** What the last reading knew. */
export interface Known {
  search: SearchCache;
  hasCommit: (hash: string) => boolean;
}

export interface NameLookup {
  found: Map<string, Whereabouts>;
  learned: SearchCache;
}

const SYMBOL: NameKind = { isIn: isCode, finder: wordFinder };
const SCRIPT: NameKind = { isIn: definesScripts, finder: scriptFinder };

export function lookUpScripts(repo: Repository, scripts: string[], known: Known): Promise<NameLookup> {
  return lookUp(repo, SCRIPT, scripts, known);
}

export async function lookUpSymbols(repo: Repository, symbols: string[], known: Known): Promise<NameLookup> {
  const { found, learned } = await lookUp(repo, SYMBOL, symbols, known);
  for (const symbol of symbols.filter((each) => found.get(each)?.status !== 'live')) {
    // A module or a command may have its name only from its file or folder.
    const named = repo.here.endingIn(symbol).filter(isCode);
    const files = named.filter((path) => repo.head.has(path)).slice(0, FILES_PER_REFERENCE);
    if (named.length > 0) found.set(symbol, { status: 'live', files });
  }
  return { found, learned };
}

async function lookUp(repo: Repository, kind: NameKind, names: string[], known: Known): Promise<NameLookup> {
  const { git, head, work, tips } = repo;
  const search = new Search(git, kind, names, known.search);
  const index = repo.staged.changes.length > 0 ? work.index : head;
  const trees = names.length > 0 ? [head, index, ...tips.map(({ tree }) => tree)] : [];
  const holders = await search.holders(trees);
  const holdersOf = (name: string, tree: Tree): Holder[] => holders.get(tree)?.get(name) ?? [];

  const unstaged = names.filter((name) => holdersOf(name, index).length === 0);
  const { onDisk, read } = searchWorkTree(repo, kind, unstaged);
  const absent = new Set(unstaged.filter((name) => !onDisk.has(name)));
  const uncommitted = [...absent].filter((name) => holdersOf(name, head).length === 0);
  const removals = await search.removals(uncommitted, repo.steps, known.hasCommit);
  const unreadable = trees.flatMap((tree) => (git.missing.size > 0 ? [...tree] : []));
  const hiddenTypes = new Set(
    unreadable
      .filter(([path, id]) => git.missing.has(id) && kind.isIn(path) && !read.has(id))
      .map(([path]) => posix.extname(path)),
  );

  const found = new Map<string, Whereabouts>();
  for (const name of names) {
    const files = mostTelling(holdersOf(name, head));
    const has = ({ tree }: DefaultTip): boolean => holdersOf(name, tree).length > 0;
    const removal = files[0] === undefined ? removals.get(name) : { file: files[0], commit: repo.staged.commit };
    if (!absent.has(name) || isOnDefault(tips, has, removal?.commit)) found.set(name, { status: 'live', files });
    // The name may have moved to a file that cannot be read.
    else if (removal && !hiddenTypes.has(posix.extname(removal.file)) && !work.isInSubmodule(removal.file))
      found.set(name, { status: 'gone', ...removal, onlyHere: isOnlyHere(tips, has, removal.commit) });
  }
  return { found, learned: search.learned };
}

/** Searches the files whose content git does not have. `read` has the missing blobs that a file stood in for. */
function searchWorkTree(
  { git, work }: Repository,
  kind: NameKind,
  names: string[],
): { onDisk: Set<string>; read: Set<string> } {
  const [onDisk, read] = [new Set<string>(), new Set<string>()];
  if (names.length === 0) return { onDisk, read };
  const find = kind.finder(names);
  for (const path of [...work.index.keys(), ...work.others].filter(kind.isIn)) {
    const id = work.index.get(path);
    const content = id === undefined || git.missing.has(id) || work.isModified(path) ? work.content(path) : undefined;
    if (!content) continue;
    if (id !== undefined) read.add(id);
    for (const name of find(content, path).keys()) onDisk.add(name);
  }
  return { onDisk, read };
}

/** Definitions come before uses, and tests last. */
function mostTelling(holders: Holder[]): string[] {
  const ranked = holders.map(({ path, defines }) => ({ path, rank: (isTest(path) ? 2 : 0) + (defines ? 0 : 1) }));
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, FILES_PER_REFERENCE)
    .map(({ path }) => path);
}
