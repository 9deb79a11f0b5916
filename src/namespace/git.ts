import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { realIfExists } from './paths.ts';

/** Returns the top of the git working tree that contains `folder`, if any. The folder need not exist any more. */
export function checkoutOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : checkoutOf(dirname(folder));
}

/** Returns the main checkout of a linked worktree. Any other checkout, even a submodule, is returned as it is. */
export function mainCheckout(checkout: string): string {
  const { own, shared } = gitFoldersOf(checkout);
  if (own === shared) return checkout;
  return basename(shared) === '.git' ? dirname(shared) : shared;
}

/** The real paths of the folder with a checkout's HEAD and of the one with its refs. They differ in a linked worktree. */
export function gitFoldersOf(checkout: string): { own: string; shared: string } {
  const link = firstLine(join(checkout, '.git'))?.replace(/^gitdir:\s*/, '');
  const own = realIfExists(resolve(checkout, link ?? '.git'));
  return { own, shared: realIfExists(resolve(own, firstLine(join(own, 'commondir')) ?? '.')) };
}

function firstLine(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').split(/\r?\n/)[0];
  } catch {
    // In most checkouts `.git` is a folder, and it has no `commondir`.
    return undefined;
  }
}
