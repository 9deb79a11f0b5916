import { check } from '../dream/check.ts';
import { checkText } from '../report/check-text.ts';
import { type ExitCode, print } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

export default async function checkCommand(target: string | undefined, flags: TargetFlags): Promise<ExitCode> {
  const { namespace, store, view } = openTarget(target, flags);
  const result = await check(store, namespace.rules);
  print(flags.json, result, () => checkText(result, view));
  return result.findings.length > 0 ? 1 : 0;
}
