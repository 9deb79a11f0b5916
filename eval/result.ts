import type { Move } from '../src/state/finding.ts';
import type { Remark } from '../src/state/runs.ts';
import type { Files } from './scenario.ts';

/** The outcome of running one system on one namespace. The files are scored; the stages only explain a miss. */
export interface Result {
  after: Files;
  /** The files after every held change is accepted. */
  reviewed: Files;
  moves: Move[];
  /** What the pipeline's stages reported. The baseline has no stages, so it leaves this undefined. */
  stages?: { suspected: string[]; rejected: Remark[]; doubts: Remark[] };
  second?: { requests: number; changedFiles: number };
  problems: string[];
}

export function changedPaths(before: Files, after: Files): string[] {
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}
