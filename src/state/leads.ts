import type { Evidence } from '../evidence/evidence.ts';
import { compareText, earliest, groupBy } from '../text/lists.ts';

/** Something that screening noticed, with the turns that show it. */
export interface Lead {
  why: string;
  /** The cited turns, whole, among their neighbours. Redacted. Kept here because transcripts expire. */
  turns: Evidence[];
  cited: string[];
  /** Dreams in which the model gave no usable reply about it. */
  failures: number;
}

/** Screening's word that some turns contradict a subject. It stays queued until it is applied, held or dismissed. */
export interface Suspect extends Lead {
  subject: string;
}

/** Screening's word that some turns hold something worth keeping. It waits until it is asked for, or recurs. */
export interface Lesson extends Lead {
  /** A human stated it as lasting, or asked for it to be kept. */
  asked: boolean;
  /** It has been set beside the other lessons, and found not to be due. */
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

/** Its cited turns as a request numbers them. */
export function numbersOf({ cited }: Lead, shown: Evidence[]): string {
  return cited.map((id) => shown.findIndex((turn) => turn.id === id) + 1).join(', ');
}

/** Sessions by their start, and each by line: timestamps go backwards within a file. Of two copies, the longer. */
export function inOrder(turns: Evidence[]): Evidence[] {
  const unique = Array.from(groupBy(turns, (turn) => turn.id).values(), (copies) =>
    copies.reduce((a, b) => (b.text.length > a.text.length ? b : a)),
  );
  const start = (session: Evidence[]): string => earliest(session.map((turn) => turn.time)) ?? '';
  return [...groupBy(unique, (turn) => turn.file).values()]
    .sort((a, b) => compareText(start(a), start(b)))
    .flatMap((session) => session.sort((a, b) => a.line - b.line));
}
