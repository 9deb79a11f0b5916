import type { Folder } from '../../memory/folder.ts';
import type { RepoReading, RepoSource } from './facts.ts';

/** Looks up the references that a memory makes. `cacheDir` is disposable, and need not exist. */
export async function readRepo(
  _source: RepoSource,
  _memory: { path: string; folder: Folder },
  _cacheDir: string,
): Promise<RepoReading> {
  return { warnings: [] };
}
