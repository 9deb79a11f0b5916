import { dirname, join, resolve } from 'node:path';
import { userConfigPath } from '../config/locate.ts';
import { configFolder, recordFile } from '../namespace/claude-paths.ts';
import { homeOf } from '../namespace/paths.ts';

/** The machine that is being set up, and where its files are. */
export interface Places {
  env: NodeJS.ProcessEnv;
  platform: NodeJS.Platform;
  home: string;
  config: string;
  /** The script that the hooks, the server and the timer all start. */
  launcher: string;
  /** What `setup` has added, so that `--remove` takes out nothing else. */
  receipt: string;
  /** When the daily dream last ran, and how it ended. */
  lastDaily: string;
  /** Where launchd writes the daily dream's errors. */
  dailyLog: string;
  /** Exists once the launcher has announced that it cannot start memdream. */
  toldMoved: string;
  /** Claude Code's user settings, which hold the hooks. */
  settings: string;
  /** Claude Code's own record, which holds the user's MCP servers. */
  servers: string;
}

export function placesIn(env: NodeJS.ProcessEnv, platform: NodeJS.Platform = process.platform): Places {
  const [home, config, claude] = [homeOf(env), userConfigPath(env), configFolder(env, process.cwd())];
  const own = (name: string): string => resolve(dirname(config), name);
  return {
    env,
    platform,
    home,
    config,
    launcher: own('memdream'),
    receipt: own('setup.json'),
    lastDaily: own('daily.json'),
    dailyLog: own('daily.log'),
    toldMoved: own('daily.moved'),
    settings: join(claude, 'settings.json'),
    servers: recordFile(env, process.cwd()),
  };
}
