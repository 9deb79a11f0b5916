import { type BigIntStats, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSystemError } from '../../errors.ts';
import { type Git, LARGEST_BLOB } from './git.ts';
import type { Tree } from './trees.ts';

/** An entry of `ls-files --stage --debug`. Its details follow the NUL, and so start the next record. */
const ENTRY = /^(?: {2}.*\n)*(\d+) (\w+) \d\t([\s\S]*)$/;
const DETAILS = /mtime: (\d+):(\d+)\n[\s\S]*?size: (\d+)/;
const SUBMODULE = '160000';
const BILLION = 1_000_000_000n;

/** The index, and the files on disk. Git would run the project's filters to compare the two, so that is done here. */
export class WorkTree {
  readonly index: Tree = new Map();
  readonly submodules: string[] = [];
  /** Untracked and ignored files, and those of submodules. An ignored folder is one entry that ends in a slash. */
  others: string[] = [];
  readonly #git: Git;
  /** The time and size that the index has for each file. */
  readonly #stamps = new Map<string, string>();

  private constructor(git: Git) {
    this.#git = git;
  }

  static async read(git: Git): Promise<WorkTree> {
    const work = new WorkTree(git);
    const others = ['ls-files', '-z', '--others', '--exclude-standard'];
    const [staged, untracked, ignored] = await Promise.all([
      git.text(['ls-files', '-z', '--stage', '--debug']),
      git.list(others),
      git.list([...others, '--ignored', '--directory']),
    ]);
    const records = staged.split('\0');
    for (const [i, record] of records.entries()) {
      const [, mode, id = '', path] = ENTRY.exec(record) ?? [];
      if (path === undefined) continue;
      if (mode === SUBMODULE) work.submodules.push(path);
      else work.index.set(path, id);
      work.#stamps.set(
        path,
        DETAILS.exec(records[i + 1] ?? '')
          ?.slice(1)
          .join() ?? '',
      );
    }
    const nested =
      work.submodules.length > 0 ? await git.attempt(['ls-files', '-z', '--recurse-submodules']) : undefined;
    const inSubmodules = nested?.records.filter((path) => !work.#stamps.has(path)) ?? [];
    work.others = [...untracked, ...ignored, ...inSubmodules, ...work.submodules.map((path) => `${path}/`)];
    return work;
  }

  /** Whether the file on disk may differ from the index. */
  isModified(path: string): boolean {
    const stats = this.#stat(path);
    return !!stats && this.#stamps.get(path) !== [stats.mtimeNs / BILLION, stats.mtimeNs % BILLION, stats.size].join();
  }

  exists(path: string): boolean {
    return this.#stat(path) !== undefined;
  }

  isInSubmodule(path: string): boolean {
    return this.submodules.some((folder) => `${path}/`.startsWith(`${folder}/`));
  }

  /** Reads only a regular file: a symbolic link may lead out of the project. */
  content(path: string): Buffer | undefined {
    const stats = this.#stat(path);
    if (!stats?.isFile() || stats.size > LARGEST_BLOB) return undefined;
    return ifAccessible(() => readFileSync(join(this.#git.dir, path)));
  }

  /** Those of the paths that git would ignore, whether or not they exist. A folder's path ends in a slash. */
  async ignoredAmong(paths: string[]): Promise<Set<string>> {
    // Git dies on a path that leads through a symbolic link.
    const isBehindLink = (path: string): boolean =>
      Array.from(path.matchAll(/\//g)).some(({ index }) => this.#stat(path.slice(0, index))?.isSymbolicLink());
    const input = paths.flatMap((path) => (isBehindLink(path) ? [] : `./${path}\0`)).join('');
    if (input === '') return new Set();
    const { records } = await this.#git.attempt(['check-ignore', '-z', '--no-index', '--stdin'], input);
    return new Set(records.map((path) => path.slice('./'.length)));
  }

  #stat(path: string): BigIntStats | undefined {
    return ifAccessible(() => lstatSync(join(this.#git.dir, path), { bigint: true, throwIfNoEntry: false }));
  }
}

export function ifAccessible<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}
