import type { Evidence } from '../evidence/evidence.ts';
import { compareText, earliest, groupBy } from '../text/lists.ts';

/** Something that screening noticed, with the turns that show it. */
export interface Lead {
  why: string;
  /** The cited turns and their neighbours, redacted. They are copied here because transcripts expire. */
  turns: Evidence[];
  cited: string[];
  /** The number of dreams in which the model gave no usable reply about this lead. */
  failures: number;
}

/** Turns that seem to contradict a subject. A suspect stays queued until it has been judged. */
export interface Suspect extends Lead {
  subject: string;
  /** Someone has rewritten the words that these turns contradict, so the note is not in doubt while they wait. */
  overtaken?: true | undefined;
}

/** Turns that seem worth remembering. A lesson is written if a human asked for it, or once it recurs. */
export interface Lesson extends Lead {
  /** A human stated the lesson as lasting, or asked for it to be kept. */
  asked: boolean;
  /** The lesson has been compared with the other lessons, and is not due yet. */
  gathered: boolean;
}

/** Lines of a transcript that no screening reply covers. `--full` tries them again. */
export interface Gap {
  file: string;
  fromLine: number;
  toLine: number;
  reason: string;
}

export function subjectPath(id: string): string {
  return id.replace(/(\.md)#.*$/is, '$1');
}

export function citedTurns(list: Lead[]): Evidence[] {
  return list.flatMap(({ turns, cited }) => turns.filter((turn) => cited.includes(turn.id)));
}

export function sizeOf({ turns }: Lead): number {
  return turns.reduce((sum, turn) => sum + turn.text.length, 0);
}

/** The numbers that a request gives to the lead's cited turns. */
export function numbersOf({ cited }: Lead, shown: Evidence[]): string {
  return cited.map((id) => shown.findIndex((turn) => turn.id === id) + 1).join(', ');
}

/** Sorts sessions by start time and turns by line, as timestamps can go backwards. Keeps a turn's longest copy. */
export function inOrder(turns: Evidence[]): Evidence[] {
  const unique = Array.from(groupBy(turns, (turn) => turn.id).values(), (copies) =>
    copies.reduce((a, b) => (b.text.length > a.text.length ? b : a)),
  );
  const start = (session: Evidence[]): string => earliest(session.map((turn) => turn.time)) ?? '';
  return [...groupBy(unique, (turn) => turn.file).values()]
    .sort((a, b) => compareText(start(a), start(b)))
    .flatMap((session) => session.sort((a, b) => a.line - b.line));
}
