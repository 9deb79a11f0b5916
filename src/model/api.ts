import Anthropic, { APIError, type Middleware } from '@anthropic-ai/sdk';
import { errorMessage } from '../errors.ts';
import { clip } from '../text/wording.ts';
import { messageSchema, TOO_LARGE, tokensOf, toReply } from './reply.ts';
import type { Halt, Transport } from './transport.ts';
import { DEADLINE_MS, INTERRUPTED } from './transport.ts';

export interface ApiAccess {
  apiKey: string;
  baseUrl?: string | undefined;
}

export interface CallLimits {
  deadlineMs?: number;
  retries?: number;
  signal?: AbortSignal | undefined;
}

const IDLE_MS = 120_000;
const LONGEST_RETRY_WAIT_S = 60;

/** The SDK obeys any `retry-after`, however long. A long one is reported instead, so that the dream can end. */
const withoutLongWaits: Middleware = async (request, next) => {
  const response = await next(request);
  if (response.ok || Number(response.headers.get('retry-after')) <= LONGEST_RETRY_WAIT_S) return response;
  const headers = new Headers(response.headers);
  headers.set('x-should-retry', 'false');
  return new Response(response.body, { status: response.status, headers });
};

/** The explicit key and null token keep the SDK from looking for other credentials on the machine. */
export function createClient({ apiKey, baseUrl }: ApiAccess): Anthropic {
  return new Anthropic({
    apiKey: apiKey.trim(),
    authToken: null,
    baseURL: baseUrl ?? null,
    middleware: [withoutLongWaits],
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

export function toHalt(error: unknown, { apiKey }: ApiAccess): Halt {
  const api = error instanceof APIError ? error : undefined;
  const status = api?.status;
  const masked = (api?.apiMessage ?? errorMessage(error)).replaceAll(apiKey.trim(), '***');
  const detail = clip(masked, 200).replace(/\.$/, '');
  const refused = (message: string): Halt => ({ kind: 'refused', message });
  if (!api && /[^!-~]/.test(apiKey.trim()))
    return refused('ANTHROPIC_API_KEY holds a line break or another character that no key has. Set it again.');
  if (status === 401 || status === 403)
    return refused(`The API refused the key (${status}: ${detail}). Check ANTHROPIC_API_KEY, then run again.`);
  if (status === 402 || (status === 400 && /credit balance|billing|usage limit/i.test(detail)))
    return refused(`The API account has no credit left (${status}: ${detail}). Add credit, then run again.`);
  if (status === 429 || status === 529 || api?.type === 'overloaded_error' || api?.type === 'rate_limit_error') {
    const retryAfterMs = Number(api?.headers?.get('retry-after')) * 1000 || undefined;
    const message = `The API is rate limited or overloaded (${detail}). Run again later.`;
    return { kind: 'busy', retryAfterMs, message };
  }
  const step =
    status === 400 || status === 404
      ? 'Check the model name and ANTHROPIC_BASE_URL.'
      : 'Check the network and ANTHROPIC_BASE_URL, then run again.';
  return { kind: 'unavailable', message: `The API gave no reply (${status ? `${status}: ` : ''}${detail}). ${step}` };
}
