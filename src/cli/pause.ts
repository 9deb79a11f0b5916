import { existsSync } from 'node:fs';
import { pause } from '../actions/pause.ts';
import { userConfigPath } from '../config/locate.ts';
import { lookUp } from '../config/namespaces.ts';
import { ifReadable } from '../store/neighbours.ts';
import { shellWord } from '../text/wording.ts';
import { type ExitCode, print, warn } from './output.ts';
import { openFleet, openTarget, type TargetFlags } from './target.ts';

export default async function pauseCommand(target: string | undefined, flags: TargetFlags): Promise<ExitCode> {
  const { opened, view } = openTarget(target, flags);
  const changed = await pause(opened);
  const done = changed ? 'Paused. memdream learns, serves and records nothing.' : 'It is paused already.';
  print(flags.json, { paused: true, changed }, () => `${done} To go on: memdream resume ${view.target}\n`);
  ifReadable(() => warnOfOwnConfig(opened.store.memory));
  return 0;
}

/** A pause is stored in one state, and a project's config or --state may name another than the daily dream uses. */
function warnOfOwnConfig(memory: string): void {
  const config = userConfigPath(process.env);
  const fleet = existsSync(config) ? openFleet({ config }) : undefined;
  const namespace = fleet && lookUp(fleet.config, { memory });
  if (!namespace || fleet.open(namespace).isPaused()) return;
  const command = `memdream pause ${shellWord(namespace.name)} --config ${shellWord(config)}`;
  warn(`Your own config keeps another state for this memory, so the daily dream would still read it. Run: ${command}`);
}
