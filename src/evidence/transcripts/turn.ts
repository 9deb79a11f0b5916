import type { Evidence } from '../evidence.ts';

export type Turn = Omit<Evidence, 'source'>;
