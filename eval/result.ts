import type { Move } from '../src/state/finding.ts';
import type { Remark } from '../src/state/runs.ts';
import type { Files } from './scenario.ts';

/** What a system made of a namespace. The files are scored; the rest only explains a miss. */
export interface Result {
  after: Files;
  /** With every held change accepted. */
  reviewed: Files;
  moves: Move[];
  /** Absent for the baseline, which has no stages. */
  stages?: { suspected: string[]; rejected: Remark[]; doubts: Remark[] };
  second?: { requests: number; changedFiles: number };
  problems: string[];
}

export function changedPaths(before: Files, after: Files): string[] {
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}
