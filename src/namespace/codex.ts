import { join, resolve } from 'node:path';
import { workingDirectoryOf } from '../evidence/transcripts/working-directory.ts';
import { projectRoot } from './claude-code.ts';
import { entriesOf, expandHome, homeOf } from './paths.ts';

const ROLLOUT = /^rollout-.*\.jsonl(?:\.gz|\.zst)?$/;

export function codexFolder(env: NodeJS.ProcessEnv, cwd: string): string {
  return resolve(cwd, expandHome(env.CODEX_HOME || '~/.codex', homeOf(env)));
}

/** Finds the logs of a project, its worktrees and its subfolders. Codex files all projects' logs together, by date. */
export function rolloutsOfRoot(root: string, codex: string): string[] {
  const roots = new Map<string, string>();
  return ['sessions', 'archived_sessions']
    .flatMap((name) => rolloutsIn(join(codex, name)))
    .filter((log) => {
      const cwd = workingDirectoryOf(log);
      if (cwd === undefined) return false;
      if (!roots.has(cwd)) roots.set(cwd, projectRoot(cwd));
      return roots.get(cwd) === root;
    });
}

function rolloutsIn(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return rolloutsIn(path);
    return entry.isFile() && ROLLOUT.test(entry.name) ? [path] : [];
  });
}
