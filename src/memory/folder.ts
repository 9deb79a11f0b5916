import { compareText } from '../text/lists.ts';
import { Catalog } from './catalog.ts';
import { applyEdit, type Edit } from './edits.ts';
import { INDEX_NAME, isIndexPath, Note } from './note.ts';

/** One file before and after a change. Undefined: the file does not exist. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** A memory folder held in memory. Passes read it, and findings are tried on it before anything is written. */
export class Folder {
  /** Paths that exist and were not read: attachments, symlinks, and files or folders that could not be opened. */
  readonly unread: ReadonlySet<string>;
  readonly #files: Map<string, Note>;
  #sorted?: Note[];
  #catalog?: Catalog;

  constructor(files: Iterable<Note>, unread: Iterable<string> = []) {
    this.#files = new Map(Array.from(files, (file) => [file.path, file]));
    this.unread = new Set(unread);
  }

  /** Every Markdown file, by path. */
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
    return this.#files.get(INDEX_NAME) ?? this.files.find((file) => file.role === 'index');
  }

  /** The index and the pages that it overflowed into. */
  get indexFiles(): Note[] {
    const { index } = this;
    return [...(index ? [index] : []), ...this.files.filter((file) => file.role === 'page')];
  }

  get indexUnread(): boolean {
    return !this.index && [...this.unread].some(isIndexPath);
  }

  get catalog(): Catalog {
    this.#catalog ??= new Catalog(this.files, this.unread);
    return this.#catalog;
  }

  get(path: string): Note | undefined {
    return this.#files.get(path);
  }

  copy(): Folder {
    return new Folder(this.#files.values(), this.unread);
  }

  /** Applies all of the edits or none. Returns them as they landed, and their effect on each file. */
  apply(edits: Edit[]): { edits: Edit[]; files: FileChange[] } | undefined {
    const result = this.preview(edits);
    if (!result) return undefined;
    for (const { path, after } of result.files) {
      if (after === undefined) this.#files.delete(path);
      else this.#files.set(path, new Note(path, after));
    }
    this.#sorted = undefined;
    this.#catalog = undefined;
    return result;
  }

  /** What `apply` would do. */
  preview(edits: Edit[]): { edits: Edit[]; files: FileChange[] } | undefined {
    const files = new Map<string, FileChange>();
    const landed: Edit[] = [];
    for (const edit of edits) {
      const before = this.#files.get(edit.path)?.text;
      const file = files.get(edit.path) ?? { path: edit.path, before, after: before };
      const result = this.unread.has(edit.path) ? undefined : applyEdit(file.after, edit);
      if (!result) return undefined;
      files.set(edit.path, { ...file, after: result.text });
      landed.push(result.landed);
    }
    return { edits: landed, files: [...files.values()] };
  }
}
