import { pause } from '../actions/pause.ts';
import { type ExitCode, print } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

export default async function pauseCommand(target: string | undefined, flags: TargetFlags): Promise<ExitCode> {
  const { opened, view } = openTarget(target, flags);
  const changed = await pause(opened);
  const done = changed ? 'Paused. memdream learns, serves and records nothing.' : 'It is paused already.';
  print(flags.json, { paused: true, changed }, () => `${done} To go on: memdream resume ${view.target}\n`);
  return 0;
}
