import { MemdreamError } from '../errors.ts';
import type { Verdict } from '../state/runs.ts';
import type { NamedNote } from './decided.ts';
import type { Edited } from './edit.ts';

/** What a person decided on the things that `waiting` lists. */
export interface Decisions {
  /** Ids of held changes, or of their parts. A part that is named by its own id overrides its change. */
  accept?: string[];
  reject?: string[];
  /** What was typed over drafts from `draftOf`. An edit accepts its held change, or settles its doubt. */
  edit?: Edited[];
  /** Ids of doubts, or names of notes. */
  stillTrue?: string[];
  archive?: string[];
}

export function verdictsIn({ edit, ...byId }: Required<Decisions>): [id: string, verdict: Verdict][] {
  const all = Object.entries({ ...byId, edit: edit.map(({ id }) => id) });
  return all.flatMap(([verdict, ids]) => ids.map((id): [string, Verdict] => [id, verdict as Verdict]));
}

const DONE: Record<Verdict, string> = {
  accept: 'accepted',
  reject: 'rejected',
  edit: 'edited',
  stillTrue: 'confirmed',
  archive: 'archived',
};

export function assertOneEach(decisions: Required<Decisions>, notes: Map<string, NamedNote>): void {
  const seen = new Map<string, Verdict>();
  for (const [id, verdict] of verdictsIn(decisions)) {
    const subject = notes.get(id)?.path ?? id;
    const other = seen.get(subject) ?? verdict;
    if (other !== verdict)
      throw new MemdreamError(`${subject} cannot be both ${DONE[other]} and ${DONE[verdict]}. Choose one.`);
    seen.set(subject, verdict);
  }
}
