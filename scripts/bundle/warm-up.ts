import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shippedFile } from '../../src/package.ts';
import { sampleProject } from './sample-project.ts';

const PRELOAD = ['--require', shippedFile('scripts', 'bundle', 'save-cache.cjs')];

/**
 * V8 compiles a function when it is first called, so the commands that must start fast are run once, on a copy of the
 * sample. They get a home of their own and no key.
 */
export function warmUp(main: string): void {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'memdream-build-')));
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
  try {
    const { cwd, dream, event } = sampleProject(home);
    const run = (args: string[], input = ''): void => {
      const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, input });
      if (status !== 0 && status !== 1) throw new Error(`The bundle failed to run ${args.join(' ')}\n${stderr}`);
    };
    run([main, ...dream]);
    run([...PRELOAD, main, 'check']);
    // This leaves the hooks nothing to compute. They would otherwise store the code for that too.
    run([main, 'hook', '--detached', '--refresh']);
    for (const name of ['SessionStart', 'PostToolUse'] as const) run([...PRELOAD, main, 'hook'], event(name));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
