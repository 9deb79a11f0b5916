import { posix } from 'node:path';
import type { RepoFacts } from '../../evidence/repo/facts.ts';
import type { Note } from '../../memory/note.ts';
import type { DeadReference } from './dead.ts';

/** Adds the repair to each moved path that code can safely rewrite. */
export function withRepairs(file: Note, dead: DeadReference[], repo: RepoFacts): DeadReference[] {
  return dead.map((reference) => {
    const { whereabouts, name } = reference;
    if (file.isReadOnly || whereabouts.status !== 'moved') return reference;
    const { from, to, onlyHere } = whereabouts;
    if (posix.basename(from) !== posix.basename(to) || (onlyHere && !repo.tracksMemory)) return reference;
    return name !== from || file.text.includes(to) ? reference : { ...reference, repair: to };
  });
}
