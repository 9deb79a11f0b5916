import type { Lead } from '../state/leads.ts';

/** Screening's word that some turns hold something worth keeping. It waits until it is asked for, or recurs. */
export interface Lesson extends Lead {
  /** A human stated it as lasting, or asked for it to be kept. */
  asked: boolean;
  /** It has been set beside the other lessons, and found not to be due. */
  gathered: boolean;
}
