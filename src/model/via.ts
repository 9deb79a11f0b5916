import { z } from 'zod';
import { size } from '../text/wording.ts';
import { type CommandResult, MAX_OUTPUT_BYTES, runCommand } from './command.ts';
import { NO_TOKENS, promptTokens, type Tokens } from './prices.ts';
import { messageSchema, parseReply, tokensOf } from './reply.ts';
import type { Request } from './request.ts';
import type { Delivery, Halt, Transport } from './transport.ts';
import { DEADLINE_MS, INTERRUPTED } from './transport.ts';

export interface ViaOptions {
  signal?: AbortSignal | undefined;
  env?: NodeJS.ProcessEnv | undefined;
  deadlineMs?: number;
}

const BYTES_PER_TOKEN = 3;

/** What `claude -p --output-format json` prints. */
const envelopeSchema = z.object({
  type: z.literal('result'),
  is_error: z.boolean().optional(),
  result: z.string().nullish(),
  structured_output: z.unknown().optional(),
  usage: messageSchema.shape.usage.nullable().catch(null),
});

/** Gets each reply from a shell command: the prompt on its standard input, JSON on its standard output. */
export function viaTransport(
  command: string,
  { signal, env = process.env, deadlineMs = DEADLINE_MS }: ViaOptions = {},
): Transport {
  return async (request) => {
    if (signal?.aborted) return { halt: INTERRUPTED };
    const { model, output_config, max_tokens } = request.params;
    const prompt = promptOf(request);
    const deadline = AbortSignal.timeout(deadlineMs);
    const result = await runCommand(
      command,
      prompt,
      { ...env, MEMDREAM_MODEL: model, MEMDREAM_EFFORT: output_config?.effort ?? '' },
      AbortSignal.any(signal ? [deadline, signal] : [deadline]),
    );
    if (result.status === 0 && !result.overflowed) return deliver(result, prompt);

    // A killed command reports no usage, so assume a reply of the maximum length.
    const tokens = { ...estimated(prompt, ''), output: max_tokens };
    if (signal?.aborted) return { tokens, halt: INTERRUPTED };
    if (deadline.aborted) return { tokens, halt: broken(`gave no reply within ${Math.round(deadlineMs / 1000)} s`) };
    if (result.overflowed) return { tokens, halt: broken(`printed more than ${size(MAX_OUTPUT_BYTES)}`) };
    return deliver(result, prompt);
  };
}

function promptOf({ params }: Request): string {
  const material = params.messages.flatMap(({ content }) =>
    typeof content === 'string' ? content : content.flatMap((block) => (block.type === 'text' ? block.text : [])),
  );
  const schema = JSON.stringify(params.output_config?.format?.schema);
  const form = `Reply with one JSON object and nothing else. It must match this JSON Schema:\n${schema}\n`;
  return [params.system, ...material, form].join('\n\n');
}

function deliver(result: CommandResult, prompt: string): Delivery {
  const output = result.stdout.trim();
  const envelope = envelopeIn(output);
  const reported = envelope?.usage ? tokensOf({ content: [], usage: envelope.usage }) : undefined;
  if (result.status !== 0 || envelope?.is_error) return { halt: whyFailed(result), tokens: reported };
  if (!output) return { halt: broken('printed nothing') };

  const text = envelope?.structured_output ? JSON.stringify(envelope.structured_output) : (envelope?.result ?? output);
  const tokens = reported && promptTokens(reported) > 0 ? reported : estimated(prompt, text);
  // No line of JSON starts with a code fence, so a fence inside a JSON string cannot match here.
  const fenced = /^```[a-z]*\r?\n(.*)\n```\s*$/ims.exec(text)?.[1];
  return { reply: parseReply((fenced ?? text).trim(), tokens) };
}

/** With Claude Code's `verbose` setting on, the envelope is the last of a list of messages. */
function envelopeIn(output: string): z.infer<typeof envelopeSchema> | undefined {
  const parsed = parseReply(output, NO_TOKENS);
  return 'data' in parsed ? envelopeSchema.safeParse([parsed.data].flat().at(-1)).data : undefined;
}

function estimated(prompt: string, reply: string): Tokens {
  const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
  return { ...NO_TOKENS, input: tokensIn(prompt), output: tokensIn(reply) };
}

/** Halts are logged and the command's output may repeat the prompt, so the output is matched but never quoted. */
function whyFailed({ status, stdout, stderr }: CommandResult): Halt {
  const says = (pattern: RegExp): boolean => pattern.test(stderr) || pattern.test(stdout);
  const halt = (kind: Halt['kind'], text: string): Halt => ({ kind, message: `The --via command ${text}` });
  if (status === 126 || status === 127)
    return halt(
      'refused',
      `was not found or cannot be run (exit ${status}). Give its full path: cron has a short PATH.`,
    );
  if (says(/not logged in|run \/login|invalid api key|token has expired/i))
    return halt('refused', 'says that it is not logged in. Log in with it, then run again.');
  if (says(/credit balance is too low/i))
    return halt('refused', 'says that it has no credit. Add some, then run again.');
  if (says(/(?:usage|rate)[ _]limit|hit your (?:\w+ )?limit|overloaded/i))
    return halt('busy', 'says that it has reached a usage limit or is overloaded. Run again later.');
  if (says(/unknown option/i))
    return halt('refused', 'does not know one of its options. Update it, or correct the line.');
  if (status === 0) return broken('reported an error');
  return broken(typeof status === 'number' ? `exited with code ${status}` : `ended with ${status}`);
}

function broken(what: string): Halt {
  return { kind: 'unavailable', message: `The --via command ${what}. Pipe a short prompt into it by hand to see why.` };
}
