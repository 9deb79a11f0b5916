import type { Turn } from '../evidence/transcripts/turn.ts';
import type { Problem } from '../problem.ts';
import type { Status } from '../state/statuses.ts';
import { clip, count, oneLine } from '../text/wording.ts';
import { statusWord } from './staleness-text.ts';
import { minute, type Paint, paragraphs, safe, shortPath } from './terminal.ts';

interface Hit {
  file: string;
  line: number;
  /** When the turn was said or the note last written, or null if that is unknown. */
  date: string | null;
  /** The matching text, redacted and on one line. */
  excerpt: string;
}

export type NoteHit = Hit & { status: Status; reason: string };
export type TurnHit = Hit & Pick<Turn, 'speaker' | 'kind'>;

export interface SearchResult {
  notes: NoteHit[];
  /** Human turns come first, best match first, and then the others. */
  turns: TurnHit[];
  /** How many notes and turns contain any of the query's words. */
  matches: { notes: number; human: number; other: number };
  /** How many logs there are. */
  transcripts: number;
  problems: Problem[];
}

export function searchText({ notes, turns, matches, transcripts }: SearchResult, paint: Paint): string {
  const section = (title: string, hits: string[][], matching: number): string[] =>
    hits.length > 0
      ? [
          `${paint.bold(title)} ${paint.dim(`(${hits.length} of ${count(matching, 'match', 'matches')})`)}`,
          ...hits.flat(),
        ]
      : [];
  const noteLines = ({ file, line, date, status, reason, excerpt }: NoteHit): string[] => [
    `  ${safe(file)}:${line}  ${statusWord(status, paint)}${date ? paint.dim(`, written ${minute(date)}`) : ''}`,
    `    ${safe(excerpt)}`,
    ...(['fresh', 'unverified', 'unused'].includes(status) ? [] : [`    Why: ${safe(clip(oneLine(reason), 240))}`]),
  ];
  const turnLines = ({ file, line, date, speaker, kind, excerpt }: TurnHit): string[] => [
    `  ${speaker}${kind === 'call' ? "'s call" : ''}, ${date ? minute(date) : 'date unknown'}  ${paint.dim(`${safe(shortPath(file))}:${line}`)}`,
    `    ${safe(excerpt)}`,
  ];
  const byHuman = turns.filter(({ speaker }) => speaker === 'human');
  const byOthers = turns.filter(({ speaker }) => speaker !== 'human');
  return paragraphs(
    notes.length + turns.length === 0 ? ['Nothing matches. Try other words.'] : [],
    section('Notes', notes.map(noteLines), matches.notes),
    section('Said by a human', byHuman.map(turnLines), matches.human),
    section('From the agent and its tools', byOthers.map(turnLines), matches.other),
    transcripts === 0 ? ['No transcripts were found, so only the notes were searched.'] : [],
  );
}
