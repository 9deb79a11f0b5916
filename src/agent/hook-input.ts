import { z } from 'zod';
import { MemdreamError } from '../errors.ts';

const inputSchema = z.object({
  hook_event_name: z.string(),
  cwd: z.string().nullish(),
  transcript_path: z.string().nullish(),
});

export interface HookInput {
  event: 'SessionStart' | 'SessionEnd';
  cwd: string | undefined;
  transcript: string | undefined;
}

/** Parses the JSON that Claude Code sends to a hook's standard input. */
export function parseHookInput(text: string): HookInput {
  const input = inputSchema.safeParse(parsed(text)).data;
  if (!input) {
    throw new MemdreamError(
      `It expects Claude Code's hook JSON on standard input. To try it: echo '{"hook_event_name":"SessionStart"}' | memdream hook`,
    );
  }
  const event = input.hook_event_name;
  if (event !== 'SessionStart' && event !== 'SessionEnd')
    throw new MemdreamError('It serves only SessionStart and SessionEnd. Remove it from other events in the settings.');
  return { event, cwd: input.cwd || undefined, transcript: input.transcript_path || undefined };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
