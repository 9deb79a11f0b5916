import { undo } from '../actions/undo.ts';
import { MemdreamError } from '../errors.ts';
import { listFleet } from '../fleet/listing.ts';
import { undoNight } from '../fleet/undo-night.ts';
import { undoneNightText } from '../report/night-text.ts';
import { runText } from '../report/run-text.ts';
import { type ExitCode, print, warnOf } from './output.ts';
import { openFleet, openTarget, type TargetFlags } from './target.ts';

export default async function undoCommand(
  target: string | undefined,
  id: string | undefined,
  flags: TargetFlags & { night?: string },
): Promise<ExitCode> {
  if ((target === undefined) === (flags.night === undefined))
    throw new MemdreamError('Name one thing to undo: either a target (undo ./memory) or a night (undo --night last).');
  if (flags.night) return undoWholeNight(flags.night, flags);

  const { opened, view } = openTarget(target, flags);
  const run = await undo(opened, id);
  print(flags.json, run, () => runText(run, view));
  warnOf(run.problems);
  return run.problems.length > 0 ? 1 : 0;
}

async function undoWholeNight(night: string, flags: TargetFlags): Promise<ExitCode> {
  const fleet = openFleet(flags);
  const result = await undoNight(fleet, listFleet(fleet), night);
  print(flags.json, result, () => undoneNightText(result));
  return result.failed.length > 0 || result.undone.some(({ run }) => run.problems.length > 0) ? 1 : 0;
}
