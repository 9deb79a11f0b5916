import { homedir } from 'node:os';
import { isAbsolute, relative, sep } from 'node:path';
import picocolors from 'picocolors';
import type { RepoCheck } from '../actions/findings.ts';
import type { Problem } from '../problem.ts';

export type Paint = ReturnType<typeof picocolors.createColors>;

/** How text is shown to one reader. */
export interface View {
  paint: Paint;
  /** What to type after a command to reach the same namespace and state. */
  target: string;
  /** The `--repo` or `--no-repo` option that was given. */
  repoOption?: string | undefined;
  /** The repository that a run has just read. A stored run does not record it. */
  repo?: RepoCheck | undefined;
}

/** The target for a command that reads the repository. */
export function withRepo({ target, repoOption }: View): string {
  return joined([target, repoOption], ' ');
}

export function paintFor(stream: { isTTY?: boolean }, env: NodeJS.ProcessEnv): Paint {
  const forced = env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== '0';
  return picocolors.createColors(!env.NO_COLOR && (forced || (stream.isTTY === true && env.TERM !== 'dumb')));
}

/** Control characters, and the marks that reorder a line. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Users' text as one line that cannot move the cursor, retitle the window or pass for our own output. */
export function safe(text: string): string {
  return text.replace(UNSAFE, (char) =>
    char === '\t' ? char : `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function safeLines(text: string): string {
  return text.split('\n').map(safe).join('\n');
}

/** A path as short as it can be while it still opens from here. */
export function shortPath(path: string): string {
  if (!isAbsolute(path)) return path;
  const near = relative(process.cwd(), path);
  if (!near.startsWith('..') && !isAbsolute(near)) return near || '.';
  return path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
}

export { minute, number } from '../text/wording.ts';

export function paragraphs(...blocks: string[][]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

/** Labels and their texts, aligned and made safe. */
export function columns(
  rows: [label: string, text: string][],
  paintLabel: (label: string) => string = String,
): string[] {
  const width = Math.max(0, ...rows.map(([label]) => safe(label).length));
  return rows.map(([label, text]) => `${paintLabel(safe(label).padEnd(width))}  ${safe(text)}`);
}

/** Joins the parts that are not empty. */
export function joined(parts: (string | false | null | undefined)[], separator = ', '): string {
  return parts.filter(Boolean).join(separator);
}

export function problemLine({ file, line, message }: Problem): string {
  return file === '.'
    ? safe(message)
    : `${safe(shortPath(file))}${line === undefined ? '' : `:${line}`}: ${safe(message)}`;
}
