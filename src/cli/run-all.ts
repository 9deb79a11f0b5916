import { dreamAll } from '../fleet/dream-all.ts';
import { estimateAll } from '../fleet/estimate-all.ts';
import { listFleet } from '../fleet/listing.ts';
import { type Overrides, withOverrides } from '../namespace/settings.ts';
import { modelStep } from '../report/model-step.ts';
import { nightEstimateText, nightText, nightWarnings } from '../report/night-text.ts';
import { onInterrupt } from './interrupt.ts';
import { type ExitCode, print, progress, warn } from './output.ts';
import { openFleet, type TargetFlags, viewOf } from './target.ts';

export interface NightFlags extends TargetFlags, Overrides {
  dryRun?: boolean;
  offline?: boolean;
  full?: boolean;
  estimate?: boolean;
}

export async function runAll(flags: NightFlags): Promise<ExitCode> {
  const { json, full, offline, dryRun = false } = flags;
  const fleet = openFleet(flags);
  const { namespaces, failed } = listFleet(fleet);
  if (namespaces.length + failed.length === 0) warn(`${fleet.config.path} matches no memory folder yet.`);
  const listing = {
    namespaces: namespaces.map((namespace) => ({ ...namespace, settings: withOverrides(namespace.settings, flags) })),
    failed,
  };

  if (flags.estimate) {
    const result = await estimateAll(fleet, listing, { full, onProgress: progress });
    print(json, result, () => nightEstimateText(result));
    return result.failed.length > 0 ? 1 : 0;
  }

  const options = { env: process.env, signal: onInterrupt(), full, dryRun, offline, onProgress: progress };
  const night = await dreamAll(fleet, listing, options);
  print(json, night, () => nightText(night, viewOf(`--night ${night.night}`, flags)));
  for (const warning of nightWarnings(night, modelStep(fleet.config.path, process.env))) warn(warning);
  return night.complete ? 0 : 1;
}
