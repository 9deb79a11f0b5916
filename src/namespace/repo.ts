import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { MemdreamError } from '../errors.ts';
import type { RepoSource } from '../evidence/repo/facts.ts';
import { checkoutOf, gitFoldersOf } from './git.ts';
import { expandHome, isWithin, realIfExists } from './paths.ts';

/** A repository, with the conditions that are tested only when it is read: a sweep cannot afford to test them. */
export interface RepoPlace extends RepoSource {
  /** Only the memory's location points to this repository, so it counts only if it tracks the memory. */
  mustTrack?: boolean;
  /** A tenant's own folder, which must contain the repository. */
  within?: string;
}

/** The repository that contains `folder`. A home folder under git is no project. */
export function repoAround(folder: string, home: string): RepoPlace | undefined {
  const path = checkoutOf(folder);
  return path === undefined || isWithin(home, path) ? undefined : { path, isNamed: false };
}

/** The repository that contains a memory folder, and so may track it. */
export function repoTracking(memory: string, home: string): RepoPlace | undefined {
  const repo = repoAround(memory, home);
  return repo && { ...repo, mustTrack: true };
}

/** The repository that a flag or an option names. */
export function givenRepo(typed: string, { cwd, home }: { cwd: string; home: string }): RepoPlace {
  const path = realIfExists(resolve(cwd, expandHome(typed, home)));
  if (existsSync(path) && (checkoutOf(path) === path || repoAround(path, home))) return { path, isNamed: true };
  throw new MemdreamError(
    `There is no git repository at ${typed}. Name the project's folder, or leave the option out.`,
  );
}

/** Tests a repository's conditions. Throws if a tenant's repository is not its own. */
export async function isRepoOf(memory: string, { path, mustTrack, within }: RepoPlace): Promise<boolean> {
  if (within !== undefined) assertWithin(path, within);
  if (!mustTrack) return true;
  const { Git, GitError } = await import('../evidence/repo/git.ts');
  try {
    return (await new Git(memory).list(['ls-files', '-z', '--', ':(icase)*.md'])).length > 0;
  } catch (error) {
    if (error instanceof GitError) return false;
    throw error;
  }
}

/** A plain folder belongs to the repository around it, and a symlink or a `.git` file can lead to any other. */
function assertWithin(path: string, folder: string): void {
  const checkout = checkoutOf(realIfExists(path));
  const parts = checkout === undefined ? [] : [checkout, ...Object.values(gitFoldersOf(checkout))];
  if (parts.length > 0 && parts.every((part) => isWithin(part, folder))) return;
  throw new MemdreamError(
    `${path} is not a git repository inside the tenant's own folder. Clone the project there, or remove the folder.`,
  );
}
