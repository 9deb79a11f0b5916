import { MemdreamError } from '../errors.ts';
import { digest } from '../text/digest.ts';
import { cachedPrefix, type ModelChoice, type Request } from './request.ts';

/** USD per million tokens. */
export interface Price {
  input: number;
  output: number;
}

export interface Tokens {
  input: number;
  cacheWrite: number;
  cacheRead: number;
  output: number;
}

export const NO_TOKENS: Tokens = { input: 0, cacheWrite: 0, cacheRead: 0, output: 0 };

export interface RequestSize {
  bytes: number;
  /** The start of the request, if the API would cache it: the prompt, the reply's schema and the shared block. */
  prefix?: { id: string; bytes: number };
}

export type Tariff = (tokens: Tokens) => number;

export const DEFAULT_MODEL = 'claude-sonnet-5-6';

const PRICES = new Map<string, Price & { longPromptFactor?: number }>([
  [DEFAULT_MODEL, { input: 2, output: 10 }],
  ['claude-opus-5-6', { input: 4, output: 20 }],
  ['claude-haiku-5-5', { input: 0.1, output: 0.5, longPromptFactor: 5 }],
]);
const LONG_PROMPT = 100_000;
const CACHE_WRITE_FACTOR = 1.25;
const CACHE_READ_FACTOR = 0.1;
const BYTES_PER_TOKEN = 2.5;
/** The API caches no prefix with fewer tokens than this. */
const SHORTEST_CACHED = 1024;
const SIBLING_OUTPUT = 1000;
const LEAST_THINKING = 200;
const THINKING_FACTORS: Record<ModelChoice['effort'], number> = { low: 0.5, medium: 1, high: 2, xhigh: 4, max: 4 };

export function tariffFor(model: string, override?: Price): Tariff {
  const price = override ?? PRICES.get(model);
  if (!price) {
    const known = [...PRICES.keys()].join(', ');
    throw new MemdreamError(
      `No price is known for the model ${model}, so no cost cap could hold. Use one of ${known}, or set its price in memdream.yaml.`,
    );
  }
  const longPromptFactor = (override ? undefined : PRICES.get(model)?.longPromptFactor) ?? 1;
  return (tokens) => {
    const input = tokens.input + tokens.cacheWrite * CACHE_WRITE_FACTOR + tokens.cacheRead * CACHE_READ_FACTOR;
    const factor = promptTokens(tokens) > LONG_PROMPT ? longPromptFactor : 1;
    return (factor * (input * price.input + tokens.output * price.output)) / 1e6;
  };
}

export function promptTokens(tokens: Tokens): number {
  return tokens.input + tokens.cacheWrite + tokens.cacheRead;
}

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    input: a.input + b.input,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    cacheRead: a.cacheRead + b.cacheRead,
    output: a.output + b.output,
  };
}

export function requestBytes(request: Request): number {
  return Buffer.byteLength(JSON.stringify(request.params));
}

export function tokensIn(bytes: number): number {
  return bytes / BYTES_PER_TOKEN;
}

export function sizeOf(request: Request): RequestSize {
  const shared = cachedPrefix(request);
  const start = JSON.stringify([request.params.system, request.params.output_config, shared]);
  const startBytes = Buffer.byteLength(start);
  const isCached = shared && tokensIn(startBytes) >= SHORTEST_CACHED;
  return { bytes: requestBytes(request), ...(isCached && { prefix: { id: digest(start), bytes: startBytes } }) };
}

/** The likely usage of a prompt. Its prefix is read if `cache` has it, and is otherwise written and added to `cache`. */
export function likelyPrompt({ bytes, prefix }: RequestSize, cache: Set<string>): Tokens {
  if (!prefix) return { ...NO_TOKENS, input: tokensIn(bytes) };
  const use = cache.has(prefix.id) ? 'cacheRead' : 'cacheWrite';
  cache.add(prefix.id);
  return { ...NO_TOKENS, input: tokensIn(bytes - prefix.bytes), [use]: tokensIn(prefix.bytes) };
}

/** An assumption, not a measurement: at medium effort, the model thinks a little longer than it then writes. */
export function likelyThinking(replyTokens: number, effort: ModelChoice['effort']): number {
  return (LEAST_THINKING + replyTokens) * THINKING_FACTORS[effort];
}

/** An upper bound for cost caps: no token is shorter than a byte, and no reply is longer than `max_tokens`. */
export function worstCase(request: Request): Tokens {
  return { ...NO_TOKENS, cacheWrite: requestBytes(request), output: request.params.max_tokens };
}

/**
 * What a cap must have room for before a request is sent: the worst case of the largest among it and its siblings, and
 * the likely cost of the others. Otherwise it could be paid for each night, while its siblings never are.
 */
export function reservedFor(request: Request): Tokens {
  const worst = worstCase(request);
  if (!request.siblingBytes?.length) return worst;
  const unshared = worst.cacheWrite - Buffer.byteLength(cachedPrefix(request));
  const sizes = [worst.cacheWrite, ...request.siblingBytes.map((bytes) => bytes + unshared)];
  const [largest = 0, ...others] = sizes.sort((a, b) => b - a);
  return {
    ...worst,
    cacheWrite: others.reduce((sum, bytes) => sum + tokensIn(bytes), largest),
    output: worst.output + others.length * SIBLING_OUTPUT,
  };
}
