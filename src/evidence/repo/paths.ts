import { posix } from 'node:path';
import type { Whereabouts } from './facts.ts';
import { type Journey, Moves } from './moves.ts';
import { FILES_PER_REFERENCE, type Repository } from './repository.ts';
import { type DefaultTip, isOnDefault, isOnlyHere, PathIndex, withoutExtension } from './trees.ts';

/** How a path in a note may be read. */
interface Reading {
  tail: string;
  /** The path may lie outside the repository, so history says nothing about it. */
  mayBeElsewhere: boolean;
}

/** Finds each cited path: where it is, where it went, or when it was deleted. */
export async function lookUpPaths(repo: Repository, names: string[]): Promise<Map<string, Whereabouts>> {
  const { work, here, tips } = repo;
  const moves = new Moves([repo.staged, ...repo.steps], here);
  const indexes = new Map(tips.map((tip) => [tip, new PathIndex(tip.tree.keys())]));
  const onTip = (tail: string) => (tip: DefaultTip) => indexes.get(tip)?.endingIn(tail).length !== 0;
  const found = new Map<string, Whereabouts>();
  const left = new Map<string, Journey[]>();

  for (const name of names) {
    const { tail, mayBeElsewhere } = readingOf(name, repo);
    if (tail === '') continue;
    const present = here.endingIn(tail);
    const journeys = present.length > 0 || mayBeElsewhere ? [] : journeysOf(tail, name.endsWith('/'), moves);
    const isLive =
      present.length > 0 ||
      [tail, ...journeys.map(({ first }) => first.from)].some(
        (path) => work.exists(path) || work.isInSubmodule(path),
      ) ||
      isOnDefault(tips, onTip(tail), journeys[0]?.first.commit);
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

function readingOf(name: string, { git, here }: Repository): Reading {
  const root = `${git.dir.replaceAll('\\', '/')}/`;
  const typed = name.replaceAll('\\', '/').replaceAll('\0', '');
  const path = posix.normalize(typed.startsWith(root) ? typed.slice(root.length) : typed);
  const tail = path.replace(/^(?:\.\.?\/|[@~#$]\/|\/)+|\/$/g, '');
  const mayBeElsewhere = /^(?:\.\.|~|)\//.test(path);
  const withoutPrefix = tail.startsWith(`${posix.basename(root)}/`)
    ? tail.slice(tail.indexOf('/') + 1)
    : tail.replace(/^[@#$](?=\w+\/)/, '');
  // A prefix that is no alias and not the project's name is a real folder, as `@types` is.
  const isReal = here.endingIn(tail.split('/')[0] ?? '').some((each) => here.folders.has(each));
  return { tail: /^\.*$/.test(tail) ? '' : isReal ? tail : withoutPrefix, mayBeElsewhere };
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
