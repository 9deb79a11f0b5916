import Anthropic, { APIError, type Middleware } from '@anthropic-ai/sdk';
import { errorMessage } from '../errors.ts';
import { clip } from '../text/wording.ts';
import type { ApiAccess } from './access.ts';
import { type Refusal, refusalIn } from './refusal.ts';
import { messageSchema, TOO_LARGE, tokensOf, toReply } from './reply.ts';
import type { Halt, Transport } from './transport.ts';
import { DEADLINE_MS, INTERRUPTED } from './transport.ts';

export interface CallLimits {
  deadlineMs?: number;
  retries?: number;
  signal?: AbortSignal | undefined;
}

const IDLE_MS = 120_000;
const LONGEST_RETRY_WAIT_S = 60;
const MAX_DETAIL_CHARS = 300;

/** The SDK obeys any `retry-after`, however long, and retries at a spend cap. Both are reported at once instead. */
const withoutFutileRetries: Middleware = async (request, next) => {
  const response = await next(request);
  const isFutile =
    !response.ok &&
    (Number(response.headers.get('retry-after')) > LONGEST_RETRY_WAIT_S ||
      (response.status === 429 && refusalIn(await response.clone().text())));
  if (!isFutile) return response;
  const headers = new Headers(response.headers);
  headers.set('x-should-retry', 'false');
  return new Response(response.body, { status: response.status, headers });
};

/** The explicit key and null token keep the SDK from looking for other credentials on the machine. */
export function createClient({ apiKey, baseUrl, workspaceId }: ApiAccess): Anthropic {
  return new Anthropic({
    apiKey: apiKey.trim(),
    authToken: null,
    baseURL: baseUrl ?? null,
    defaultHeaders: workspaceId ? { 'anthropic-workspace-id': workspaceId } : {},
    middleware: [withoutFutileRetries],
    streamIdleTimeout: IDLE_MS,
    logLevel: 'off',
    openTelemetry: false,
  });
}

export function apiTransport(
  access: ApiAccess,
  { deadlineMs = DEADLINE_MS, retries = 2, signal }: CallLimits = {},
): Transport {
  const client = createClient(access);
  return async ({ params }, onStart) => {
    const deadline = AbortSignal.timeout(deadlineMs);
    const stream = client.messages.stream(params, {
      maxRetries: retries,
      signal: AbortSignal.any(signal ? [deadline, signal] : [deadline]),
    });
    let begun: Anthropic.Message | undefined;
    stream.on('streamEvent', (_, snapshot) => {
      begun = snapshot;
      onStart();
    });
    try {
      const message = await stream.finalMessage();
      if (message.stop_reason === null) throw new Error('the stream ended early');
      return { reply: toReply(messageSchema.parse(message)) };
    } catch (error) {
      if (error instanceof APIError && isTooLarge(error)) return { reply: TOO_LARGE };
      // A broken stream is billed for its output but does not report it, so assume the maximum.
      const tokens = begun && { ...tokensOf(messageSchema.parse(begun)), output: params.max_tokens };
      if (signal?.aborted) return { tokens, halt: INTERRUPTED };
      const cause = deadline.aborted ? new Error(`no reply within ${Math.round(deadlineMs / 1000)} s`) : error;
      return { tokens, halt: toHalt(cause, access) };
    }
  };
}

function isTooLarge({ status, message }: APIError): boolean {
  return status === 413 || (status === 400 && /too long|too large/i.test(message));
}

/** The service's own words for an error, without the key. */
export function detailOf(error: unknown, { apiKey }: ApiAccess): string {
  const message = (error instanceof APIError && error.apiMessage) || errorMessage(error);
  return clip(message.replaceAll(apiKey.trim(), '***'), MAX_DETAIL_CHARS).replace(/\.$/, '');
}

/** An error in a stream or in a batch's results has a type but no status. */
function refusalOf({ status, type, error }: APIError, { workspaceId }: ApiAccess): Refusal | undefined {
  const named = refusalIn(JSON.stringify(error ?? ''));
  if (named) return named;
  if (status === 402 || type === 'billing_error')
    return { cause: 'The API account cannot be billed', step: 'Add credit or check its billing, then run again.' };
  if (status === 401 || status === 403 || type === 'authentication_error' || type === 'permission_error') {
    const step = `Check ANTHROPIC_API_KEY${workspaceId ? ' and ANTHROPIC_WORKSPACE_ID' : ''}, then run again.`;
    return { cause: 'The API refused the key', step };
  }
  if (status === 400 && /billing|usage limit/i.test(JSON.stringify(error ?? '')))
    return { cause: 'The API account may not spend more', step: 'Check its limits and billing in the Claude Console.' };
  return undefined;
}

export function toHalt(error: unknown, access: ApiAccess): Halt {
  const api = error instanceof APIError ? error : undefined;
  const status = api?.status;
  const detail = detailOf(error, access);
  const said = status ? `${status}: ${detail}` : detail;
  const refused = (message: string): Halt => ({ kind: 'refused', message });
  if (!api && /[^!-~]/.test(access.apiKey.trim()))
    return refused('ANTHROPIC_API_KEY holds a line break or another character that no key has. Set it again.');
  if (!api && /[^!-~]/.test(access.workspaceId ?? ''))
    return refused('ANTHROPIC_WORKSPACE_ID holds a line break or another character that no id has. Set it again.');
  const refusal = api && refusalOf(api, access);
  if (refusal) return refused(`${refusal.cause} (${said}). ${refusal.step}`);
  if (status === 429 || status === 529 || api?.type === 'overloaded_error' || api?.type === 'rate_limit_error') {
    const retryAfterMs = Number(api?.headers?.get('retry-after')) * 1000 || undefined;
    const message = `The API is rate limited or overloaded (${detail}). Run again later.`;
    return { kind: 'busy', retryAfterMs, message };
  }
  const step =
    status === 400 || status === 404
      ? 'Check the model name and ANTHROPIC_BASE_URL.'
      : 'Check the network and ANTHROPIC_BASE_URL, then run again.';
  return { kind: 'unavailable', message: `The API gave no reply (${said}). ${step}` };
}
