import { MemdreamError } from '../errors.ts';
import { asObject, asString } from '../evidence/transcripts/formats/format.ts';

export interface HookInput {
  event: 'SessionStart' | 'SessionEnd' | 'PostToolUse';
  /** The whole input. Every hook that Claude Code runs for one event gets the same. */
  text: string;
  cwd: string | undefined;
  transcript: string | undefined;
  /** The file that the agent has just opened with Read. */
  file: string | undefined;
}

/** Parses the JSON that Claude Code sends to a hook's standard input. */
export function parseHookInput(text: string): HookInput {
  const input = asObject(parsed(text));
  const event = asString(input?.hook_event_name);
  if (!input || event === undefined) {
    throw new MemdreamError(
      `It expects Claude Code's hook JSON on standard input. To try it: echo '{"hook_event_name":"SessionStart"}' | memdream hook`,
    );
  }
  if (event !== 'SessionStart' && event !== 'SessionEnd' && event !== 'PostToolUse') {
    throw new MemdreamError(
      'It serves only SessionStart and SessionEnd, and PostToolUse for Read. Remove it from other events in the settings.',
    );
  }
  const file = input.tool_name === 'Read' ? asObject(input.tool_input)?.file_path : undefined;
  return { event, text, cwd: pathIn(input.cwd), transcript: pathIn(input.transcript_path), file: pathIn(file) };
}

function pathIn(value: unknown): string | undefined {
  return asString(value) || undefined;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}
