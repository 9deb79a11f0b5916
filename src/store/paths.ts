import { join, posix, sep } from 'node:path';
import { MemdreamError } from '../errors.ts';
import { statOf } from './disk.ts';

/** The two places that a commit writes to. */
export interface StorePaths {
  memory: string;
  /** The namespace's private state directory. */
  dir: string;
}

/** Joins a relative path to `root`. Refuses one that leaves it or passes through a symlink. */
export function within(root: string, path: string): string {
  const leaves = (part: string): boolean => ['', '.', '..'].includes(part) || part.includes(sep) || part.includes('\0');
  if (path.split('/').some(leaves)) {
    throw new MemdreamError(`Refused to write ${JSON.stringify(path)}: it is not a plain path inside ${root}.`);
  }
  const link = parentsOf(path).find((parent) => statOf(join(root, parent))?.isSymbolicLink());
  if (link !== undefined) {
    throw new MemdreamError(`Refused to write ${path}: ${join(root, link)} is a symbolic link. Make it a real folder.`);
  }
  return join(root, path);
}

/** The directories on a relative path, outermost first. */
export function parentsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' || parent === path ? [] : [...parentsOf(parent), parent];
}
