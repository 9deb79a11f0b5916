import { isAbsolute, relative, sep } from 'node:path';
import type { Folder } from '../../memory/folder.ts';
import { keyOf, mentionsIn, type Reference } from '../../memory/references.ts';
import { RepoCache } from './cache.ts';
import { type Checkout, cited, type Graph, openCheckout, readGraph } from './checkout.ts';
import { Dates } from './dates.ts';
import type { Commit, RepoFacts, RepoReading, RepoSource, Whereabouts } from './facts.ts';
import { isMarkdown } from './file-kinds.ts';
import { GitError } from './git.ts';
import { HistoryReader } from './history.ts';
import { readListed } from './listed.ts';
import { Merges } from './merges.ts';
import { lookUpScripts, lookUpSymbols } from './names.ts';
import { lookUpPaths } from './paths.ts';
import type { Repository } from './repository.ts';
import { PathIndex, readDefaultTips, readTree } from './trees.ts';
import { WorkTree } from './work-tree.ts';

interface Memory {
  path: string;
  folder: Folder;
  /** The state repeats the notes, so if it is kept in the work tree it must not count as code. */
  stateRoot?: string;
}

/** Looks up the references that a memory makes. `cacheDir` is disposable, and need not exist. */
export async function readRepo(source: RepoSource, memory: Memory, cacheDir?: string): Promise<RepoReading> {
  const checkout = await openCheckout(source);
  if (!checkout) return { warnings: [] };
  const root = checkout.git.dir;
  const warning = (message: string): RepoReading['warnings'] => [{ rule: 'repo-incomplete', file: root, message }];
  try {
    const graph = await readGraph(checkout.git);
    if (!graph)
      return { warnings: warning('The checked-out branch has no commits, so no note was checked against it.') };
    const { facts, gaps } = await lookUpAll(checkout, graph, memory, cacheDir);
    return {
      facts: { root, isNamed: source.isNamed, ...facts },
      warnings: gaps.length > 0 ? warning(gaps.join(' ')) : [],
    };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return {
      warnings: warning(`No note was checked against the repository: ${error.message}. Run \`git fsck\` in it.`),
    };
  }
}

async function lookUpAll(
  checkout: Checkout,
  graph: Graph,
  memory: Memory,
  cacheDir: string | undefined,
): Promise<{ facts: Omit<RepoFacts, 'root' | 'isNamed'>; gaps: string[] }> {
  const { git } = checkout;
  const headCommit = cited(graph.commits.get(graph.head) as Commit);
  const prefix = prefixOf(memory.path, git.dir);
  const isNote = (path: string): boolean => prefix !== undefined && path.startsWith(prefix) && isMarkdown(path);
  const cache = new RepoCache(cacheDir, [git.dir, prefix]);
  const cached = await cache.read(git, graph);
  const history = new HistoryReader(git, isNote);
  const [head, work, staged, { steps, isCut }] = await Promise.all([
    readTree(git, graph.head),
    WorkTree.read(git),
    history.staged(headCommit),
    history.steps(graph, cached.diffs),
  ]);
  const state = memory.stateRoot && prefixOf(memory.stateRoot, git.dir);
  if (state) work.others = work.others.filter((path) => !path.startsWith(state));
  const here = new PathIndex([...work.index.keys(), ...work.others]);
  const repo: Repository = { git, head, work, here, staged, steps, tips: await readDefaultTips(git, graph, head) };

  const mentions = memory.folder.files.flatMap((file) => mentionsIn(file));
  const named = (kind: Reference['kind']): string[] =>
    [...new Set(mentions.filter((mention) => mention.kind === kind).map(({ name }) => name))].sort();
  const hasCommit = (hash: string): boolean => hash in cached.diffs;
  const symbols = await lookUpSymbols(repo, named('symbol'), { search: cached.symbols, hasCommit });
  const scripts = await lookUpScripts(repo, named('script'), { search: cached.scripts, hasCommit });
  const merges = new Merges(checkout, graph);
  const references = byKey({
    path: await lookUpPaths(repo, named('path')),
    symbol: symbols.found,
    script: scripts.found,
    pull: await merges.pulls(named('pull')),
    branch: merges.branches(named('branch')),
  });

  const dates = new Dates(repo, checkout.isShallow);
  const files = dates.files(Object.values(references).flatMap((each) => (each.status === 'live' ? each.files : [])));
  const places = prefix === undefined ? [] : memory.folder.files.map(({ path }) => [path, prefix + path] as const);
  const tracked = new Map(places.filter(([, path]) => head.has(path)));
  const { written, learned } = await dates.written(tracked, cached.dates);
  const listed = await readListed(git, dates, memory.folder, tracked, cached.listed);
  cache.write({
    diffs: Object.fromEntries(steps.map(({ commit, ...diff }) => [commit.hash, diff])),
    symbols: symbols.learned,
    scripts: scripts.learned,
    dates: learned,
    listed: listed.learned,
    missing: [...git.missing],
  });
  const facts = {
    head: headCommit,
    tracksMemory: tracked.size > 0,
    references,
    files,
    written,
    onceListed: listed.notes,
  };
  return { facts, gaps: gapsOf(checkout, repo, isCut || graph.isCut) };
}

/** How the paths in `folder` begin when they are given from `root`, if the folder is inside it. */
function prefixOf(folder: string, root: string): string | undefined {
  const segments = relative(root, folder).split(sep);
  if (segments[0] === '..' || isAbsolute(segments.join(sep))) return undefined;
  return segments[0] === '' ? '' : `${segments.join('/')}/`;
}

function byKey(found: Record<Reference['kind'], Map<string, Whereabouts>>): RepoFacts['references'] {
  const kinds = Object.keys(found) as Reference['kind'][];
  return Object.fromEntries(
    kinds.flatMap((kind) => Array.from(found[kind], ([name, whereabouts]) => [keyOf({ kind, name }), whereabouts])),
  );
}

/** What could not be checked, each with its next step. */
function gapsOf({ git, isShallow, isRebasing }: Checkout, { work }: Repository, isCut: boolean): string[] {
  const gaps = [
    isShallow &&
      'The clone is shallow, so what left before its first commit was not checked. `git fetch --unshallow` gets the rest.',
    isCut && 'The older commits are too many or cannot be read, so what left in them was not checked.',
    git.missing.size > 0 &&
      'The clone lacks the contents of some files, so those were not checked. A full clone has them.',
    isRebasing && 'A rebase is under way, so the commits that it has yet to apply were not checked.',
    work.submodules.some((path) => !work.exists(`${path}/.git`)) &&
      'A submodule is not checked out, so its files were not checked. `git submodule update --init` gets them.',
  ];
  return gaps.filter((gap) => gap !== false);
}
