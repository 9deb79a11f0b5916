import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { parseHookInput } from '../agent/hook-input.ts';
import type { TargetFlags } from './folder-target.ts';
import type { ExitCode } from './output.ts';

export interface HookFlags extends TargetFlags {
  /** The minimum number of hours between two dreams. */
  every: number;
  detached?: boolean;
}

/** Claude Code allows a SessionEnd hook 1.5 seconds, so the hook loads little and dreams in a detached process. */
export default async function hookCommand(target: string | undefined, flags: HookFlags): Promise<ExitCode> {
  const session = () => import('./hook-session.ts');
  if (flags.detached) return (await session()).afterSession(target, flags);

  const { event, cwd, transcript } = parseHookInput(process.stdin.isTTY ? '' : await text(process.stdin));
  // This variable is set only for a `via` command, whose session is part of a dream and must not start another.
  if (process.env.MEMDREAM_MODEL !== undefined) return 0;
  // The agent may have moved to another repository, and a worktree may be gone by now.
  process.chdir([process.env.CLAUDE_PROJECT_DIR, cwd].find((folder) => folder && existsSync(folder)) ?? '.');
  if (event === 'SessionStart') return (await session()).beforeSession(target, flags);
  // A session in which nothing was said has no log.
  if (transcript && !existsSync(transcript)) return 0;

  const [main = '', command = '', ...rest] = process.argv.slice(1);
  const child = spawn(process.execPath, [main, command, '--detached', ...rest], { detached: true, stdio: 'ignore' });
  await once(child, 'spawn');
  child.unref();
  return 0;
}
