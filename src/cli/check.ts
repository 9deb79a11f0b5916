import { type CheckResult, check } from '../actions/check.ts';
import { hasConfig } from '../config/locate.ts';
import { findNamespace } from '../namespace/find.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { checkText } from '../report/check-text.ts';
import { safe } from '../report/terminal.ts';
import { shellWord } from '../text/wording.ts';
import { findTarget, folderTarget, type Target, type TargetFlags } from './folder-target.ts';
import { type ExitCode, print, warnOf } from './output.ts';

export default async function checkCommand(target: string | undefined, flags: TargetFlags): Promise<ExitCode> {
  const { opened, view } = await open(target, flags);
  const result = await check(opened);
  const repoOption =
    view.repoOption ?? (target === undefined && result.repairable ? optionFor(opened, result) : undefined);
  print(flags.json, result, () => checkText(result, { ...view, repoOption }));
  warnOf(result.warnings);
  return result.findings.length > 0 ? 1 : 0;
}

/** The suggested offline run names the memory's folder, from which the current project cannot always be found. */
function optionFor({ namespace }: OpenNamespace, { repo }: CheckResult): string | undefined {
  if (!repo) return undefined;
  const found = findNamespace(namespace.memory, { cwd: process.cwd(), env: process.env }).repo;
  return found?.path === repo.root && !found.mustTrack ? undefined : safe(`--repo ${shellWord(repo.root)}`);
}

/** Loading modules takes half of this command's time, so the config reader is loaded only if there is a config. */
async function open(target: string | undefined, flags: TargetFlags): Promise<Target> {
  if (hasConfig(flags.config, process.cwd(), process.env))
    return (await import('./target.ts')).openTarget(target, flags);
  return folderTarget(findTarget(target, flags), flags.state);
}
