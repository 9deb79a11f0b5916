import { resume } from '../actions/pause.ts';
import { type ExitCode, print } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

export default async function resumeCommand(target: string | undefined, flags: TargetFlags): Promise<ExitCode> {
  const { opened } = openTarget(target, flags);
  const changed = await resume(opened);
  const text = changed ? 'Resumed. What was said while it was paused stays unread.\n' : 'It is not paused.\n';
  print(flags.json, { paused: false, changed }, () => text);
  return 0;
}
