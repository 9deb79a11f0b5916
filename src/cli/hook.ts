import { existsSync } from 'node:fs';
import { parseHookInput } from '../agent/hook-input.ts';
import { errorMessage } from '../errors.ts';
import { HookCall, type HookFlags } from './hook-call.ts';
import { afterRead, atStart } from './hook-events.ts';
import { type ExitCode, print } from './output.ts';

/** A hook delays the session, and SessionEnd allows it 1.5 seconds. So it loads little, and detaches all slow work. */
export default async function hookCommand(target: string | undefined, flags: HookFlags): Promise<ExitCode> {
  if (flags.detached) {
    await new HookCall(target, flags).run(flags.refresh ? 'refresh' : 'dream');
    return 0;
  }
  const input = parseHookInput(await readInput());
  // This variable is set only for a `via` command, whose session is part of a dream and must not start another.
  if (process.env.MEMDREAM_MODEL !== undefined) return 0;
  // The agent may have moved to another repository, and a worktree may be gone by now.
  process.chdir([process.env.CLAUDE_PROJECT_DIR, input.cwd].find((folder) => folder && existsSync(folder)) ?? '.');

  const call = new HookCall(target, flags);
  if (input.event === 'SessionEnd') {
    // A session in which nothing was said has no log.
    if (!input.transcript || existsSync(input.transcript)) await call.detach('dream');
    return 0;
  }
  try {
    const { forAgent, forPerson } = await (input.event === 'SessionStart' ? atStart : afterRead)(input, call);
    const output = {
      ...(forAgent && { hookSpecificOutput: { hookEventName: input.event, additionalContext: forAgent } }),
      ...(forPerson && { systemMessage: forPerson }),
    };
    if (forAgent || forPerson) print(true, output, String);
  } catch (error) {
    // A fault is reported at the session's start, and not again at every Read.
    if (input.event === 'SessionStart' && call.speaksFor(input, errorMessage(error))) throw error;
  }
  return 0;
}

async function readInput(): Promise<string> {
  let text = '';
  if (!process.stdin.isTTY) for await (const chunk of process.stdin.setEncoding('utf8')) text += chunk;
  return text;
}
