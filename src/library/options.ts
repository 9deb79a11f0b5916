import { z } from 'zod';
import { MemdreamError } from '../errors.ts';
import { parseTime } from '../evidence/transcripts/time.ts';
import { LEVELS } from '../verify/trust.ts';

const text = z.string().min(1);
const [optionalText, flag] = [text.optional(), z.boolean().optional()];

export const checkOptions = z.strictObject({ config: optionalText, state: optionalText });
export const eraseOptions = checkOptions.extend({ redisUrl: optionalText });
export const enqueueOptions = checkOptions.extend({ config: text, full: flag, wait: flag, redisUrl: optionalText });
export const repoOptions = checkOptions.extend({ repo: z.union([text, z.literal(false)]).optional() });
export const dreamOptions = repoOptions.extend({
  transcripts: z.array(text).min(1).optional(),
  apply: z.enum(LEVELS).optional(),
  maxCost: z.number().nonnegative().optional(),
  via: optionalText,
  full: flag,
  dryRun: flag,
  offline: flag,
  signal: z.instanceof(AbortSignal).optional(),
});

export const conversationId = z.string().regex(/^\w[\w.-]{0,99}$/, 'Use up to 100 letters, digits, "_", "-" and ".".');
const message = z.object({
  role: z.enum(['user', 'assistant']),
  content: z.union([z.string(), z.array(z.object({ type: z.string() }))]),
  timestamp: z.string().refine(parseTime, 'Write times as 2026-11-10T12:00:00Z.').optional(),
});
export const history = z.array(z.discriminatedUnion('role', [message, z.object({ role: z.literal('system') })]));

/** JavaScript callers have no type checks: a misspelt `dryRun` would write, and a NaN would lift the cap. */
export function validate(target: unknown, options: unknown, schema: z.ZodType): void {
  validateArguments({ target, options }, { target: text, options: schema });
}

export function validateArguments(values: object, schemas: z.ZodRawShape): void {
  const { error } = z.object(schemas).safeParse(values);
  if (error) throw new MemdreamError(`Correct the arguments:\n${z.prettifyError(error)}`);
}
