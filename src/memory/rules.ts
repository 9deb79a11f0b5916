import type { Problem } from '../problem.ts';

/** Every path is relative to the memory folder. */
export interface Rules {
  files: { path: string; text: string }[];
  faults: (Problem & { rule: 'rule-name' | 'rule-unread' })[];
  /** Imports and symlinks that lead out of their folder. They may be as their owner wants them. */
  warnings: Problem[];
}
