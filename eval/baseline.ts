import { z } from 'zod';
import { toRequest } from '../src/model/request.ts';
import { DEFAULT_SETTINGS } from '../src/namespace/settings.ts';
import type { Exchange } from './exchange.ts';
import { dialogueOf } from './logs.ts';
import type { Result } from './result.ts';
import type { Scenario } from './scenario.ts';

const rewrite = z.object({
  files: z.array(z.object({ text: z.string(), path: z.string() })),
  deleted: z.array(z.string()),
});

/** The path is relative to `prompts/`. This prompt is kept outside that folder because the folder is published. */
const PROMPT = '../eval/baseline';

/** Sends one request with the whole memory and the whole dialogue, and applies the reply without verifying it. */
export async function runBaseline({ files, sessions }: Scenario, exchange: Exchange): Promise<Result | undefined> {
  const input = [
    ...Object.entries(files).map(([path, text]) => `<file path="${path}">\n${text}</file>`),
    ...sessions.toSorted((a, b) => Date.parse(a.date) - Date.parse(b.date)).map(dialogueOf),
  ].join('\n');
  const question = { prompt: PROMPT, input, reply: rewrite, maxTokens: 32_000 };
  const reply = await exchange.ask(toRequest(question, DEFAULT_SETTINGS));
  if (!reply) return undefined;

  const changes = 'data' in reply ? rewrite.safeParse(reply.data).data : undefined;
  const after = { ...files };
  for (const path of changes?.deleted ?? []) delete after[path];
  // Normalise the final newline, so that a missing one does not count against the baseline.
  for (const { path, text } of changes?.files ?? []) after[path] = `${text.trimEnd()}\n`;
  const failure = 'failure' in reply ? reply.failure : 'the reply did not follow its schema';
  return { after, reviewed: after, moves: [], problems: changes ? [] : [`Nothing was changed: ${failure}.`] };
}
