import type { RepoFacts } from '../evidence/repo/facts.ts';
import { parseTime } from '../evidence/transcripts/time.ts';
import { field } from '../memory/header.ts';
import type { Note } from '../memory/note.ts';
import { datesOf } from '../state/claim-dates.ts';
import type { State } from '../state/state.ts';
import { latest } from '../text/lists.ts';

/** When a note was last written. `log` is a write in a transcript, or a change that a dream saw or made. */
export interface Written {
  time: string;
  from: 'log' | 'repository' | 'modified';
}

const SOURCES = { log: '', repository: ' (by its git history)', modified: ' (by its "modified:" field)' };

/** `modified:` comes last, because whoever edits a note may leave that field as it was. */
export function writtenOf(note: Note, { claims }: State, repo: RepoFacts | undefined): Written | undefined {
  const time = latest(datesOf(claims, note.path, note.text, repo?.written[note.path]));
  if (time) return { time, from: datesOf(claims, note.path, note.text).includes(time) ? 'log' : 'repository' };
  const modified = parseTime(field(note.header, 'modified'));
  return modified ? { time: modified, from: 'modified' } : undefined;
}

/** The words that follow a date to say where it comes from. A logged date needs none. */
export function dateSource(from: Written['from'] | null): string {
  return from ? SOURCES[from] : '';
}
