import type { Evidence } from '../evidence.ts';

/** One thing said or done in a transcript. */
export type Turn = Omit<Evidence, 'source'>;
