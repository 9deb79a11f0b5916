import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, isAbsolute } from 'node:path';
import { shippedFile } from '../package.ts';
import { shellWord } from '../text/wording.ts';
import type { Places } from './places.ts';

const MOVED =
  'memdream cannot start, because it or Node has moved, so nothing is dreamed. Install it again if need be, and run: memdream setup';

/** The words that start this memdream, whatever the PATH is. Windows cannot run the script. */
export function launchWords({ launcher, platform }: Places): string[] {
  return platform === 'win32' ? [process.execPath, mainFile()] : [launcher];
}

/**
 * The script that finds Node and memdream. The hooks and the timer share it, so if an upgrade breaks the timer, which
 * nobody watches, it also breaks the hook at a session's start, which tells the user. For a user without that
 * hook, the timer shows one desktop notification.
 */
export function launcherText({ env, settings, toldMoved }: Places): string {
  const defaults = (values: NodeJS.ProcessEnv): string[] =>
    Object.entries(values).flatMap(([name, value]) =>
      value ? `[ -n "$${name}" ] || export ${name}=${shellWord(value)}` : [],
    );
  const { XDG_CONFIG_HOME, XDG_DATA_HOME, CODEX_HOME } = env;
  const forTimer = defaults({ CLAUDE_CONFIG_DIR: env.CLAUDE_CONFIG_DIR && dirname(settings), CODEX_HOME });
  return `${[
    '#!/bin/sh',
    '# Starts memdream for the hooks, the MCP server and the daily dream. "memdream setup" rewrites this file.',
    `node=${shellWord(process.execPath)}`,
    `main=${shellWord(mainFile())}`,
    `folders=${shellWord(lastingPath(env))}`,
    ...defaults({ XDG_CONFIG_HOME, XDG_DATA_HOME }),
    'if [ "$1" = run ]; then',
    ...['PATH=', ...forTimer].map((line) => `  ${line}`),
    'fi',
    `export PATH="\${PATH:+$PATH:}$folders"`,
    '[ -x "$node" ] || node=$(PATH=$folders; command -v node)',
    '[ -n "$node" ] && [ -f "$main" ] && exec "$node" "$main" "$@"',
    `moved=${shellWord(MOVED)}`,
    `told=${shellWord(toldMoved)}`,
    'if [ "$1" = run ] && [ ! -e "$told" ]; then',
    '  : > "$told"',
    '  { osascript -e "display notification \\"$moved\\"" || notify-send "$moved"; } > /dev/null 2>&1',
    'fi',
    '[ "$1" = hook ] || { echo "$moved" >&2; exit 2; }',
    'while read -r line || [ -n "$line" ]; do',
    `  case $line in *'"SessionStart"'*) echo "{\\"systemMessage\\": \\"$moved\\"}" ;; esac`,
    'done',
  ].join('\n')}\n`;
}

function mainFile(): string {
  return shippedFile(JSON.parse(readFileSync(shippedFile('package.json'), 'utf8')).bin.memdream);
}

/** The user's PATH, without the folders that depend on the current project. */
function lastingPath({ PATH = '' }: NodeJS.ProcessEnv): string {
  const isLasting = (folder: string): boolean =>
    isAbsolute(folder) && existsSync(folder) && !folder.includes('node_modules');
  return [...new Set([...PATH.split(delimiter).filter(isLasting), dirname(process.execPath)])].join(delimiter);
}
