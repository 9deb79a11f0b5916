import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { z } from 'zod';
import { MemdreamError } from '../../src/errors.ts';
import { filesOf, write } from '../pipeline.ts';
import type { Files } from '../scenario.ts';
import { git } from './case.ts';
import type { Flag } from './score.ts';

const issue = z.object({ line: z.number(), message: z.string(), suggestion: z.string().default('') });
const output = z.object({ files: z.array(z.object({ path: z.string(), issues: z.array(issue) })) });

/**
 * Runs ctxlint in both of its ways: on the notes as instruction files, with its repairs, and as its check for stale
 * memory. `home` is a scratch folder, so that it reads nothing of the user's.
 */
export function runCtxlint(
  command: string,
  { root, memory, home }: Record<'root' | 'memory' | 'home', string>,
  notes: string[],
): { flags: Flag[]; sessionFlags: Flag[]; repaired: Files } {
  write(home, { config: JSON.stringify({ contextFiles: notes.map((note) => join(memory, note)) }) });
  const run = (...args: string[]): z.infer<typeof output>['files'] => {
    const options = { env: { PATH: process.env.PATH, HOME: home }, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
    const all = [root, '--config', join(home, 'config'), '--depth', '0', '--format', 'json', ...args];
    const { stdout, stderr, error } = spawnSync(resolve(command), all, options);
    // A list of the repairs is printed before the JSON.
    const start = error ? -1 : stdout.search(/^\{/m);
    if (start >= 0) return output.parse(JSON.parse(stdout.slice(start))).files;
    throw new MemdreamError(`${command} failed (${error?.message ?? stderr.trim()}). Give --ctxlint its command.`);
  };

  // The check for stale memory looks only where Claude Code keeps a project's notes.
  cpSync(memory, join(home, '.claude/projects', root.replace(/[:\\/.]/g, '-'), 'memory'), { recursive: true });
  const sessionFlags = run('--session-only', '--checks', 'session-stale-memory').flatMap(({ issues }) =>
    issues.map((each) => ({ ...each, note: basename(each.suggestion) })),
  );
  const flags = run('--checks', 'paths,commands', '--fix', '--yes').flatMap(({ path, issues }) =>
    issues.map((each) => ({ ...each, note: relative(memory, resolve(root, path)) })),
  );
  const repaired = filesOf({ memory });
  // ctxlint also repairs the project's own instruction files, which memdream must find as they were.
  const changed = git(root, ['diff', '--name-only', '-z', '--diff-filter=M']).split('\0').filter(Boolean);
  if (changed.length > 0) git(root, ['checkout', '--', ...changed]);
  return { flags, sessionFlags, repaired };
}
