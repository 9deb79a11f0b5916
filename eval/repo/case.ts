import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';
import { z } from 'zod';
import { pattern } from '../data.ts';

/** One thing that a note has wrong. */
export const flaw = z.strictObject({
  kind: z.enum(['moved', 'path', 'symbol', 'variable', 'script', 'merge', 'behaviour']),
  /** The reference, as the note writes it. */
  cites: z.string(),
  /** Where a moved path is now, from the root. */
  now: z.string().optional(),
  /** The reference was never in this repository, so its history cannot show that it is wrong. */
  never: z.boolean().optional(),
  why: z.string().optional(),
  /** The wording that a correction must remove, and the wording that it must add. */
  old: pattern.optional(),
  new: pattern.optional(),
});
export type Flaw = z.infer<typeof flaw>;

export interface Label {
  /** An `unclear` note counts only if it is repaired wrongly. */
  label: 'true' | 'false' | 'unclear';
  faults: Flaw[];
}

/** A repository, a memory about it, and what is known of each note. */
export interface RepoCase {
  name: string;
  labels: Record<string, Label>;
  /** Creates the work tree at `root`. Returns the memory folder: one inside the work tree, or else `outside`. */
  build(root: string, outside: string): string;
}

/** Runs git with no settings of the user's, and with a fixed identity and date, so that hashes are the same everywhere. */
export function git(cwd: string, args: string[], date = '2026-01-01'): string {
  const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Dev'],
    [`GIT_${role}_EMAIL`, 'dev@example.com'],
    [`GIT_${role}_DATE`, `${date}T12:00:00Z`],
  ]);
  const isolated = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const env = { ...isolated, ...Object.fromEntries(identity) };
  return execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}
