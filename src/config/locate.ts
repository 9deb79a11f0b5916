import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expandHome, homeOf } from '../namespace/paths.ts';

export const CONFIG_NAME = 'memdream.yaml';

interface ConfigLocation {
  path: string;
  /** True unless the config was merely found in the current folder, where a cloned repository may have put it. */
  isChosen: boolean;
  /** True if the user's own config stands in, because no other was named or found. */
  isFallback: boolean;
}

/** The config that `setup` writes. It lies where env-paths says, which cannot be given an environment. */
export function userConfigPath(env: NodeJS.ProcessEnv): string {
  const home = homeOf(env);
  if (process.platform === 'darwin') return join(home, 'Library', 'Preferences', 'memdream', CONFIG_NAME);
  if (process.platform === 'win32')
    return join(env.APPDATA || join(home, 'AppData', 'Roaming'), 'memdream', 'Config', CONFIG_NAME);
  return resolve(home, env.XDG_CONFIG_HOME || '.config', 'memdream', CONFIG_NAME);
}

/** The path that a flag or MEMDREAM_CONFIG names, else memdream.yaml in `cwd`, whether or not it exists. */
export function nearConfigPath(typed: string | undefined, cwd: string, env: NodeJS.ProcessEnv): string {
  return resolve(cwd, expandHome(typed ?? (env.MEMDREAM_CONFIG || CONFIG_NAME), homeOf(env)));
}

/** The config's path, whether or not it exists. The user's own config comes last. */
export function configPath(typed: string | undefined, cwd: string, env: NodeJS.ProcessEnv): ConfigLocation {
  const [path, users] = [nearConfigPath(typed, cwd, env), userConfigPath(env)];
  const isNamed = typed !== undefined || Boolean(env.MEMDREAM_CONFIG);
  if (!isNamed && !existsSync(path) && existsSync(users)) return { path: users, isChosen: true, isFallback: true };
  return { path, isChosen: isNamed || path === users, isFallback: false };
}

export function hasConfig(typed: string | undefined, cwd: string, env: NodeJS.ProcessEnv): boolean {
  const { path, isChosen } = configPath(typed, cwd, env);
  return isChosen || existsSync(path);
}

/** Whether a command with no target means every namespace. The user's config is found everywhere, so it is no sign. */
export function meansFleet(typed: string | undefined, cwd: string, env: NodeJS.ProcessEnv): boolean {
  return hasConfig(typed, cwd, env) && !configPath(typed, cwd, env).isFallback;
}
