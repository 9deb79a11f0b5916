import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { errorCode, MemdreamError } from '../errors.ts';
import { clip, count } from '../text/wording.ts';
import { redactData } from './redact.ts';
import { messageSchema, type Reply, toReply } from './reply.ts';
import type { Request } from './request.ts';

const WARNINGS_PER_FILE = 5;
const MAX_MESSAGE_CHARS = 300;

/** One line of a Message Batches input file. */
export function requestLine({ id, params }: Request): string {
  return `${JSON.stringify({ custom_id: id, params })}\n`;
}

const messageOnly = z.object({ message: z.string() });
/** The API wraps the error in a response body. A script that writes results may not. */
const errorSchema = z.union([z.object({ error: messageOnly }).transform(({ error }) => error), messageOnly]);

const resultSchema = z.object({
  custom_id: z.string(),
  result: z.union([
    z.object({ type: z.literal('succeeded'), message: messageSchema }),
    z.object({ type: z.enum(['errored', 'canceled', 'expired']), error: errorSchema.optional().catch(undefined) }),
  ]),
});

/** The replies in Message Batches result files, redacted. A later file overrides an earlier one. */
export async function readResultFiles(paths: string[]): Promise<{ replies: Map<string, Reply>; warnings: string[] }> {
  const replies: [string, Reply][] = [];
  const warnings: string[] = [];
  for (const path of paths) {
    const faults: string[] = [];
    for (const [i, line] of readLines(path).entries()) {
      if (line.trim() === '') continue;
      const parsed = parseResult(line);
      const place = `${path}:${i + 1}`;
      if (!parsed)
        faults.push(
          `${place} is not a batch result, so it was left out. Each line must hold one {"custom_id", "result": {"type", "message"}}, in UTF-8.`,
        );
      else if (parsed.result.type === 'succeeded') replies.push([parsed.custom_id, toReply(parsed.result.message)]);
      else {
        const { type, error } = parsed.result;
        const why = error ? ` (${clip(await redactData(error.message), MAX_MESSAGE_CHARS)})` : '';
        faults.push(`${place} is ${type}${why}, so its request still needs a reply.`);
      }
    }
    warnings.push(...faults.slice(0, WARNINGS_PER_FILE));
    if (faults.length > WARNINGS_PER_FILE)
      warnings.push(`${path} has ${count(faults.length - WARNINGS_PER_FILE, 'more line')} with no usable reply.`);
  }
  return { replies: new Map(await redactData(replies)), warnings };
}

function readLines(path: string): string[] {
  try {
    return readFileSync(path, 'utf8').split('\n');
  } catch (error) {
    throw new MemdreamError(
      `Could not read the replies in ${path} (${errorCode(error)}). Check the path given to --replies.`,
    );
  }
}

function parseResult(line: string): z.infer<typeof resultSchema> | undefined {
  try {
    return resultSchema.parse(JSON.parse(line.trim()));
  } catch {
    return undefined;
  }
}
