import { groupBy } from '../../text/lists.ts';
import type { Commit } from './facts.ts';
import type { Departure, Step } from './history.ts';
import { PathIndex } from './trees.ts';

/** One move or deletion, of a file or a folder. `age` counts the newer commits. */
export interface Hop extends Departure {
  commit: Commit;
  age: number;
}

/** The first and the last hop of something that left a path. */
export interface Journey {
  first: Hop;
  last: Hop;
}

/** A folder whose files went several ways has moved only if this share of the moved ones went to one place. */
const CLEAR_MAJORITY = 0.8;

/** Follows files and folders from the paths that they left. */
export class Moves {
  /** Every path that a file has left. */
  readonly former: PathIndex;
  /** Newest first. */
  readonly #hops: Hop[];
  readonly #byPath: Map<string, Hop[]>;
  readonly #here: PathIndex;

  constructor(steps: Step[], here: PathIndex) {
    this.#hops = steps.flatMap(({ departures, commit }, age) => departures.map((each) => ({ ...each, commit, age })));
    this.#byPath = groupBy(this.#hops, ({ from }) => from);
    this.former = new PathIndex(this.#byPath.keys());
    this.#here = here;
  }

  /** A path that was used again has a journey for each file that left it. */
  journeysFrom(path: string): Journey[] {
    const ofFiles = (this.#byPath.get(path) ?? []).map((first) => ({ first, last: this.#followFile(first) }));
    const first = this.former.folders.has(path) ? this.#folderHop(path, Infinity) : undefined;
    return first ? [...ofFiles, { first, last: this.#followFolder(first) }] : ofFiles;
  }

  #followFile(hop: Hop): Hop {
    if (!hop.to) return hop;
    const later = this.#byPath.get(hop.to)?.filter(({ age }) => age < hop.age) ?? [];
    // A file that was deleted and restored goes on from where it was.
    const next = later.findLast(({ to }) => to !== '') ?? (this.#here.has(hop.to) ? undefined : later[0]);
    return next ? this.#followFile(next) : this.#arrived(hop);
  }

  #followFolder(hop: Hop): Hop {
    const next = hop.to && !this.#here.has(hop.to) ? this.#folderHop(hop.to, hop.age) : undefined;
    return next ? this.#followFolder(next) : this.#arrived(hop);
  }

  /** A merge can drop a file without a commit that says so. Its end is then unknown. */
  #arrived(hop: Hop): Hop {
    return hop.to && !this.#here.has(hop.to) ? { ...hop, to: null } : hop;
  }

  /** What became of a folder, in the commits that are newer than `before`. */
  #folderHop(folder: string, before: number): Hop | undefined {
    const isInside = (path: string | null, parent: string): boolean => path?.startsWith(`${parent}/`) === true;
    const exits = this.#hops.filter(
      ({ from, to, age }) => age < before && isInside(from, folder) && !isInside(to, folder),
    );
    const [newest] = exits;
    if (!newest) return undefined;
    const targetOf = ({ from, to }: Hop): string => {
      const rest = from.slice(folder.length);
      return to?.endsWith(rest) ? to.slice(0, -rest.length) : '';
    };
    const moved = exits.filter(({ to }) => to);
    const targets = [...groupBy(moved, targetOf)].filter(([target]) => target !== '');
    const [target = '', votes = []] = targets.sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    // Files that left before the move began say little about it, unless they were most of the folder.
    const since = exits.filter(({ age }) => age <= (votes.at(-1)?.age ?? 0));
    const followed = since.filter(({ to }) => isInside(to, target)).length;
    const isMove =
      followed * 2 > Math.max(since.length, moved.length) &&
      followed >= CLEAR_MAJORITY * since.filter(({ to }) => to).length;
    if (votes[0] && isMove) return { ...votes[0], from: folder, to: target };
    return { ...newest, from: folder, to: newest.to === null ? null : '' };
  }
}
