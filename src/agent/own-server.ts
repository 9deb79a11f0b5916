import { readFileSync } from 'node:fs';
import { asObject } from '../evidence/transcripts/formats/format.ts';
import { projectRoot, recordFile } from '../namespace/claude-paths.ts';

/** A server with a target serves another memory, and is no duplicate. */
const SERVES_PROJECT = /memdream.* mcp(?: --no-repo| --[\w-]+[ =]\S+)*$/;

/**
 * Whether the user's own Claude Code settings start memdream's MCP server in this project. Claude Code drops a plugin's
 * server only if its command is the very same, and the one that `setup` writes is not.
 */
export function hasOwnServer(cwd: string, env: NodeJS.ProcessEnv): boolean {
  const record = recordIn(recordFile(env, cwd));
  const projects = asObject(record?.projects);
  const project = asObject(projects?.[projectRoot(cwd)] ?? projects?.[cwd]);
  const disabled = [project?.disabledMcpServers].flat();
  return Object.entries({ ...asObject(record?.mcpServers), ...asObject(project?.mcpServers) }).some(
    ([name, server]) => {
      const { command, args } = asObject(server) ?? {};
      return !disabled.includes(name) && SERVES_PROJECT.test([command, args].flat().join(' '));
    },
  );
}

function recordIn(file: string): Record<string, unknown> | undefined {
  try {
    return asObject(JSON.parse(readFileSync(file, 'utf8').trim()));
  } catch {
    // Claude Code starts no server from a file that it cannot read either.
    return undefined;
  }
}
