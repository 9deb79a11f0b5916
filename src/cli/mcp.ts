import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { mcpServer } from '../agent/mcp.ts';
import { type ExitCode, inform, warn } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

export default async function mcpCommand(target: string | undefined, flags: TargetFlags): Promise<ExitCode> {
  const project = process.env.CLAUDE_PROJECT_DIR;
  if (project) process.chdir(project);
  // A mistyped target fails at once. A project with no memory yet may get one while the server runs.
  if (target !== undefined) openTarget(target, flags);
  if (process.stdin.isTTY) inform('Waiting for an MCP client on standard input. Ctrl-C stops it.');
  const server = (): ReturnType<typeof mcpServer> =>
    mcpServer(() => {
      const { namespace, store, view, configured } = openTarget(target, flags);
      return { namespace, store, settings: configured?.namespace.settings, actor: 'mcp', target: view.target };
    });
  serveStdio(server, { onerror: (error) => warn(error.message) });
  return 0;
}
