import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandHome, homeOf } from '../namespace/paths.ts';

export const CONFIG_NAME = 'memdream.yaml';

/** Where the config is or would be, and whether a person said so. */
export function configPath(
  typed: string | undefined,
  cwd: string,
  env: NodeJS.ProcessEnv,
): { path: string; isChosen: boolean } {
  const chosen = typed ?? (env.MEMDREAM_CONFIG || undefined);
  return { path: resolve(cwd, expandHome(chosen ?? CONFIG_NAME, homeOf(env))), isChosen: chosen !== undefined };
}

export function hasConfig(typed: string | undefined, cwd: string, env: NodeJS.ProcessEnv): boolean {
  const { path, isChosen } = configPath(typed, cwd, env);
  return isChosen || existsSync(path);
}
