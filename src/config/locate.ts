import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandHome, homeOf } from '../namespace/paths.ts';

export const CONFIG_NAME = 'memdream.yaml';

type ConfigLocation = { path: string; isChosen: boolean };

/** The config's path, whether or not it exists. `isChosen` means that a flag or MEMDREAM_CONFIG named it. */
export function configPath(typed: string | undefined, cwd: string, env: NodeJS.ProcessEnv): ConfigLocation {
  const chosen = typed ?? (env.MEMDREAM_CONFIG || undefined);
  return { path: resolve(cwd, expandHome(chosen ?? CONFIG_NAME, homeOf(env))), isChosen: chosen !== undefined };
}

export function hasConfig(typed: string | undefined, cwd: string, env: NodeJS.ProcessEnv): boolean {
  const { path, isChosen } = configPath(typed, cwd, env);
  return isChosen || existsSync(path);
}
