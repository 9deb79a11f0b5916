import { spawnSync } from 'node:child_process';
import { errorCode, MemdreamError } from '../../errors.ts';
import { clip, oneLine } from '../../text/wording.ts';
import type { Change } from '../change.ts';
import type { Places } from '../places.ts';

/**
 * A way to start the daily dream. Each starts it every hour, and the command itself decides whether a dream is due. So
 * a dream is caught up after sleep or a shutdown even by cron, and its time can be changed in the config.
 */
export interface Scheduler {
  name: 'launchd' | 'systemd' | 'cron';
  isAvailable: (places: Places) => boolean;
  /** What it takes to have the timer running, or gone. */
  plan: (places: Places, isWanted: boolean) => Change[];
}

const ANSWER_MS = 30_000;

export function dailyWords({ launcher }: Places): string[] {
  return [launcher, 'run', '--all', '--from', 'setup'];
}

/** Runs a program from the user's PATH. Its output is read byte for byte, so that a crontab can be written back. */
export function ask(
  { env }: Places,
  [program = '', ...args]: string[],
  input = '',
): { ok: boolean; isMissing: boolean; stdout: string; stderr: string } {
  const options = { env: { ...env, LC_ALL: 'C' }, input: Buffer.from(input, 'latin1'), timeout: ANSWER_MS };
  const { status, stdout, stderr, error } = spawnSync(program, args, options);
  return {
    ok: status === 0,
    isMissing: errorCode(error) === 'ENOENT',
    stdout: stdout?.toString('latin1') ?? '',
    stderr: stderr?.toString() || (errorCode(error) ?? ''),
  };
}

export function demand(places: Places, words: string[], input?: string): string {
  const { ok, stdout, stderr } = ask(places, words, input);
  if (ok) return stdout;
  throw new MemdreamError(
    `"${words.join(' ')}" failed: ${clip(oneLine(stderr), 200).replace(/\.$/, '') || 'it gave no reason'}. Mend that, or add --no-schedule.`,
  );
}

export function running(places: Places, ...words: string[]): Change {
  return { action: 'run', target: words.join(' '), lines: [], apply: () => void demand(places, words) };
}
