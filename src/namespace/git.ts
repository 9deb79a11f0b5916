import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { realOfRecorded } from './paths.ts';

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

/** The place in the main checkout that corresponds to a folder of a linked worktree. */
export function inMainCheckout(folder: string): string {
  const checkout = checkoutOf(folder);
  return checkout ? join(mainCheckout(checkout), relative(checkout, folder)) : folder;
}

/** The folders from the top of a checkout down to `cwd`. Outside git, that is `cwd` alone. */
export function foldersDownTo(cwd: string): string[] {
  const folder = realOfRecorded(cwd);
  const top = checkoutOf(folder) ?? folder;
  return folder === top ? [folder] : [...foldersDownTo(dirname(folder)), folder];
}

/** The real paths of the folder with a checkout's HEAD and of the one with its refs. They differ in a linked worktree. */
export function gitFoldersOf(checkout: string): { own: string; shared: string } {
  const link = firstLine(join(checkout, '.git'))?.replace(/^gitdir:\s*/, '');
  const own = realOfRecorded(resolve(checkout, link ?? '.git'));
  return { own, shared: realOfRecorded(resolve(own, firstLine(join(own, 'commondir')) ?? '.')) };
}

function firstLine(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').split(/\r?\n/)[0];
  } catch {
    // In most checkouts `.git` is a folder, and it has no `commondir`.
    return undefined;
  }
}
