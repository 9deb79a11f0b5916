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

/** Runs ctxlint on one memory. `home` is a scratch folder, so that it reads nothing of the user's. */
export class Ctxlint {
  readonly #run: (...args: string[]) => string;
  readonly #root: string;
  readonly #memory: string;
  readonly #home: string;

  constructor(command: string, root: string, memory: string, home: string) {
    [this.#root, this.#memory, this.#home] = [root, memory, home];
    write(home, { config: JSON.stringify({ contextFiles: [join(memory, '**/*.md')] }) });
    this.#run = (...args) => {
      const options = { env: { PATH: process.env.PATH, HOME: home }, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
      const all = [root, '--config', join(home, 'config'), '--depth', '0', ...args];
      const { status, stdout, stderr, error } = spawnSync(resolve(command), all, options);
      if (status === 0 || status === 1) return stdout;
      throw new MemdreamError(`${command} failed (${error?.message ?? stderr.trim()}). Give --ctxlint its command.`);
    };
  }

  /** Checks the notes' paths and commands, as it does for an instruction file. */
  lint(): Flag[] {
    return this.#files('--checks', 'paths,commands').flatMap(({ path, issues }) =>
      issues.map((each) => ({ ...each, note: relative(this.#memory, resolve(this.#root, path)) })),
    );
  }

  /** Runs its check for stale memory, which looks only where Claude Code keeps a project's notes. */
  lintMemory(): Flag[] {
    const place = join(this.#home, '.claude/projects', this.#root.replace(/[:\\/.]/g, '-'), 'memory');
    cpSync(this.#memory, place, { recursive: true });
    return this.#files('--session-only', '--checks', 'session-stale-memory').flatMap(({ issues }) =>
      issues.map((each) => ({ ...each, note: basename(each.suggestion) })),
    );
  }

  /** Returns the notes after its repairs. It also repairs the project's instruction files, which are put back. */
  fixed(): Files {
    this.#run('--checks', 'paths', '--fix', '--yes');
    const files = filesOf({ memory: this.#memory });
    const changed = git(this.#root, ['diff', '--name-only', '-z', '--diff-filter=M']).split('\0').filter(Boolean);
    if (changed.length > 0) git(this.#root, ['checkout', '--', ...changed]);
    return files;
  }

  #files(...args: string[]): z.infer<typeof output>['files'] {
    return output.parse(JSON.parse(this.#run('--format', 'json', ...args))).files;
  }
}
