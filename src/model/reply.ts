import { z } from 'zod';
import type { Tokens } from './prices.ts';
import { NO_TOKENS } from './prices.ts';

/** The outcome of a request. A failure records the attempt and its cost, but has no data. */
export type Reply = { tokens: Tokens } & ({ data: unknown } | { failure: string });

export const TOO_LARGE: Reply = { tokens: NO_TOKENS, failure: 'the request was too large for the model' };

const count = z
  .number()
  .nonnegative()
  .nullish()
  .transform((n) => n ?? 0);

/** The parts of a Messages API message that matter here. It may come from a file, so it is validated. */
export const messageSchema = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string().nullish(),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
    })
    .prefault({}),
});

const FAILURES = new Map([
  ['max_tokens', 'the reply was cut off at its token limit'],
  ['refusal', 'the model declined to answer'],
  ['model_context_window_exceeded', 'the request did not fit the context window'],
  ['schema_enforcement_failed', 'the reply could not be kept to its schema'],
]);

/** Returns undefined for a stop reason that is not known to spoil the reply. */
export function failureFor(stopReason: string | null | undefined): string | undefined {
  return FAILURES.get(stopReason ?? '');
}

export function tokensOf({ usage }: z.infer<typeof messageSchema>): Tokens {
  return {
    input: usage.input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    cacheRead: usage.cache_read_input_tokens,
    output: usage.output_tokens,
  };
}

export function toReply(message: z.infer<typeof messageSchema>): Reply {
  const tokens = tokensOf(message);
  const reason = message.stop_reason ?? 'end_turn';
  if (reason !== 'end_turn') return { tokens, failure: failureFor(reason) ?? `the reply stopped early (${reason})` };
  return parseReply(message.content.map((block) => (block.type === 'text' ? block.text : '')).join(''), tokens);
}

export function parseReply(text: string, tokens: Tokens): Reply {
  try {
    return { tokens, data: JSON.parse(text) };
  } catch {
    return { tokens, failure: 'the reply was not JSON' };
  }
}
