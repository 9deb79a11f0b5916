import { z } from 'zod';
import { size } from '../text/wording.ts';
import { type CommandResult, MAX_OUTPUT_BYTES, runCommand } from './command.ts';
import { NO_TOKENS, promptTokens, type Tokens, tokensIn } from './prices.ts';
import { failureFor, messageSchema, parseReply, tokensOf } from './reply.ts';
import type { Request } from './request.ts';
import type { Delivery, Transport } from './transport.ts';
import { DEADLINE_MS, INTERRUPTED } from './transport.ts';
import { broken, stopReasonIn, whyFailed } from './via-failure.ts';

export interface ViaOptions {
  signal?: AbortSignal | undefined;
  env?: NodeJS.ProcessEnv | undefined;
  deadlineMs?: number;
}

/** What `claude -p --output-format json` prints. */
const envelopeSchema = z.object({
  type: z.literal('result'),
  is_error: z.boolean().nullish(),
  subtype: z.string().nullish(),
  stop_reason: z.string().nullish(),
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
      forThisShell(command),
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

/** Lets one line serve on every system: cmd.exe writes a variable as %NAME%. */
function forThisShell(command: string): string {
  return process.platform === 'win32' ? command.replace(/\$\{?(MEMDREAM_(?:MODEL|EFFORT))\b\}?/g, '%$1%') : command;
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
  const text = envelope?.structured_output ? JSON.stringify(envelope.structured_output) : (envelope?.result ?? output);
  const tokens = reported && promptTokens(reported) > 0 ? reported : estimated(prompt, text);
  const hasFailed = result.status !== 0 || envelope?.is_error;

  // A failure of this one request is a reply, so that the pass can split its input. Any other stops the dream.
  const failure =
    failureFor(envelope?.stop_reason) ??
    (envelope?.subtype === 'error_max_structured_output_retries'
      ? failureFor('schema_enforcement_failed')
      : undefined) ??
    (hasFailed ? failureFor(stopReasonIn(`${result.stderr}\n${text}`, prompt)) : undefined);
  if (failure) return { reply: { tokens, failure } };
  if (hasFailed) {
    const said = `${result.stderr}\n${envelope?.result || result.stdout}`.replaceAll(prompt.trim(), '');
    return { halt: whyFailed(result.status, said), tokens: reported };
  }
  if (!output) return { halt: broken('printed nothing') };

  // No line of JSON starts with a code fence, so a fence inside a JSON string cannot match here.
  const fenced = /^```[a-z]*\r?\n(.*)\n```\s*$/ims.exec(text)?.[1];
  return { reply: parseReply((fenced ?? text).trim(), tokens) };
}

/** A command may print warnings around its JSON, and a verbose Claude Code prints other messages around the envelope. */
function envelopeIn(output: string): z.infer<typeof envelopeSchema> | undefined {
  const indented = /^[[{]\r?\n.*\n[\]}]\r?$/ms.exec(output) ?? [];
  const values = [output, ...indented, ...output.split('\n').filter((line) => /^[[{]\s*[{"]/.test(line))]
    .map((text) => parseReply(text, NO_TOKENS))
    .flatMap((each) => ('data' in each ? each.data : []));
  return values.map((value) => envelopeSchema.safeParse(value).data).findLast(Boolean);
}

function estimated(prompt: string, reply: string): Tokens {
  const counted = (text: string): number => Math.ceil(tokensIn(Buffer.byteLength(text)));
  return { ...NO_TOKENS, input: counted(prompt), output: counted(reply) };
}
