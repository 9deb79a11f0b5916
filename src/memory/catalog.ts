import { posix } from 'node:path';
import { groupBy } from '../text/lists.ts';
import { field } from './header.ts';
import { encodeAddress, type Link } from './links.ts';
import { Note, stem, withoutExtension } from './note.ts';
import { isForeign, isLogseqFile, mayBeReversed, otherNames, otherSpellings } from './other-tools.ts';

type NameTable = Map<string, string[]>;
type Address = Pick<Link, 'form' | 'target' | 'isForeign' | 'reversed'>;
type NamesOf = (note: Note) => (string | undefined)[];

export type Resolution =
  | { kind: 'found'; path: string }
  /** The link is broken as written, but exactly one note has that name. */
  | { kind: 'misplaced'; path: string }
  | { kind: 'ambiguous'; paths: string[] }
  | { kind: 'missing' }
  /** No note has that name, but the link may be sound: it may mean an attachment, or be written for another tool. */
  | { kind: 'unfamiliar' }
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
  readonly #resolved = new Map<string, Resolution>();
  readonly #parallel = new Map<string, boolean>();
  readonly #isLogseq: boolean;
  /** Whether some note could not be read, so that its `name:` and title are unknown. */
  readonly hasUnreadNotes: boolean;
  #byFileName?: NameTable;
  #byName?: { exact: NameTable[]; normalised: NameTable[] };

  constructor(files: Note[], unread: ReadonlySet<string>) {
    const paths = [...files.map((file) => file.path), ...unread];
    this.#files = files;
    this.#unread = unread;
    this.#paths = new Set(paths);
    this.#isLogseq = paths.some(isLogseqFile);
    this.hasUnreadNotes = [...unread].some((path) => /\.md$/i.test(path));
    this.#byStem = groupBy(
      paths.filter((path) => /\.md$/i.test(path)),
      stem,
    );
    for (const { path } of files) {
      for (let end = path.indexOf('/'); end !== -1; end = path.indexOf('/', end + 1))
        this.#directories.add(path.slice(0, end));
    }
  }

  resolve(from: string, link: Address): Resolution {
    return this.read(from, link).resolution;
  }

  /** Resolves a link, and returns it in the reading that led there, so that an edit changes the right part. */
  read<T extends Address>(from: string, link: T): { link: T | Link; resolution: Resolution } {
    const resolution = this.#resolve(from, link);
    if (link.form !== 'wiki' || resolution.kind === 'found' || resolution.kind === 'ambiguous')
      return { link, resolution };
    for (const target of otherSpellings(link.target)) {
      const other = this.#resolve(from, { form: 'wiki', target });
      if (other.kind === 'found') return { link, resolution: other };
    }
    // A label often repeats its note's title, so only a file's name can show that the label is the target.
    const { reversed } = link;
    if (reversed && mayBeReversed(link) && this.#filesNamed(reversed.target).length > 0) {
      const other = this.#resolve(from, reversed);
      return { link: reversed, resolution: other.kind === 'found' ? other : { kind: 'unfamiliar' } };
    }
    if (resolution.kind === 'elsewhere') return { link, resolution };
    const mayBeSound =
      isForeign(link) ||
      (this.#isLogseq && link.target.includes('/')) ||
      this.#directories.has(link.target.replace(/\/$/, '')) ||
      this.#filesNamed(link.target).some((path) => !/\.md$/i.test(path));
    return { link, resolution: mayBeSound ? { kind: 'unfamiliar' } : resolution };
  }

  /** The note that a path in plain text names: from the file `from`, from the top, or as the end of just one path. */
  mentioned(from: string, path: string): string | undefined {
    const sameName = this.#byStem.get(stem(path));
    if (!sameName) return undefined;
    const rooted = path.replace(/^(?:.*\/)?memor(?:y|ies)\//, '');
    const exact = [posix.join(posix.dirname(from), path), path, rooted].find((each) => this.#paths.has(each));
    if (exact) return exact;
    const [only, second] = sameName.filter((each) => each.endsWith(`/${path}`));
    return second ? undefined : only;
  }

  /** A dream walks all links many times, so each address is looked up once. */
  #resolve(from: string, { form, target }: Address): Resolution {
    if (target === '') return { kind: 'found', path: from };
    const directory = posix.dirname(from);
    const key = `${form}\0${directory}\0${target}`;
    const resolution = this.#resolved.get(key) ?? this.#lookUp(directory, form, target);
    this.#resolved.set(key, resolution);
    return resolution;
  }

  #lookUp(directory: string, form: Link['form'], target: string): Resolution {
    // Most links name a note in the same directory, and resolving a path is slow.
    const sibling = `${directory === '.' ? '' : `${directory}/`}${target}${/\.md$/i.test(target) ? '' : '.md'}`;
    if (!/[/.]$/.test(target) && this.#paths.has(sibling)) return { kind: 'found', path: sibling };

    const beside = posix.join(directory, target);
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
    if (a === b || !this.hasDirectory(a)) return false;
    const answer = this.#parallel.get(`${a}\0${b}`) ?? [...this.#byStem.values()].some(inBoth);
    this.#parallel.set(`${a}\0${b}`, answer);
    return answer;
  }

  /** The files of any kind, in any directory, that have this name with or without their extension. */
  #filesNamed(target: string): string[] {
    this.#byFileName ??= groupBy(this.#paths, (path) => normaliseName(posix.parse(path).name));
    const { base, name } = posix.parse(target);
    const withExtension = this.#byFileName.get(normaliseName(name))?.filter((path) => path.endsWith(base));
    return this.#byFileName.get(normaliseName(base)) ?? withExtension ?? [];
  }

  #named(target: string): string[] {
    const suffix = `/${withoutExtension(target)}`;
    const byStem = this.#byStem.get(stem(target))?.filter((path) => withoutExtension(`/${path}`).endsWith(suffix));
    if (byStem?.length) return byStem;
    this.#byName ??= this.#nameTables();
    const normalised = normaliseName(target);
    const tables = [
      ...this.#byName.exact.map((table) => table.get(target)),
      ...this.#byName.normalised.map((table) => table.get(normalised)),
    ];
    return tables.find((paths) => paths !== undefined) ?? [];
  }

  #nameTables(): { exact: NameTable[]; normalised: NameTable[] } {
    const unreadNotes = [...this.#unread].filter((path) => /\.md$/i.test(path)).map((path) => new Note(path, ''));
    const notes = [...this.#files, ...unreadNotes];
    const table = (namesOf: NamesOf, key: (name: string) => string): NameTable => {
      const paths: NameTable = new Map();
      for (const note of notes) {
        for (const written of namesOf(note)) {
          if (!written) continue;
          const name = key(written);
          const group = paths.get(name) ?? [];
          if (group.at(-1) !== note.path) group.push(note.path);
          paths.set(name, group);
        }
      }
      return paths;
    };
    const given: NamesOf[] = [(note) => [field(note.header, 'name')], (note) => note.aliases, (note) => [note.title]];
    return {
      exact: given.map((namesOf) => table(namesOf, String)),
      normalised: [(note: Note) => [note.path, stem(note.path)], ...given, otherNames].map((namesOf) =>
        table(namesOf, normaliseName),
      ),
    };
  }

  #behindUnread(path: string): boolean {
    const parent = posix.dirname(path);
    return parent !== '.' && parent !== '/' && (this.#unread.has(parent) || this.#behindUnread(parent));
  }
}
