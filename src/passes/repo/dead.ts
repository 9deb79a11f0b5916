import type { RepoFacts, Whereabouts } from '../../evidence/repo/facts.ts';
import type { Note } from '../../memory/note.ts';
import { keyOf, type Mention, mentionsIn } from '../../memory/references.ts';
import type { State } from '../../state/state.ts';
import { linesAround, textOf } from '../../text/spans.ts';
import { givesNewPlace, repairOf } from './rewrite.ts';

/** A mention of something that the repository has moved, removed or merged. */
export interface DeadReference extends Mention {
  whereabouts: Exclude<Whereabouts, { status: 'live' }>;
  /** The text that a dream writes over the span. Without it, only the judge or a person can settle the reference. */
  repair?: string | undefined;
}

/** In the order of the text. A hub only repeats its notes, and an append-only file is a record of the past. */
export function deadReferences(file: Note, repo: RepoFacts, claims: State['claims'] = {}): DeadReference[] {
  const { role } = file;
  if (role === 'hub' || role === 'append-only') return [];
  return mentionsIn(file).flatMap((mention): DeadReference[] => {
    const whereabouts = repo.references[keyOf(mention)];
    if (!whereabouts || whereabouts.status === 'live') return [];
    if (whereabouts.status !== 'moved') return [{ ...mention, whereabouts }];
    const moved = { ...mention, whereabouts };
    // A note that has both places tells of the move. In the index, each line stands alone.
    const scope = role === 'note' ? file.text : textOf(file.text, linesAround(file.text, mention));
    if (givesNewPlace(scope, moved)) return [];
    const repair = repairOf(file, moved, repo, claims);
    // A path that only gained a folder in front still works as a tail, and the note may well mean it as one.
    const { from, to } = whereabouts;
    const added = to.endsWith(`/${from}`) ? to.slice(0, -from.length - 1) : undefined;
    if (added && (!repair || file.text[mention.start - 1] === '/' || namesFolder(file.text, added))) return [];
    return [{ ...moved, repair }];
  });
}

function namesFolder(text: string, folder: string): boolean {
  return text.split(/[^\w./-]+/).some((word) => `/${word}/`.includes(`/${folder}/`));
}
