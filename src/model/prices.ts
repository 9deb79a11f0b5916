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

/** Prices the whole prompt as a write to the one-hour cache, which costs twice as much as input. */
export function atHourlyCachePrice(tariff: Tariff): Tariff {
  return (tokens) => {
    const prompt = { ...NO_TOKENS, input: promptTokens(tokens) };
    return tariff(prompt) + tariff({ ...prompt, output: tokens.output });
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

/** The start of a request that the API would cache: the prompt, the reply's schema and the shared block. */
export function prefixOf(request: Request): { id: string; bytes: number } | undefined {
  const shared = cachedPrefix(request);
  const prefix = JSON.stringify([request.params.system, request.params.output_config, shared]);
  const bytes = Buffer.byteLength(prefix);
  return shared && tokensIn(bytes) >= SHORTEST_CACHED ? { id: digest(prefix), bytes } : undefined;
}

/** An assumption, not a measurement: at medium effort, the model thinks a little longer than it then writes. */
export function likelyThinking(replyTokens: number, effort: ModelChoice['effort']): number {
  return (LEAST_THINKING + replyTokens) * THINKING_FACTORS[effort];
}

/** An upper bound for cost caps: no token is shorter than a byte, and no reply is longer than `max_tokens`. */
export function worstCase(request: Request): Tokens {
  return { ...NO_TOKENS, cacheWrite: requestBytes(request), output: request.params.max_tokens };
}

/** The evaluation's measure of a request: three bytes a token, and a reply of an eighth of its limit. */
export function likelyCase(request: Request): Tokens {
  return { ...NO_TOKENS, input: Math.ceil(requestBytes(request) / 3), output: request.params.max_tokens / 8 };
}
