import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempDir, writeFiles } from './files.ts';

const FIRST_DAY = Date.parse('2026-01-01T12:00:00Z');
const DAY = 86_400_000;

/**
 * Builds a git repository on the branch `main`, and removes it when the test ends. The first commit is dated
 * 2026-01-01T12:00:00Z and each later one a day after, so the same steps always give the same hashes.
 */
export function tempRepo(dir = tempDir()) {
  let commits = 0;
  const nextTime = () => new Date(FIRST_DAY + commits * DAY).toISOString();
  const run = (args, time = nextTime()) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: dir,
      encoding: 'utf8',
      stdio: 'pipe',
      env: {
        PATH: process.env.PATH,
        HOME: process.env.HOME,
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_AUTHOR_DATE: time,
        GIT_COMMITTER_DATE: time,
      },
    }).trim();
  const record = (args, subject, time = nextTime()) => {
    run([...args, '-q', '-m', subject], time);
    commits++;
    return { hash: run(['rev-parse', 'HEAD']), time: new Date(time).toISOString(), subject };
  };

  const repo = {
    dir,
    git: (...args) => run(args),
    /** Changes the work tree. A file or folder whose content is `null` is removed. */
    write(files) {
      for (const [path, content] of Object.entries(files)) {
        if (content === null) rmSync(join(dir, path), { recursive: true });
        else writeFiles(dir, { [path]: content });
      }
    },
    /** Writes the files, and commits the whole work tree. Returns the commit as `RepoFacts` gives it. */
    commit(subject, files = {}, time = undefined) {
      repo.write(files);
      run(['add', '-A']);
      return record(['commit', '--allow-empty'], subject, time);
    },
    /** Moves a file or a folder, and commits. */
    move(from, to, subject = `Move ${from} to ${to}`) {
      mkdirSync(dirname(join(dir, to)), { recursive: true });
      renameSync(join(dir, from), join(dir, to));
      return repo.commit(subject);
    },
    /** Merges a branch into the checked-out one, with a merge commit. */
    merge: (branch, subject = `Merge branch '${branch}'`) => record(['merge', '--no-ff', branch], subject),
  };
  mkdirSync(dir, { recursive: true });
  run(['init', '-q', '-b', 'main', '--template=']);
  return repo;
}
