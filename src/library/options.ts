import { z } from 'zod';
import { MemdreamError } from '../errors.ts';
import { LEVELS } from '../verify/trust.ts';

const text = z.string().min(1);
const [optionalText, flag] = [text.optional(), z.boolean().optional()];

export const checkOptions = z.strictObject({ config: optionalText, state: optionalText });
export const enqueueOptions = checkOptions.extend({ config: text, full: flag, wait: flag, redisUrl: optionalText });
export const dreamOptions = checkOptions.extend({
  transcripts: z.array(text).min(1).optional(),
  apply: z.enum(LEVELS).optional(),
  maxCost: z.number().nonnegative().optional(),
  via: optionalText,
  full: flag,
  dryRun: flag,
  offline: flag,
  signal: z.instanceof(AbortSignal).optional(),
});

/** No compiler checks a call from JavaScript, where a misspelt `dryRun` would write and a NaN would lift the cap. */
export function validate(target: unknown, options: unknown, schema: z.ZodType): void {
  const { error } = z.object({ target: text, options: schema }).safeParse({ target, options });
  if (error) throw new MemdreamError(`Correct the arguments:\n${z.prettifyError(error)}`);
}
