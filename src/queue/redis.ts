import { once } from 'node:events';
import { Redis } from 'ioredis';
import { errorCode, errorMessage, MemdreamError, withoutText } from '../errors.ts';

const DEFAULT_URL = 'redis://127.0.0.1:6379';
const ANSWER_MS = 4000;
const RECONNECT_MS = 500;

/**
 * A connection that is ready, or an error within seconds that names the host and never the password.
 * A `lasting` one outlives any later outage; the other kind fails each command rather than hang.
 */
export async function connect(
  given: string | undefined,
  { lasting = false, answerMs = ANSWER_MS } = {},
): Promise<Redis> {
  const url = parse(given?.trim() || DEFAULT_URL);
  let wasReady = false;
  const redis = new Redis(url.href, {
    disconnectTimeout: 0,
    retryStrategy: () => (lasting && wasReady ? RECONNECT_MS : null),
    ...(lasting ? { maxRetriesPerRequest: null } : { commandTimeout: answerMs }),
  });
  // Each command reports its own failure. With no listener, ioredis would also print it, with its arguments.
  redis.on('error', () => {});
  try {
    await once(redis, 'ready', { signal: AbortSignal.timeout(answerMs) });
    wasReady = true;
    return redis;
  } catch (error) {
    redis.disconnect();
    const cause = errorCode(error) === 'ABORT_ERR' ? `no answer in ${answerMs / 1000} s` : causeOf(error);
    throw new MemdreamError(
      `Cannot use Redis at ${url.host} (${cause}). Start it, or correct REDIS_URL. To dream with no Redis: memdream run --all`,
    );
  }
}

/** Runs `work` on a short-lived connection. */
export async function withRedis<T>(
  url: string | undefined,
  work: (redis: Redis) => Promise<T>,
  answerMs = ANSWER_MS,
): Promise<T> {
  const redis = await connect(url, { answerMs });
  try {
    return await work(redis);
  } catch (error) {
    throw isFromRedis(error) ? new MemdreamError(explain(error)) : error;
  } finally {
    redis.disconnect();
  }
}

/** A message that is safe for logs and for Redis: it never quotes a note or transcript. */
export function explain(error: unknown): string {
  if (!isFromRedis(error)) return withoutText(error);
  return `Redis failed a command (${causeOf(error)}). Nothing is lost; if it happens again, check Redis's log.`;
}

/** BullMQ's scripts fail with negative codes, as when Redis has lost a job that is running. */
function isFromRedis(error: unknown): boolean {
  const isFromScript = error instanceof Error && 'code' in error && Number(error.code) < 0;
  return isFromScript || /^(ReplyError|Error: (Command timed out|Connection is closed))/.test(String(error));
}

function parse(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // An unescaped / ? or # in a password ends the host early, and errors would print part of the password as the host.
  const isSound = url?.hostname && /^rediss?:$/.test(url.protocol) && /^\/?\d*$/.test(url.pathname);
  if (isSound && !`${url.search}${url.hash}`.includes('@') && !/%(?![\da-f]{2})/i.test(text)) return url;
  throw new MemdreamError(
    'REDIS_URL is not a Redis address. Write it as redis://[user:password@]host[:port][/database], or rediss:// for TLS, with the password percent-encoded.',
  );
}

function causeOf(error: unknown): string {
  // A server that does not know a command repeats its arguments.
  const message = errorMessage(error).replace(/, with args.*|\.$/s, '');
  return /^E[A-Z_]+$/.exec(`${errorCode(error)}`)?.[0] ?? message;
}
