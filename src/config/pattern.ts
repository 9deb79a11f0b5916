import { readdirSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { isWithin, realIfExists } from '../namespace/paths.ts';

export const ID = '{id}';

export function fill(pattern: string, id: string): string {
  return pattern.split(ID).join(id);
}

/** Finds the id for which `pattern` (a name, or one path segment) expands to `text`. */
export function idIn(text: string, pattern: string): string | undefined {
  const fixed = pattern.split(ID);
  const start = pattern.indexOf(ID);
  const id = text.slice(start, start + (text.length - fixed.join('').length) / (fixed.length - 1));
  return id !== '' && fill(pattern, id) === text ? id : undefined;
}

/** An absolute path with `{id}` in it. */
export class PathPattern {
  /** The real path of the folder that has one entry for each tenant. */
  readonly base: string;
  readonly #entry: string;
  readonly #below: string[];

  constructor(path: string) {
    const base = dirname(path.slice(0, path.indexOf(ID) + ID.length));
    const [entry = ID, ...below] = relative(base, path).split(sep);
    this.base = realIfExists(base);
    this.#entry = entry;
    this.#below = below;
  }

  /** Whether the path's parent belongs to one tenant. */
  get hasOwnParent(): boolean {
    return this.#below.length > 0;
  }

  /** The topmost path that belongs to this tenant alone. */
  rootOf(id: string): string {
    return join(this.base, fill(this.#entry, id));
  }

  pathOf(id: string): string {
    return join(this.base, fill([this.#entry, ...this.#below].join(sep), id));
  }

  ids(): string[] {
    return readdirSync(this.base).flatMap((name) => this.#idOf(name));
  }

  /** The ids whose paths could equal, contain or lie inside `path`. */
  idsNear(path: string): string[] {
    if (isWithin(this.base, path)) return this.ids();
    return isWithin(path, this.base) ? this.#idOf(relative(this.base, path).split(sep)[0] ?? '') : [];
  }

  /** Whether `ids()` could ever return this id. */
  admits(id: string): boolean {
    return !id.includes('/') && !id.includes(sep) && !id.includes('\0') && this.#idOf(fill(this.#entry, id)).length > 0;
  }

  #idOf(name: string): string[] {
    const isHidden = name.startsWith('.') && !this.#entry.startsWith('.');
    const id = isHidden || name === 'lost+found' ? undefined : idIn(name, this.#entry);
    return id === undefined ? [] : [id];
  }
}
