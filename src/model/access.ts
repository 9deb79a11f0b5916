import type { Batches } from './batch.ts';
import type { Request } from './request.ts';
import type { Transport } from './transport.ts';

/** How a dream gets the replies that are not stored yet. */
export type ModelAccess =
  /** The dream sends no request and uses no stored reply. */
  | { kind: 'offline' }
  /** No model is configured, so the dream uses only stored replies. */
  | { kind: 'none' }
  /** Requests are sent at once. `batches` is used to cancel a batch that an earlier dream left pending. */
  | { kind: 'live'; transport: Transport; batches?: Batches }
  /** Requests are sent as a batch, and the next dream continues with the replies. */
  | { kind: 'batch'; batches: Batches }
  /** Requests are passed to `onRequest`, and the dream changes nothing until all have replies. */
  | { kind: 'export'; onRequest: (request: Request) => void };

interface Via {
  via?: string | undefined;
}

/** The `via` that stands for Claude Code's own command, with the flags that a dream needs. */
export const CLAUDE_LOGIN = 'claude-login';

const CLAUDE_LOGIN_LINE = [
  'claude -p --safe-mode --tools "" --strict-mcp-config --no-session-persistence',
  '--output-format json --model "$MEMDREAM_MODEL" --effort "$MEMDREAM_EFFORT"',
  '--system-prompt "Follow the instructions in the message."',
].join(' ');

/**
 * The shell line and the environment that a `via` stands for. With a key, Claude Code would bill that in place of the
 * login. With CLAUDECODE, which a hook inherits, it would take the dream for a session inside a session.
 */
export function viaCommand(via: string, env: NodeJS.ProcessEnv): { line: string; env: NodeJS.ProcessEnv } {
  if (via.trim().toLowerCase() !== CLAUDE_LOGIN) return { line: via, env };
  return { line: CLAUDE_LOGIN_LINE, env: { ...env, ANTHROPIC_API_KEY: undefined, CLAUDECODE: undefined } };
}

export interface ApiAccess {
  apiKey: string;
  baseUrl?: string | undefined;
  /** A key that spans workspaces must name one in each request. */
  workspaceId?: string | undefined;
}

export function apiAccessIn(env: NodeJS.ProcessEnv): ApiAccess {
  return {
    apiKey: env.ANTHROPIC_API_KEY?.trim() ?? '',
    baseUrl: env.ANTHROPIC_BASE_URL || undefined,
    workspaceId: env.ANTHROPIC_WORKSPACE_ID?.trim() || undefined,
  };
}

/** Only the environment gives a key: never a `.env` file, a profile or a login that happens to be on the machine. */
export function hasModel({ via }: Via, env: NodeJS.ProcessEnv): boolean {
  return Boolean(via || env.ANTHROPIC_API_KEY?.trim());
}

export async function batchesFor(env: NodeJS.ProcessEnv): Promise<Batches | undefined> {
  const modelAccess = await modelAccessFor({}, { env, batch: true });
  return modelAccess.kind === 'batch' ? modelAccess.batches : undefined;
}

/** Prefers the `via` command to the API. With `batch`, replies cost half as much but may take hours. */
export async function modelAccessFor(
  { via }: Via,
  options: { env: NodeJS.ProcessEnv; signal?: AbortSignal; batch?: boolean; onBatchError?: (message: string) => void },
): Promise<ModelAccess> {
  const { env, signal, batch, onBatchError } = options;
  if (via) {
    const { viaTransport } = await import('./via.ts');
    const command = viaCommand(via, env);
    return { kind: 'live', transport: viaTransport(command.line, { signal, env: command.env }) };
  }
  const access = apiAccessIn(env);
  if (!access.apiKey) return { kind: 'none' };
  const [{ apiTransport }, { batchApi }] = await Promise.all([import('./api.ts'), import('./batch-api.ts')]);
  const batches = batchApi(access, onBatchError);
  return batch ? { kind: 'batch', batches } : { kind: 'live', transport: apiTransport(access, { signal }), batches };
}
