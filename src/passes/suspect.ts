import type { Turn } from '../transcripts/turn.ts';

/** Screening's word that some turns contradict a subject. It stays queued until it is applied, held or dismissed. */
export interface Suspect {
  subject: string;
  why: string;
  /** The cited turns, whole, among their neighbours. Redacted. Kept here because transcripts expire. */
  turns: Turn[];
  cited: string[];
  /** Dreams in which the judge gave no usable reply. */
  failures: number;
}

export function subjectPath(id: string): string {
  return id.replace(/(\.md)#.*$/is, '$1');
}
