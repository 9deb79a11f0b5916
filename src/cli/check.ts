import { AcceptedFindings } from '../actions/accepted.ts';
import { type CheckResult, check, withoutAccepted } from '../actions/check.ts';
import { hasConfig } from '../config/locate.ts';
import { findNamespace } from '../namespace/find.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { type FileOf, githubCommands, sarifLog } from '../report/check-ci.ts';
import { checkText } from '../report/check-text.ts';
import { safe, shortPath } from '../report/terminal.ts';
import { count, shellWord } from '../text/wording.ts';
import { findTarget, folderTarget, type Target, type TargetFlags } from './folder-target.ts';
import { type ExitCode, inform, print, warnOf } from './output.ts';

interface CheckFlags extends TargetFlags {
  format?: 'text' | 'json' | 'github' | 'sarif';
  accept?: string[];
}

export default async function checkCommand(target: string | undefined, flags: CheckFlags): Promise<ExitCode> {
  const { opened, view } = await open(target, flags);
  const accepted = new AcceptedFindings(opened.namespace.memory, process.cwd());
  const all = await check(opened);
  if (flags.accept) {
    const added = accepted.accept(all.findings, flags.accept);
    if (added > 0)
      inform(`Accepted ${count(added, 'finding')} in ${safe(shortPath(accepted.path))}. Commit that file.`);
  }
  const result = withoutAccepted(all, (finding) => accepted.has(finding));
  const { format = flags.json ? 'json' : 'text' } = flags;
  const fileOf: FileOf = (finding) => accepted.fileOf(finding);
  if (format === 'sarif') print(true, sarifLog(result, fileOf), String);
  else if (format === 'github') print(false, result, () => githubCommands(result, fileOf));
  else {
    const repoOption =
      view.repoOption ?? (target === undefined && result.repairable ? optionFor(opened, result) : undefined);
    print(format === 'json', result, () => checkText(result, { ...view, repoOption }));
  }
  if (format !== 'github') warnOf(result.warnings);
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
