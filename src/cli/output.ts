import { fstatSync } from 'node:fs';
import type { Problem } from '../problem.ts';
import { paintFor, problemLine, safe, safeLines } from '../report/terminal.ts';
import { clip } from '../text/wording.ts';

/** 0: done. 1: findings or unfinished work. A command that cannot run throws, and exits with 2. */
export type ExitCode = 0 | 1;

const { stdout, stderr } = process;
const CLEAR_LINE = '\r\u001b[K';
const showsProgress = stderr.isTTY && process.env.TERM !== 'dumb';

/** Prints the command's result on standard output. */
export function print(json: boolean | undefined, data: unknown, text: () => string): void {
  progress('');
  // The escapes that `safeLines` writes are valid in JSON, so the data stays the same.
  stdout.write(json ? `${safeLines(JSON.stringify(data, null, 2))}\n` : text());
}

/** Shows a status line that the next output replaces. It is shown only on a terminal. */
export function progress(doing: string): void {
  if (showsProgress) stderr.write(CLEAR_LINE + (doing && clip(`${safe(doing)}…`, (stderr.columns || 80) - 1)));
}

/** `text` is not escaped here, so pass any user content through `safe` first. */
export function inform(text: string): void {
  progress('');
  stderr.write(`${text}\n`);
}

export function warn(text: string): void {
  inform(`${paintFor(stderr, process.env).yellow('Warning:')} ${safe(text)}`);
}

export function warnOf(problems: Problem[] = []): void {
  for (const problem of problems) warn(problemLine(problem));
}

/** Repeats a line of the result on standard error, unless both streams go to the same place. */
export function warnIfUnseen(text: string, json: boolean | undefined): void {
  const [out, err] = [fstatSync(stdout.fd), fstatSync(stderr.fd)];
  if (json || out.dev !== err.dev || out.ino !== err.ino) warn(text);
}

/** Prints why the command could not run, also as JSON if that was asked for. */
export function fail(message: string, json: boolean): void {
  inform(`memdream: ${safeLines(message)}`);
  if (json) print(json, { error: message }, () => '');
}
