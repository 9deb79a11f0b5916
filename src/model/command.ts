import { type ChildProcess, spawn } from 'node:child_process';
import { errorCode } from '../errors.ts';

export interface CommandResult {
  stdout: string;
  stderr: string;
  /** The exit code, or the name of the signal or system error that ended the command. */
  status: number | string;
  /** True if the command was killed for printing too much. */
  overflowed: boolean;
}

export const MAX_OUTPUT_BYTES = 4_000_000;

/** Runs a line through the shell. `signal` kills it, with every process that it started. */
export function runCommand(
  line: string,
  input: string,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<CommandResult> {
  // Detaching makes a process group, except on Windows, where it opens a console.
  const child = spawn(line, { shell: true, detached: process.platform !== 'win32', windowsHide: true, env });
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  let bytes = 0;

  const kill = (): void => {
    killTree(child);
    // A process that left the process group could keep these pipes open for ever.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  const keepIn = (chunks: Buffer[]) => (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MAX_OUTPUT_BYTES) kill();
    else chunks.push(chunk);
  };
  child.stdout.on('data', keepIn(stdout));
  child.stderr.on('data', keepIn(stderr));
  // A command may exit without reading its input, so write errors are ignored and the exit code decides.
  child.stdin.on('error', () => {}).end(input);
  signal.addEventListener('abort', kill);

  return new Promise((resolve) => {
    const end = (status: CommandResult['status']): void => {
      signal.removeEventListener('abort', kill);
      const text = (chunks: Buffer[]): string => Buffer.concat(chunks).toString();
      resolve({ stdout: text(stdout), stderr: text(stderr), status, overflowed: bytes > MAX_OUTPUT_BYTES });
    };
    child.on('error', (error) => end(errorCode(error) ?? error.name));
    child.on('close', (code, killedBy) => end(code ?? String(killedBy)));
  });
}

function killTree(child: ChildProcess): void {
  const killShell = (): boolean => child.kill('SIGKILL');
  if (child.pid === undefined) return;
  if (process.platform === 'win32') {
    const args = ['/pid', String(child.pid), '/t', '/f'];
    spawn('taskkill', args, { stdio: 'ignore', windowsHide: true }).on('error', killShell).on('exit', killShell);
    return;
  }
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    killShell();
  }
}
