import type { RepoFacts, Whereabouts } from '../../evidence/repo/facts.ts';
import type { Note } from '../../memory/note.ts';
import { keyOf, type Mention, mentionsIn } from '../../memory/references.ts';
import { withRepairs } from './rewrite.ts';

/** A mention of something that the repository has moved, removed or merged. */
export interface DeadReference extends Mention {
  whereabouts: Exclude<Whereabouts, { status: 'live' }>;
  /** The text that a dream writes over the span. Without it, only the judge or a person can settle the reference. */
  repair?: string | undefined;
}

/** In the order of the text. A hub only repeats its notes, and an append-only file is a record of the past. */
export function deadReferences(file: Note, repo: RepoFacts): DeadReference[] {
  if (file.role === 'hub' || file.role === 'append-only') return [];
  const dead = mentionsIn(file).flatMap((mention) => {
    const whereabouts = repo.references[keyOf(mention)];
    return whereabouts && whereabouts.status !== 'live' ? [{ ...mention, whereabouts }] : [];
  });
  return withRepairs(file, dead, repo);
}
