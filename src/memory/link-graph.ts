import { posix } from 'node:path';
import type { Catalog, Resolution } from './catalog.ts';
import type { Folder } from './folder.ts';
import { hasFragment } from './headings.ts';
import { isGonePage } from './index/gone.ts';
import type { Link } from './links.ts';
import { mentionedNotes } from './mentions.ts';
import { type Note, withoutExtension } from './note.ts';

export interface PlacedLink {
  from: Note;
  link: Link;
}

/** A link whose target is missing, misplaced or ambiguous, or lacks the linked heading. */
export interface BrokenLink extends PlacedLink {
  resolution: Exclude<Resolution, { kind: 'elsewhere' }>;
}

export function brokenLinks(folder: Folder): BrokenLink[] {
  return unresolvedLinks(folder).filter(isFault);
}

/** A link is no fault if it may be sound in another tool, or if it stands on the page for entries whose note is gone. */
export function isFault({ from, resolution }: BrokenLink): boolean {
  return resolution.kind !== 'unfamiliar' && !isGonePage(from);
}

/** A folder gets a new catalog with every change, so the answer for one catalog stays true. */
const unresolved = new WeakMap<Catalog, BrokenLink[]>();
const unreached = new WeakMap<Catalog, Note[]>();

export function unresolvedLinks(folder: Folder): readonly BrokenLink[] {
  const links = unresolved.get(folder.catalog) ?? findUnresolved(folder);
  unresolved.set(folder.catalog, links);
  return links;
}

function findUnresolved(folder: Folder): BrokenLink[] {
  return folder.files.flatMap((from) =>
    (from.role === 'append-only' ? [] : from.linkCandidates).flatMap((candidate) => {
      const { link, resolution } = folder.catalog.read(from.path, candidate);
      if (resolution.kind === 'elsewhere') return [];
      const target = resolution.kind === 'found' ? folder.get(resolution.path) : undefined;
      const works =
        resolution.kind === 'found' && (!target || !link.heading || hasFragment(folder, target, link.heading));
      return !works && from.isLink(link) ? [{ from, link, resolution }] : [];
    }),
  );
}

export function linkedPath(folder: Folder, { from, link }: PlacedLink): string | undefined {
  const resolution = folder.catalog.resolve(from.path, link);
  return resolution.kind === 'found' ? resolution.path : undefined;
}

export function inboundLinks(folder: Folder, paths: string[]): Map<string, PlacedLink[]> {
  const inbound = new Map(paths.map((path): [string, PlacedLink[]] => [path, []]));
  if (paths.length === 0) return inbound;
  for (const from of folder.files) {
    for (const candidate of from.linkCandidates) {
      const { link, resolution } = folder.catalog.read(from.path, candidate);
      const path = resolution.kind === 'found' ? resolution.path : undefined;
      const links = path === undefined || path === from.path ? undefined : inbound.get(path);
      if (links && from.isLink(link)) links.push({ from, link });
    }
  }
  return inbound;
}

/** Finds files that no chain of links or mentions leads to from the index. Hubs are ignored, so members keep their entries. */
export function unreachable(folder: Folder): Note[] {
  const notes = unreached.get(folder.catalog) ?? findUnreached(folder);
  unreached.set(folder.catalog, notes);
  return [...notes];
}

function findUnreached(folder: Folder): Note[] {
  const reached = new Set(folder.index ? [folder.index] : []);
  for (const from of reached) {
    if (from.role === 'hub' || from.role === 'append-only') continue;
    for (const next of mentionedNotes(folder, from).flatMap(({ path }) => folder.get(path) ?? [])) reached.add(next);
    for (const link of from.linkCandidates) {
      const next = folder.get(linkedPath(folder, { from, link }) ?? '');
      if (next && !reached.has(next) && from.isLink(link)) reached.add(next);
    }
  }
  return folder.files.filter((file) => !reached.has(file) && file.role !== 'index' && !file.isReadOnly);
}

const MAX_MISSING = 100;
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N}\p{M} _.-]{0,80}$/u;

/** Lists the paths of notes that are linked to but do not exist, and that could be created under that name. */
export function missingPages(folder: Folder): string[] {
  const paths = brokenLinks(folder)
    .filter(({ resolution }) => resolution.kind === 'missing')
    .map(({ from, link }) =>
      posix.join(
        link.form === 'wiki' && link.target.includes('/') ? '.' : posix.dirname(from.path),
        `${withoutExtension(link.target)}.md`,
      ),
    )
    .filter((path) => folder.catalog.hasDirectory(posix.dirname(path)))
    .filter((path) => PLAIN_NAME.test(posix.basename(path)) && folder.admitsNote(path));
  return [...new Set(paths)].slice(0, MAX_MISSING);
}
