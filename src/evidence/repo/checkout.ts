import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { MemdreamError } from '../../errors.ts';
import type { Commit, RepoSource } from './facts.ts';
import { asLines, Git, GitError } from './git.ts';

export const MOST_COMMITS = 50_000;
const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];

/** A work tree, with a `git` that runs at its root. */
export interface Checkout {
  git: Git;
  /** The directory that all the work trees of the repository share. */
  commonDir: string;
  isShallow: boolean;
  isRebasing: boolean;
}

export interface Branch {
  /** As in `refs/remotes/origin/main`. */
  ref: string;
  /** Without `refs/heads/` or the remote's name. */
  name: string;
  tip: string;
}

/** The commits of the checked-out branch and of the default branch. */
export interface Graph {
  /** Newest first, and no commit after its parent. */
  commits: Map<string, Commit & { parents: string[] }>;
  head: string;
  branches: Branch[];
  /** The default branch, here and on the remote: either may be ahead of the other. */
  defaults: Branch[];
  /** Older commits are left out, because they are too many or cannot be read. */
  isCut: boolean;
}

/** Throws only if the user named the repository. */
export async function openCheckout({ path, isNamed }: RepoSource): Promise<Checkout | undefined> {
  const questions = ['--show-toplevel', '--absolute-git-dir', '--git-common-dir', '--is-shallow-repository'];
  try {
    const [root = '', gitDir = '', commonDir = '', shallow] = await new Git(path).list(['rev-parse', ...questions]);
    return {
      git: new Git(resolve(root)),
      commonDir: resolve(path, commonDir),
      isShallow: shallow === 'true',
      isRebasing: ['rebase-merge', 'rebase-apply'].some((name) => existsSync(resolve(gitDir, name))),
    };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (!isNamed) return undefined;
    throw new MemdreamError(
      error.status === undefined
        ? `${path} cannot be read, because ${error.message} Install git, or use --no-repo.`
        : `${path} is not a git repository that can be read (${error.message}). Name a folder of the project's work tree, or use --no-repo.`,
    );
  }
}

/** Returns undefined if nothing has been committed to the checked-out branch. */
export async function readGraph(git: Git): Promise<Graph | undefined> {
  const [verified, refs] = await Promise.all([
    git.attempt(['rev-parse', '--quiet', '--verify', 'HEAD']),
    git.attempt(['for-each-ref', '--format=%(refname) %(objectname) %(symref)', 'refs/heads', 'refs/remotes']),
  ]);
  const [head] = verified.records;
  if (head === undefined) return undefined;
  const all = refs.records.map((line) => {
    const [ref = '', tip = '', target = ''] = line.split(' ');
    return { ref, name: ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, ''), tip, target };
  });
  const branches = all.filter(({ target }) => target === '');
  const pointers = all.filter(({ name }) => name === 'HEAD');
  const pointer = pointers.find(({ ref }) => ref === 'refs/remotes/origin/HEAD') ?? pointers[0];
  const defaults = defaultsAmong(branches, pointer?.target);

  const tips = asLines([head, ...defaults.map(({ tip }) => tip)]);
  const list = ['rev-list', `--max-count=${MOST_COMMITS}`, '--format=%ct %P%x09%s', '--stdin'];
  const sorted = await git.attempt([...list, '--date-order'], tips);
  // Sorting reads every commit before it writes one. Unsorted, git gets as far as the first that is missing.
  const { records } = sorted.failed ? await git.attempt(list, tips) : sorted;
  const commits: Graph['commits'] = new Map();
  for (let i = 0; i + 1 < records.length; i += 2) {
    const hash = records[i]?.slice('commit '.length) ?? '';
    const [numbers = '', ...subject] = records[i + 1]?.split('\t') ?? [];
    const [seconds, ...parents] = numbers.trim().split(' ');
    const time = new Date(Number(seconds) * 1000).toJSON() ?? new Date(0).toJSON();
    commits.set(hash, { hash, time, subject: subject.join(' '), parents });
  }
  if (!commits.has(head)) throw new GitError('the checked-out commit cannot be read');
  return { commits, head, branches, defaults, isCut: sorted.failed || commits.size === MOST_COMMITS };
}

function defaultsAmong(branches: Branch[], remoteDefault: string | undefined): Branch[] {
  const names = new Set(branches.map(({ name }) => name));
  const name =
    branches.find(({ ref }) => ref === remoteDefault)?.name ??
    (names.size === 1 ? branches[0]?.name : USUAL_DEFAULTS.find((usual) => names.has(usual)));
  const refs = [`refs/heads/${name}`, remoteDefault ?? `refs/remotes/origin/${name}`];
  return branches.filter(({ ref }) => refs.includes(ref));
}

/** The commits that `tip` has, itself included, except those that are only reached through a `known` one. */
export function ancestry({ commits }: Graph, tip: string, known?: { has(hash: string): boolean }): Set<string> {
  const found = new Set([tip]);
  for (const hash of found) {
    for (const parent of commits.get(hash)?.parents ?? []) if (!known?.has(parent)) found.add(parent);
  }
  return found;
}

export function cited({ hash, time, subject }: Commit): Commit {
  return { hash, time, subject };
}
