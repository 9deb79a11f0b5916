// Where Claude Code keeps things, as far as that can be told without opening a log.
import { join, resolve } from 'node:path';
import { checkoutOf, mainCheckout } from './git.ts';
import { expandHome, homeOf, realIfExists, realOfRecorded } from './paths.ts';

/** Claude Code cuts a longer folder name here and appends a hash, which differs between its releases. */
export const LONGEST_NAME = 200;

export function configFolder(env: NodeJS.ProcessEnv, cwd: string): string {
  return realIfExists(resolve(cwd, expandHome(env.CLAUDE_CONFIG_DIR || '~/.claude', homeOf(env))));
}

/** Claude Code's own record, which holds the user's MCP servers. */
export function recordFile(env: NodeJS.ProcessEnv, cwd: string): string {
  return join(env.CLAUDE_CONFIG_DIR ? configFolder(env, cwd) : homeOf(env), '.claude.json');
}

/** The one project folder that every session uses, if the environment names one. */
export function fixedFolderName(env: NodeJS.ProcessEnv): string | undefined {
  return (env.CLAUDE_CONFIG_DIR && env.CLAUDE_CODE_PROJECT_DIR_NAME) || undefined;
}

/** The main checkout of the repository, or the folder itself outside git. */
export function projectRoot(cwd: string): string {
  const folder = realOfRecorded(cwd);
  const checkout = checkoutOf(folder);
  return checkout ? mainCheckout(checkout) : folder;
}

/** The names that a path's folder may have. Claude Code composes accents first (NFC), but has not always done so. */
export function namesOf(path: string): string[] {
  const forms = [path.normalize('NFC'), path, path.normalize('NFD')];
  return [...new Set(forms.map((form) => form.replace(/[^a-zA-Z0-9]/g, '-')))];
}
