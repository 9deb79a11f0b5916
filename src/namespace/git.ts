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
  try {
    const gitDir = resolve(checkout, firstLine(join(checkout, '.git')).replace(/^gitdir:\s*/, ''));
    const shared = realIfExists(resolve(gitDir, firstLine(join(gitDir, 'commondir'))));
    return basename(shared) === '.git' ? dirname(shared) : shared;
  } catch {
    // Only in a linked worktree is `.git` a file that leads to a `commondir`.
    return checkout;
  }
}

function firstLine(path: string): string {
  return readFileSync(path, 'utf8').split(/\r?\n/)[0] ?? '';
}
