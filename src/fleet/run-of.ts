import type { Outcome } from '../dream/dream.ts';
import { MemdreamError } from '../errors.ts';
import type { DreamRun } from '../state/runs.ts';

/** A live dream ends with no run only when it could not first take over the batch that a nightly one left. */
export function runOf({ run, halt }: Outcome): DreamRun {
  if (run) return run;
  throw new MemdreamError(halt?.message ?? 'The batch that it waited for is being cancelled. Run again in a minute.');
}
