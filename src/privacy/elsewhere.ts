import { basename, dirname, join } from 'node:path';
import { isInMemory, type Layout } from '../memory/layout.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { entriesOf } from '../namespace/paths.ts';
import { statOf } from '../store/disk.ts';
import { findLayout } from '../store/find-layout.ts';

/** A place that may hold the person's words, and that memdream does not change. */
export interface OutsideCopy {
  place: string;
  what: string;
}

export function heldElsewhere({ memory, transcripts, rules = [] }: Namespace, layout: Layout): OutsideCopy[] {
  const repository = repositoryOf(memory);
  const places = [
    ...restOfWorkspace(memory, layout),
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

export function copyLine({ place, what }: OutsideCopy): string {
  return `${place}: ${what}`;
}

function restOfWorkspace(memory: string, layout: Layout): OutsideCopy[] {
  const parent = dirname(memory);
  const above = findLayout(parent, undefined);
  const what = "the workspace's index, which is outside the folder that was named";
  if (above.notesIn === basename(memory)) return [{ place: join(parent, above.index), what }];
  const names = entriesOf(memory)
    .map(({ name }) => name)
    .filter((name) => !isInMemory(name, layout) && !/^\.(?:git$|memdream-)/.test(name));
  return names.length > 0 ? [{ place: memory, what: `what is no part of the memory: ${names.join(', ')}` }] : [];
}

function repositoryOf(folder: string): string | undefined {
  if (statOf(join(folder, '.git'))) return join(folder, '.git');
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}
