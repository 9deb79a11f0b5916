import { compareText } from '../text/lists.ts';
import { Catalog } from './catalog.ts';
import { applyEdit, type Edit } from './edits.ts';
import { type IndexUse, measure, usageOf } from './index/budget.ts';
import { DEFAULT_LAYOUT, isIndexPath, isWritable, type Layout, unlessDefault } from './layout.ts';
import { Note } from './note.ts';

/** One file before and after a change. A side is undefined if the file does not exist then. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** An in-memory copy of a memory folder. Edits are tried on it before anything is written to disk. */
export class Folder {
  /** Paths that exist but were not loaded: attachments, symlinks, and whatever could not be opened. */
  readonly unread: ReadonlySet<string>;
  readonly layout: Layout;
  readonly #files: Map<string, Note>;
  #sorted?: Note[];
  #pages?: Note[];
  #catalog?: Catalog;

  constructor(files: Iterable<Note>, unread: Iterable<string> = [], layout: Layout = DEFAULT_LAYOUT) {
    const own = (file: Note): Note => (file.layout === layout ? file : new Note(file.path, file.text, layout));
    this.layout = layout;
    this.#files = new Map(Array.from(files, (file) => [file.path, own(file)]));
    this.unread = new Set(unread);
  }

  get files(): Note[] {
    this.#sorted ??= [...this.#files.values()].sort((a, b) => compareText(a.path, b.path));
    return this.#sorted;
  }

  get notes(): Note[] {
    return this.files.filter((file) => file.role === 'note');
  }

  get hubs(): Note[] {
    return this.files.filter((file) => file.role === 'hub');
  }

  get index(): Note | undefined {
    return this.#files.get(this.layout.index) ?? this.files.find((file) => file.role === 'index');
  }

  get indexUse(): IndexUse | undefined {
    const { index, layout } = this;
    if (!index) return undefined;
    return unlessDefault(layout) ? { ...usageOf(index.text, layout.budget), path: index.path } : measure(index.text);
  }

  /** The index and the pages that it overflowed into. */
  get indexFiles(): Note[] {
    const { index } = this;
    this.#pages ??= this.files.filter((file) => file.role === 'page');
    return [...(index ? [index] : []), ...this.#pages];
  }

  get indexUnread(): boolean {
    return !this.index && [...this.unread].some((path) => isIndexPath(path, this.layout));
  }

  get catalog(): Catalog {
    this.#catalog ??= new Catalog(this.files, this.unread);
    return this.#catalog;
  }

  get(path: string): Note | undefined {
    return this.#files.get(path);
  }

  /** Whether a file written at `path` would be an ordinary note. */
  admitsNote(path: string): boolean {
    return isWritable(path, this.layout) && new Note(path, '', this.layout).role === 'note';
  }

  copy(): Folder {
    const copy = new Folder(this.#files.values(), this.unread, this.layout);
    copy.#sorted = this.#sorted;
    copy.#catalog = this.#catalog;
    return copy;
  }

  /** Applies all of the edits or none. Returns them with their actual positions, and each file's change. */
  apply(edits: Edit[]): { edits: Edit[]; files: FileChange[] } | undefined {
    const result = this.preview(edits);
    if (!result) return undefined;
    for (const { path, after } of result.files) {
      if (after === undefined) this.#files.delete(path);
      else this.#files.set(path, new Note(path, after, this.layout));
    }
    this.#sorted = undefined;
    this.#pages = undefined;
    this.#catalog = undefined;
    return result;
  }

  preview(edits: Edit[]): { edits: Edit[]; files: FileChange[] } | undefined {
    const files = new Map<string, FileChange>();
    const landed: Edit[] = [];
    for (const edit of edits) {
      const before = this.#files.get(edit.path)?.text;
      const file = files.get(edit.path) ?? { path: edit.path, before, after: before };
      const isOurs = !this.unread.has(edit.path) && isWritable(edit.path, this.layout);
      const result = isOurs ? applyEdit(file.after, edit) : undefined;
      if (!result) return undefined;
      files.set(edit.path, { ...file, after: result.text });
      landed.push(result.landed);
    }
    return { edits: landed, files: [...files.values()] };
  }
}
