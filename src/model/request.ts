import { readFileSync } from 'node:fs';
import type { MessageCreateParamsNonStreaming, TextBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { z } from 'zod';
import { shippedFile } from '../package.ts';
import { digest } from '../text/digest.ts';

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;

export interface ModelChoice {
  model: string;
  effort: (typeof EFFORTS)[number];
}

export interface Question<T> {
  /** The name of a file in `prompts/`, without `.md`. */
  prompt: string;
  /** Input that many questions share. It is sent first and cached. Callers redact both it and `input`. */
  shared?: string;
  input: string;
  reply: z.ZodType<T>;
  /** The output limit at medium effort, including thinking. */
  maxTokens: number;
  /** The shared parts of the like questions that follow, without whose replies this one's is of no use. */
  siblings?: string[];
}

export interface Request {
  /** The SHA-256 of the params, which depend on no clock, path or budget. */
  id: string;
  params: MessageCreateParamsNonStreaming;
  /** The bytes of the shared part of each of its question's `siblings`. */
  siblingBytes?: number[] | undefined;
}

const MAX_TOKENS_FACTOR: Partial<Record<ModelChoice['effort'], number>> = { high: 2, xhigh: 4, max: 4 };

const prompts = new Map<string, string>();

export function promptText(name: string): string {
  const text = prompts.get(name) ?? readFileSync(shippedFile('prompts', `${name}.md`), 'utf8');
  prompts.set(name, text);
  return text;
}

export function toRequest(question: Question<unknown>, { model, effort }: ModelChoice): Request {
  const content: TextBlockParam[] = [{ type: 'text', text: question.input.toWellFormed() }];
  if (question.shared)
    content.unshift({ type: 'text', text: question.shared.toWellFormed(), cache_control: { type: 'ephemeral' } });

  const params: MessageCreateParamsNonStreaming = {
    model,
    max_tokens: question.maxTokens * (MAX_TOKENS_FACTOR[effort] ?? 1),
    system: promptText(question.prompt),
    messages: [{ role: 'user', content }],
    output_config: { effort, format: { type: 'json_schema', schema: plainSchema(question.reply) } },
  };
  const siblingBytes = question.siblings?.map((shared) => Buffer.byteLength(shared));
  return { id: digest(JSON.stringify(params)), params, siblingBytes };
}

/** The shared part of a request, or '' when it has none. */
export function cachedPrefix({ params }: Request): string {
  const block = params.messages[0]?.content[0];
  return typeof block === 'object' && block.type === 'text' && block.cache_control ? block.text : '';
}

/** Structured output accepts no numeric bounds, which zod puts on every integer. */
function plainSchema(reply: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...schema } = reply.toJSONSchema({
    override: ({ jsonSchema }) => {
      delete jsonSchema.minimum;
      delete jsonSchema.maximum;
    },
  });
  return schema;
}
