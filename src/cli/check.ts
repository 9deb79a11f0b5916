import { check } from '../actions/check.ts';
import { hasConfig } from '../config/locate.ts';
import { checkText } from '../report/check-text.ts';
import { findTarget, folderTarget, type Target, type TargetFlags } from './folder-target.ts';
import { type ExitCode, print, warnOf } from './output.ts';

export default async function checkCommand(target: string | undefined, flags: TargetFlags): Promise<ExitCode> {
  const { opened, view } = await open(target, flags);
  const result = await check(opened);
  print(flags.json, result, () => checkText(result, view));
  warnOf(result.warnings);
  return result.findings.length > 0 ? 1 : 0;
}

/** Loading modules takes half of this command's time, so the config reader is loaded only if there is a config. */
async function open(target: string | undefined, flags: TargetFlags): Promise<Target> {
  if (hasConfig(flags.config, process.cwd(), process.env))
    return (await import('./target.ts')).openTarget(target, flags);
  return folderTarget(findTarget(target, flags), flags.state);
}
