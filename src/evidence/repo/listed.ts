import { posix } from 'node:path';
import type { Folder } from '../../memory/folder.ts';
import { field } from '../../memory/header.ts';
import { scanLinks } from '../../memory/links.ts';
import { stem, withoutExtension } from '../../memory/note.ts';
import { shortDigest } from '../../text/digest.ts';
import type { Dates } from './dates.ts';
import type { Git } from './git.ts';

/** The versions of the index that have been read, and a digest of each name that any of them had. */
export interface ListedCache {
  blobs?: string[];
  names?: string[];
}

const FILE_NAME = /(?<![\p{L}\p{N}_./-])[\p{L}\p{N}_./-]+\.md\b/giu;

/**
 * Finds the notes that any committed version of the index named, by a link or by their file name. `tracked` gives each
 * file's path in the repository, by its path in the memory.
 */
export async function readListed(
  git: Git,
  dates: Dates,
  folder: Folder,
  tracked: Map<string, string>,
  cached: ListedCache,
): Promise<{ notes?: string[]; learned: ListedCache }> {
  const index = tracked.get(folder.index?.path ?? '');
  if (index === undefined) return { learned: {} };
  const blobs = dates.blobsOf(index);
  const versions = new Set(blobs);
  // Another branch may have had versions that this one never had.
  const known = cached.blobs?.every((id) => versions.has(id)) ? cached : {};
  const [read, names, lines] = [new Set(known.blobs), new Set(known.names), new Set<string>()];
  for await (const { id, content } of git.blobs(blobs.filter((each) => !read.has(each)))) {
    read.add(id);
    for (const line of content.toString().split('\n')) lines.add(line);
  }
  for (const line of lines) {
    const targets = [...scanLinks(line).map(({ target }) => target), ...(line.match(FILE_NAME) ?? [])];
    for (const target of targets) names.add(keyOf(target));
  }

  const notes = folder.notes.filter(({ path, header, title, aliases }) => {
    const own = [path, stem(path), tracked.get(path), field(header, 'name'), title, ...aliases];
    return own.some((name) => name && names.has(keyOf(name)));
  });
  return { notes: notes.map(({ path }) => path), learned: { blobs: [...read], names: [...names] } };
}

/** Ignores the differences of spelling that a link may have and still lead to its note. */
function keyOf(name: string): string {
  return shortDigest(withoutExtension(posix.normalize(name)).normalize().toLowerCase().replace(/[-_ ]/g, ''));
}
