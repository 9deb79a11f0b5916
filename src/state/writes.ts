import type { NoteAccess } from '../evidence/transcripts/memory-access.ts';
import type { Note } from '../memory/note.ts';
import { compareText, groupBy } from '../text/lists.ts';
import { clip, oneLine } from '../text/wording.ts';
import { datesOf } from './claim-dates.ts';
import type { State } from './state.ts';

/** Where each logged write stands, by its time. The date of a line of a note is the time of the write that brought it. */
export type WritePlaces = Record<string, Pick<NoteAccess, 'session' | 'file' | 'line'>>;

/** A logged write, with what is left of it in the note. */
export interface Introduction extends Pick<NoteAccess, 'session' | 'file' | 'line'> {
  time: string;
  /** The lines of the note that it introduced, counted from 1. */
  lines: number[];
  /** The start of the first of those lines that is not in the header. */
  opening: string;
}

/** Adds newly read writes, and drops those that date no line any more. Call this after `state.claims` is updated. */
export function recordWrites(state: State, found: WritePlaces): void {
  const dates = new Set(Object.values(state.claims));
  const kept = Object.entries({ ...found, ...state.writes }).filter(([time]) => dates.has(time));
  state.writes = kept.length > 0 ? Object.fromEntries(kept.sort(([a], [b]) => compareText(a, b))) : undefined;
}

/** The logged writes that introduced a note's present lines, newest first. */
export function introductionsOf({ path, text, body }: Note, { claims, writes }: State): Introduction[] {
  if (!writes) return [];
  const lines = text.split('\n').map((words, i) => ({ words, number: i + 1, time: datesOf(claims, path, words)[0] }));
  return [...groupBy(lines, ({ time = '' }) => time)]
    .flatMap(([time, own]) => {
      const place = writes[time];
      const first = own.find(({ words }) => body.includes(words)) ?? own[0];
      const opening = clip(oneLine(first?.words ?? ''), 100);
      return place ? { ...place, time, lines: own.map(({ number }) => number), opening } : [];
    })
    .sort((a, b) => compareText(b.time, a.time));
}
