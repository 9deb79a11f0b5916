import { posix } from 'node:path';
import { groupBy } from '../text/lists.ts';
import { field } from './header.ts';
import { encodeAddress, type Link } from './links.ts';
import { Note, stem, withoutExtension } from './note.ts';

type NameTable = Map<string, string[]>;
type NamesOf = (note: Note) => (string | undefined)[];

export type Resolution =
  | { kind: 'found'; path: string }
  /** The link is broken as written, but exactly one note has that name. */
  | { kind: 'misplaced'; path: string }
  | { kind: 'ambiguous'; paths: string[] }
  | { kind: 'missing' }
  /** The target is outside the folder or is not a note, so it is not checked. */
  | { kind: 'elsewhere' };

/** A name without case, separators or `.md`. A separator between digits stays, so that 1-10 is not 11-0. */
export function normaliseName(name: string): string {
  return withoutExtension(name)
    .normalize('NFC')
    .toLowerCase()
    .replace(/[-_\s]+/g, (gap, at, all) =>
      /\d/.test(all.charAt(at - 1)) && /\d/.test(all.charAt(at + gap.length)) ? '-' : '',
    );
}

/** Resolves links by path, stem, `name`, alias or title, and then by the normalised form of any of them. */
export class Catalog {
  readonly #files: Note[];
  readonly #unread: ReadonlySet<string>;
  readonly #paths: Set<string>;
  readonly #directories = new Set<string>();
  readonly #byStem: NameTable;
  #byName?: { exact: NameTable[]; normalised: NameTable[] };

  constructor(files: Note[], unread: ReadonlySet<string>) {
    const paths = [...files.map((file) => file.path), ...unread];
    this.#files = files;
    this.#unread = unread;
    this.#paths = new Set(paths);
    this.#byStem = groupBy(
      paths.filter((path) => /\.md$/i.test(path)),
      stem,
    );
    for (const { path } of files) {
      for (let end = path.indexOf('/'); end !== -1; end = path.indexOf('/', end + 1))
        this.#directories.add(path.slice(0, end));
    }
  }

  resolve(from: string, link: Pick<Link, 'form' | 'target'>): Resolution {
    const { form, target } = link;
    if (target === '') return { kind: 'found', path: from };
    const beside = posix.join(posix.dirname(from), target);
    const rooted = posix.normalize(target.replace(/^\/(?:.*\/)?memor(?:y|ies)\//, '').replace(/^\/+/, ''));
    const exact = [beside, rooted]
      .flatMap((path) => (/\.md$/i.test(path) ? [path] : [`${path}.md`, path]))
      .find((path) => this.#paths.has(path));
    if (exact !== undefined) return { kind: 'found', path: exact };

    const leaves = target.startsWith('/') || beside.split('/')[0] === '..' || this.#behindUnread(beside);
    const looksLikeNote = form === 'wiki' || /\.md$/i.test(target) || /^\.\/.*[^/]$/.test(target);
    if (leaves || !looksLikeNote || (form !== 'wiki' && this.#directories.has(beside))) return { kind: 'elsewhere' };

    const named = form === 'wiki' ? this.#named(target) : [];
    const paths = named.length > 0 ? named : this.#named(posix.basename(target));
    const [path] = paths;
    if (path === undefined) return { kind: 'missing' };
    if (paths.length > 1) return { kind: 'ambiguous', paths };
    return { kind: named.length > 0 ? 'found' : 'misplaced', path };
  }

  /** Returns the address that a link in the file `from` needs to reach the note at `path`. */
  address(from: string, link: Pick<Link, 'form' | 'target'>, path: string): string {
    const relative = posix.relative(`/${posix.dirname(from)}`, `/${path}`);
    if (link.form !== 'wiki') return encodeAddress(relative);
    const short = !link.target.includes('/') && this.#byStem.get(stem(path))?.length === 1;
    if (short) return stem(path);
    const shadow = posix.join(posix.dirname(from), path);
    return withoutExtension(shadow !== path && this.#paths.has(shadow) ? relative : path);
  }

  hasDirectory(path: string): boolean {
    return path === '.' || this.#directories.has(path);
  }

  /** Whether two directories share a file name, as `en/` and `ru/` do. If so, a name alone is ambiguous. */
  areParallel(a: string, b: string): boolean {
    const inBoth = (paths: string[]): boolean =>
      [a, b].every((one) => paths.some((path) => posix.dirname(path) === one));
    return a !== b && this.hasDirectory(a) && [...this.#byStem.values()].some(inBoth);
  }

  #named(target: string): string[] {
    const suffix = `/${withoutExtension(target)}`;
    const byStem = this.#byStem.get(stem(target))?.filter((path) => withoutExtension(`/${path}`).endsWith(suffix));
    if (byStem?.length) return byStem;
    this.#byName ??= this.#nameTables();
    const tables = [
      ...this.#byName.exact.map((table) => table.get(target)),
      ...this.#byName.normalised.map((table) => table.get(normaliseName(target))),
    ];
    return tables.find((paths) => paths !== undefined) ?? [];
  }

  #nameTables(): { exact: NameTable[]; normalised: NameTable[] } {
    const unreadNotes = [...this.#unread].filter((path) => /\.md$/i.test(path)).map((path) => new Note(path, ''));
    const notes = [...this.#files, ...unreadNotes];
    const table = (namesOf: NamesOf, key: (name: string) => string): NameTable => {
      const paths: NameTable = new Map();
      for (const note of notes) {
        for (const name of new Set(namesOf(note).flatMap((each) => (each ? key(each) : [])))) {
          const group = paths.get(name) ?? [];
          group.push(note.path);
          paths.set(name, group);
        }
      }
      return paths;
    };
    const given: NamesOf[] = [(note) => [field(note.header, 'name')], (note) => note.aliases, (note) => [note.title]];
    return {
      exact: given.map((namesOf) => table(namesOf, String)),
      normalised: [(note: Note) => [note.path, stem(note.path)], ...given].map((namesOf) =>
        table(namesOf, normaliseName),
      ),
    };
  }

  #behindUnread(path: string): boolean {
    const parent = posix.dirname(path);
    return parent !== '.' && parent !== '/' && (this.#unread.has(parent) || this.#behindUnread(parent));
  }
}
