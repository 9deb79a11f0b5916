import { dirname, join } from 'node:path';
import type { Namespace } from '../namespace/namespace.ts';
import { statOf } from '../store/disk.ts';

/** A place that may hold the person's words, and that memdream does not change. */
export interface Copy {
  place: string;
  what: string;
}

export function heldElsewhere({ memory, transcripts, rules = [] }: Namespace): Copy[] {
  const repository = repositoryOf(memory);
  const places = [
    ...transcripts.map((place) => ({ place, what: 'transcripts, which memdream only reads' })),
    ...rules.map(({ path }) => ({ place: path, what: 'rules, which memdream only reads' })),
    ...(repository ? [{ place: repository, what: 'git history, if the notes were ever committed' }] : []),
  ];
  return [
    ...places.filter(({ place }) => statOf(place)),
    { place: "The model's provider", what: 'what was sent to it, for as long as its terms say' },
    { place: 'Your own copies', what: 'backups, exports, saved reports and saved requests' },
  ];
}

export function copyLine({ place, what }: Copy): string {
  return `${place}: ${what}`;
}

function repositoryOf(folder: string): string | undefined {
  if (statOf(join(folder, '.git'))) return join(folder, '.git');
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}
