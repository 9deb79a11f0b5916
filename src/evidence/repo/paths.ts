import { basename } from 'node:path';
import type { Whereabouts } from './facts.ts';
import { type Journey, Moves } from './moves.ts';
import { FILES_PER_REFERENCE, type Repository } from './repository.ts';
import { type DefaultTip, isOnDefault, isOnlyHere, PathIndex, withoutExtension } from './trees.ts';

/** Finds each cited path: where it is, where it went, or when it was deleted. */
export async function lookUpPaths(repo: Repository, names: string[]): Promise<Map<string, Whereabouts>> {
  const { work, here, tips } = repo;
  const moves = new Moves([repo.staged, ...repo.steps], here);
  const indexes = new Map(tips.map((tip) => [tip, new PathIndex(tip.tree.keys())]));
  const onTip = (tail: string) => (tip: DefaultTip) => indexes.get(tip)?.endingIn(tail).length !== 0;
  const found = new Map<string, Whereabouts>();
  const left = new Map<string, Journey[]>();

  for (const name of names) {
    const tail = tailOf(name, repo);
    const present = here.endingIn(tail);
    // A whole path that moved into a folder, as `lib/a.ts` to `src/lib/a.ts`, is still the tail of its new path.
    const mayHaveMovedDown = present.length === 1 && present[0] !== tail && /\/./.test(tail);
    const all = present.length === 0 || mayHaveMovedDown ? journeysOf(tail, name.endsWith('/'), moves) : [];
    const journeys = all.filter(
      ({ first, last }) => !mayHaveMovedDown || (first.from === tail && last.to === present[0]),
    );
    const isLive =
      (present.length > 0 && journeys.length === 0) ||
      [tail, ...journeys.map(({ first }) => first.from)].some(
        (path) => work.exists(path) || work.isInSubmodule(path),
      ) ||
      (!mayHaveMovedDown && isOnDefault(tips, onTip(tail), journeys[0]?.first.commit));
    if (isLive) found.set(name, { status: 'live', files: filesAt(present, repo) });
    else if (journeys.length > 0) left.set(name, journeys);
  }

  // A file that was once committed and is now ignored is made at run time, even if this checkout has not made it.
  const spelled = ({ first: { from } }: Journey): string => (moves.former.folders.has(from) ? `${from}/` : from);
  const ignored = await work.ignoredAmong([...left.values()].flat().map(spelled));
  for (const [name, journeys] of left) {
    const whereabouts: Whereabouts | undefined = journeys.some((journey) => ignored.has(spelled(journey)))
      ? { status: 'live', files: [] }
      : endOf(journeys, ({ last }) =>
          isOnlyHere(tips, (tip) => indexes.get(tip)?.has(last.from) === true, last.commit),
        );
    if (whereabouts) found.set(name, whereabouts);
  }
  return found;
}

/** A note may start a path with the name of the project's folder. */
function tailOf(name: string, { git, here }: Repository): string {
  const [first = '', ...rest] = name.split('/').filter((segment) => segment !== '');
  const isProject = rest.length > 0 && first === basename(git.dir) && here.endingIn(first).length === 0;
  return (isProject ? rest : [first, ...rest]).join('/');
}

/** The newest first. A whole path from the root outranks the paths that only end in it. */
function journeysOf(tail: string, isFolder: boolean, moves: Moves): Journey[] {
  const paths = moves.former.endingIn(tail).filter((path) => !isFolder || moves.former.folders.has(path));
  const whole = paths.filter((path) => tail.includes('/') && [path, withoutExtension(path)].includes(tail));
  const journeys = [...new Set(whole.length > 0 ? whole : paths)].flatMap((path) => moves.journeysFrom(path));
  return journeys.sort((a, b) => a.first.age - b.first.age);
}

/** If the reference could mean several files that went different ways, it has no one new place, and is gone. */
function endOf(journeys: Journey[], isLocal: (journey: Journey) => boolean): Whereabouts | undefined {
  const [newest] = journeys;
  if (!newest || newest.last.to === null) return undefined;
  const { first, last } = newest;
  const agrees = (other: Journey): boolean =>
    other.last.to === last.to || (other.last.to === '' && other.first.from === first.from);
  const rest = { commit: last.commit, onlyHere: isLocal(newest) };
  if (last.to && journeys.every(agrees)) return { status: 'moved', from: first.from, to: last.to, ...rest };
  return { status: 'gone', file: last.from, ...rest };
}

function filesAt(paths: string[], { head, here }: Repository): string[] {
  const files = paths.filter((path) => head.has(path));
  const [folder] = files.length === 0 ? paths.filter((path) => here.folders.has(path)) : [];
  const prefix = `${folder}/`;
  if (folder !== undefined) {
    for (const path of head.keys()) if (path.startsWith(prefix) && files.push(path) === FILES_PER_REFERENCE) break;
  }
  return files.slice(0, FILES_PER_REFERENCE);
}
