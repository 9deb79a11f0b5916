import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { idleServer, mcpServer } from '../agent/mcp.ts';
import { hasOwnServer } from '../agent/own-server.ts';
import { type ExitCode, inform, warn } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

export default async function mcpCommand(target: string | undefined, flags: TargetFlags): Promise<ExitCode> {
  const project = process.env.CLAUDE_PROJECT_DIR;
  if (project) process.chdir(project);
  // A mistyped target fails at once. A project with no memory yet may get one while the server runs.
  if (target !== undefined) openTarget(target, flags);
  if (process.stdin.isTTY) inform('Waiting for an MCP client on standard input. Ctrl-C stops it.');
  // The plugin sets a variable and not a flag, so that Claude Code sees the same command as in a project's `.mcp.json`.
  const isSecond = process.env.MEMDREAM_FROM === 'plugin' && hasOwnServer(process.cwd(), process.env);
  serveStdio(isSecond ? idleServer : () => mcpServer(() => openTarget(target, flags)), {
    onerror: (error) => warn(error.message),
  });
  return 0;
}
