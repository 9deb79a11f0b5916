import type { Problem } from '../problem.ts';

/** The rule files that were found. Every path is relative to the memory folder. */
export interface Rules {
  files: { path: string; text: string }[];
  faults: (Problem & { rule: 'rule-name' | 'rule-unread' })[];
  /** Imports and symlinks that lead out of their folder. These are only warnings, as they may be intended. */
  warnings: Problem[];
}
