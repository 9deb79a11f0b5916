import { userConfigPath } from '../config/locate.ts';
import { shortPath } from './terminal.ts';

/** How to give a model to the namespaces of a config. With no config, it is for Claude Code's projects. */
export function modelStep(config: string | undefined, env: NodeJS.ProcessEnv): string {
  return config === undefined || config === userConfigPath(env)
    ? 'Choose a model, such as your Claude Code login: memdream setup'
    : `Put "via: claude-login" in ${shortPath(config)} to use your Claude Code login, or set ANTHROPIC_API_KEY.`;
}
