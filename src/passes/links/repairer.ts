import { posix } from 'node:path';
import { normaliseName } from '../../memory/catalog.ts';
import type { Folder } from '../../memory/folder.ts';
import { fragmentFor, hasFragment, headingsOf } from '../../memory/headings.ts';
import type { BrokenLink, PlacedLink } from '../../memory/link-graph.ts';
import { isFault, unresolvedLinks } from '../../memory/link-graph.ts';
import type { Link } from '../../memory/links.ts';
import { isTypo, NearNames, toName } from '../../memory/near-names.ts';
import { stem } from '../../memory/note.ts';
import type { Move } from '../../state/finding.ts';
import type { LinkVerdict } from '../../state/verdicts.ts';
import { groupBy } from '../../text/lists.ts';

export interface LinkKnowledge {
  moves: Move[];
  linkVerdicts: LinkVerdict[];
}

export type Repair =
  | { kind: 'certain' | 'decided'; path: string; heading?: string; because: string }
  | { kind: 'ambiguous'; options: string[] }
  | { kind: 'unknown' };

/** Links with the same key are broken in the same way, and get the same repair. */
export function linkKey({ from, link, resolution }: BrokenLink): string {
  if (resolution.kind === 'found') return `${resolution.path}#${normaliseName(link.heading ?? '')}`;
  return normaliseName(meantPath({ from, link }));
}

/** Where the link expects its note. A wiki link with a directory starts from the top of the folder. */
export function meantPath({ from, link }: PlacedLink): string {
  const fromTop = link.form === 'wiki' && /^[^.].*\//.test(link.target);
  return posix.join(fromTop ? '.' : posix.dirname(from.path), link.target);
}

/** Works out where broken links should lead, without a model. */
export class Repairer {
  readonly #folder: Folder;
  readonly #moves: Map<string, string>;
  readonly #verdicts: Map<string, LinkVerdict>;
  readonly #headings = new Map<string, NearNames<string>>();
  #names?: NearNames<string>;

  constructor(folder: Folder, { moves, linkVerdicts }: LinkKnowledge) {
    this.#folder = folder;
    this.#moves = new Map(moves.map(({ from, to }) => [normaliseName(from), to]));
    this.#verdicts = new Map(linkVerdicts.map((verdict) => [verdict.key, verdict]));
  }

  /** A link that would be left alone is broken after all if its note is known to have moved. */
  get broken(): BrokenLink[] {
    return unresolvedLinks(this.#folder).filter((each) => isFault(each) || this.#movedTo(each));
  }

  /** The broken links outside pinned notes, grouped by `linkKey`. */
  get repairable(): [key: string, links: BrokenLink[]][] {
    const links = this.broken.filter(({ from }) => !from.pinned);
    return [...groupBy(links, linkKey)];
  }

  get names(): NearNames<string> {
    this.#names ??= namesOf(this.#folder);
    return this.#names;
  }

  verdictOn(broken: BrokenLink): LinkVerdict | undefined {
    return this.#verdicts.get(linkKey(broken));
  }

  repair(broken: BrokenLink): Repair {
    const { resolution, link, from } = broken;
    if (resolution.kind === 'found') return this.#repairHeading(broken, resolution.path);
    const moved = this.#movedTo(broken);
    if (moved) return { kind: 'certain', path: moved, because: 'it was renamed or merged' };
    if (resolution.kind === 'ambiguous') return { kind: 'ambiguous', options: resolution.paths };

    const directory = posix.dirname(meantPath(broken));
    const plausible = (path: string): boolean => !this.#folder.catalog.areParallel(directory, posix.dirname(path));
    if (resolution.kind === 'misplaced') {
      if (plausible(resolution.path))
        return { kind: 'certain', path: resolution.path, because: 'no other note has that name' };
    } else {
      const near = nearest(stem(link.target), this.names);
      if (typeof near === 'string' && near !== from.path && plausible(near) && !mayNameUnread(this.#folder, link))
        return { kind: 'certain', path: near, because: 'the name is a slip of a letter or two' };
      if (typeof near !== 'string' && near.length > 1) return { kind: 'ambiguous', options: near };
    }
    const decided = this.verdictOn(broken)?.to;
    const path = decided && (this.#folder.get(decided) ? decided : this.#follow(decided));
    return path ? { kind: 'decided', path, because: 'Claude read the context' } : { kind: 'unknown' };
  }

  #movedTo({ from, link, resolution }: BrokenLink): string | undefined {
    if (resolution.kind === 'found') return undefined;
    return this.#follow(posix.join(posix.dirname(from.path), link.target)) ?? this.#follow(link.target);
  }

  #repairHeading(broken: BrokenLink, path: string): Repair {
    const note = this.#folder.get(path);
    if (!note) return { kind: 'unknown' };
    const headings =
      this.#headings.get(path) ??
      new NearNames(
        [...new Set(headingsOf(this.#folder, note))].map((text) => toName(fragmentFor('inline', text), text)),
      );
    this.#headings.set(path, headings);
    const near = nearest(fragmentFor('inline', broken.link.heading ?? ''), headings);
    if (typeof near === 'string')
      return { kind: 'certain', path, heading: near, because: 'the heading is a slip of a letter or two' };
    if (near.length > 1) return { kind: 'ambiguous', options: near };
    const heading = this.verdictOn(broken)?.to;
    return heading && hasFragment(this.#folder, note, heading)
      ? { kind: 'decided', path, heading, because: 'Claude read the context' }
      : { kind: 'unknown' };
  }

  #follow(name: string): string | undefined {
    const visited = new Set<string>();
    let path = this.#moves.get(normaliseName(name));
    while (path && !visited.has(path)) {
      if (this.#folder.get(path)) return path;
      visited.add(path);
      path = this.#moves.get(normaliseName(path));
    }
    return undefined;
  }
}

/** A dream repairs links several times over the same names, so the latest names are kept with their searches. */
let latest = { paths: '', names: new NearNames<string>([]) };

function namesOf({ notes }: Folder): NearNames<string> {
  const paths = notes.map(({ path }) => path).join('\0');
  if (paths !== latest.paths)
    latest = { paths, names: new NearNames(notes.map(({ path }) => toName(stem(path), path))) };
  return latest.names;
}

/** A wiki link can use a note's `name:` or title, and those are unknown for a note that could not be read. */
export function mayNameUnread(folder: Folder, link: Link): boolean {
  return link.form === 'wiki' && folder.catalog.hasUnreadNotes;
}

/** Returns the one name that `wanted` is certainly a typo of, or else a list of the names that it might mean. */
function nearest(wanted: string, names: NearNames<string>): string | string[] {
  const name = toName(wanted, wanted);
  const near = names.near(name);
  const [only] = near;
  return only && near.length === 1 && isTypo(name, only) ? only.item : near.map(({ item }) => item);
}
