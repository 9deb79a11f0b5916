import { existsSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { digest } from '../text/digest.ts';
import { ignoring } from './disk.ts';
import { move } from './open-elsewhere.ts';

/** Where one namespace's files are in the state root. */
export interface StateFiles {
  key: string;
  dir: string;
  /** A second copy of `consent.json`, which outlives the state directory. */
  consentCopy: string;
  tombstone: string;
  /** Outside `dir`, because `check` writes it, and a state directory would end an erasure. */
  repoCache: string;
}

export const CONSENT_COPIES = 'consent';
export const TOMBSTONES = 'erased';
const REPO_CACHES = 'repo-cache';

export function defaultStateRoot(): string {
  return envPaths('memdream', { suffix: '' }).data;
}

export function keyOfMemory(memory: string): string {
  return digest(memory).slice(0, 16);
}

export function labelOf(memory: string): string {
  return `${basename(dirname(memory))}-${basename(memory)}`
    .replace(/[^A-Za-z\d]+/g, '-')
    .slice(-40)
    .replace(/^-/, '');
}

export function stateFiles(root: string, key: string, name: string = key): StateFiles {
  const [consentCopy, tombstone] = [join(root, CONSENT_COPIES, `${key}.json`), join(root, TOMBSTONES, `${key}.json`)];
  return { key, dir: join(root, name), consentCopy, tombstone, repoCache: join(root, REPO_CACHES, key) };
}

/** The state of a memory that has moved is read where it is, and renamed before the first write. */
export class StatePlace {
  readonly root: string;
  /** The files that are named after the memory's present path. */
  readonly own: StateFiles;
  /** Brings the record by which a moved memory is recognised up to date. */
  recordHome: () => void = () => {};
  #former: StateFiles | undefined;

  constructor(memory: string, stateRoot: string) {
    const key = keyOfMemory(memory);
    this.root = resolve(stateRoot);
    this.own = stateFiles(this.root, key, `${labelOf(memory)}-${key}`);
  }

  /** Another process may finish the move at any time, so each file is looked for where it was. */
  path(part: 'dir' | 'consentCopy' | 'tombstone'): string {
    const former = this.#former?.[part];
    return former !== undefined && existsSync(former) ? former : this.own[part];
  }

  get keys(): string[] {
    return this.#former ? [this.own.key, this.#former.key] : [this.own.key];
  }

  dropRepoCache(): void {
    for (const files of [this.own, this.#former]) if (files) rmSync(files.repoCache, { recursive: true, force: true });
  }

  follow(former: StateFiles): void {
    this.#former = former;
  }

  /** The directory moves last: until it has, the move is recognised again after a crash. */
  finishMove(): void {
    const former = this.#former;
    if (!former) return;
    rmSync(former.repoCache, { recursive: true, force: true });
    for (const part of ['consentCopy', 'tombstone'] as const)
      ignoring(['ENOENT'], () => move(former[part], this.own[part]));
    // A command that could not recognise the memory may have left a directory that holds only caches.
    if (existsSync(former.dir) && !holdsHistory(this.own.dir)) rmSync(this.own.dir, { recursive: true, force: true });
    ignoring(['ENOENT', 'ENOTEMPTY', 'EEXIST'], () => move(former.dir, this.own.dir));
    this.#former = undefined;
  }
}

export function holdsHistory(dir: string): boolean {
  const signs = ['state.json', 'consent.json', 'runs', 'conversations', 'recordings', 'pending.json', 'spend.jsonl'];
  return signs.some((name) => existsSync(join(dir, name)));
}
