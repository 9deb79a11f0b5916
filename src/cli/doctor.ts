import { hasConfig } from '../config/locate.ts';
import { doctor } from '../doctor/doctor.ts';
import { doctorText } from '../report/doctor-text.ts';
import { paintFor } from '../report/terminal.ts';
import { type ExitCode, print, progress } from './output.ts';
import { openFleet, openTarget, type TargetFlags } from './target.ts';

export default async function doctorCommand(target: string | undefined, flags: TargetFlags): Promise<ExitCode> {
  const { env } = process;
  const isConfigured = hasConfig(flags.config, process.cwd(), env);
  const isNamed = target !== undefined || flags.transcripts !== undefined || Boolean(flags.repo);
  const checkup = await doctor({
    openFleet: isConfigured ? () => openFleet({ ...flags, repo: flags.repo === false ? false : undefined }) : undefined,
    openTarget: isNamed || !isConfigured ? () => openTarget(target, flags).opened : undefined,
    isNamed,
    state: flags.state,
    env,
    onProgress: progress,
  });
  print(flags.json, checkup, () => doctorText(checkup, paintFor(process.stdout, env)));
  return checkup.ok ? 0 : 1;
}
