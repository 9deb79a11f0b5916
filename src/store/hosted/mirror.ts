import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import pLimit from 'p-limit';
import type { Problem } from '../../problem.ts';
import { digest } from '../../text/digest.ts';
import { groupBy } from '../../text/lists.ts';
import { readPlainFile, statOf, writeWhole } from '../disk.ts';
import { parentsOf, within } from '../paths.ts';
import type { Contents, Memory, StoreApi } from './api.ts';

/** The content of a placeholder file. It reads as binary, so no pass edits it and links to it stay valid. */
const PLACEHOLDER = '\0';
/** The limit leaves room for the suffix of a temporary file. */
const MAX_NAME_LENGTH = 200;
const MEMORIES_PER_PAGE = 20;
const AT_ONCE = 4;
const UNFIT = 'Its path cannot be that of a file in a folder, so it was left alone. Rename it in the store.';
const TWINNED =
  'Its path and another differ only in letter case, so both were left alone. Rename or merge them in the store.';

/** The private folder that mirrors a store's memories. */
export class Mirror {
  /** Notes whose change the store refused, each with the reason. They get placeholders, so no change touches them. */
  readonly setAside = new Map<string, string>();
  /** The memories that the last pull skipped. */
  problems: Problem[] = [];
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Writes only the files that differ, so their modification times show when the store changed. */
  async pull(api: StoreApi): Promise<void> {
    const contents = await api.contents();
    const { wanted, problems } = this.#layOut(contents);
    const stale = this.differences(contents);
    const isPlaceholder = (path: string): boolean => wanted.get(path) === digest(PLACEHOLDER);
    const needed = stale.flatMap((path) => (isPlaceholder(path) ? [] : (contents.get(path) ?? [])));
    const texts = await textsOf(api, needed, contents.size);

    const textAt = (path: string): string | undefined =>
      isPlaceholder(path) ? PLACEHOLDER : texts.get(contents.get(path)?.id ?? '');
    // Removals go first: a note's path may have become a folder's, or differ from a new one only in case.
    for (const path of stale.filter((each) => textAt(each) === undefined))
      rmSync(join(this.#folder, path), { force: true });
    for (const path of stale) {
      const [file, text] = [within(this.#folder, path), textAt(path)];
      if (text === undefined) continue;
      if (statOf(file)?.isDirectory()) rmSync(file, { recursive: true });
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeWhole(file, text);
    }
    this.problems = problems;
  }

  /** Returns the paths at which the folder differs from the store. */
  differences(contents: Contents): string[] {
    const { wanted } = this.#layOut(contents);
    const present = readdirSync(this.#folder, { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map((entry) => relative(this.#folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'));
    return [...new Set([...present.filter((path) => !isHidden(path)), ...wanted.keys()])].filter((path) => {
      const bytes = readPlainFile(join(this.#folder, path));
      return (bytes && digest(bytes)) !== wanted.get(path);
    });
  }

  /** Works out the digest that each file should have, and which memories must be skipped. */
  #layOut(contents: Contents): { wanted: Map<string, string>; problems: Problem[] } {
    const paths = [...contents.keys()];
    const usable = paths.filter((path) => isFit(path) && !isHidden(path));
    const spellings = groupBy([...new Set(usable.flatMap(withParents))], folded);
    const hasTwin = (path: string): boolean => withParents(path).some((each) => spellings.get(folded(each))?.[1]);
    const wanted = new Map(usable.map((path) => [path, contents.get(path)?.content_sha256 ?? '']));
    const aside = [...usable.filter(hasTwin).map((path) => [path, TWINNED] as const), ...this.setAside];
    for (const [path] of aside) wanted.set(path, digest(PLACEHOLDER));
    const unfit = paths.filter((path) => !isFit(path)).map((path) => [path, UNFIT] as const);
    return { wanted, problems: [...unfit, ...aside].map(([file, message]) => ({ rule: 'left-alone', file, message })) };
  }
}

/** Fetches texts by id, in whichever way takes fewer requests. A memory that was deleted meanwhile is left out. */
async function textsOf(api: StoreApi, needed: Memory[], total: number): Promise<Map<string, string>> {
  const fetched =
    needed.length > Math.ceil(total / MEMORIES_PER_PAGE)
      ? [...(await api.contents('full')).values()]
      : await pLimit(AT_ONCE).map(needed, ({ id }) => api.memory(id));
  const found = fetched.filter((memory) => memory !== undefined);
  return new Map(found.flatMap(({ id, content }) => (typeof content === 'string' ? [[id, content]] : [])));
}

function isFit(path: string): boolean {
  const names = path.split('/');
  return names.every((name) => !/^\.{0,2}$|[\\\p{Cc}]/u.test(name) && Buffer.byteLength(name) <= MAX_NAME_LENGTH);
}

/** Hidden files are never read as notes, and a commit's temporary files are hidden. */
function isHidden(path: string): boolean {
  return /(?:^|\/)\./.test(path);
}

function withParents(path: string): string[] {
  return [...parentsOf(path), path];
}

function folded(path: string): string {
  return path.normalize().toLowerCase();
}
