import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shippedFile } from '../../src/package.ts';

const SAVE_CACHE = ['--require', shippedFile('scripts', 'bundle', 'save-cache.cjs')];
const CONFIG = 'namespaces:\n  sample: { memory: ./memory, transcripts: [./transcripts] }\n';

/**
 * V8 compiles a function when it is first called, so the commands that must start fast are run once, on a copy of the
 * sample. They get a home of their own and no key.
 */
export function warmUp(main: string): void {
  const home = mkdtempSync(join(tmpdir(), 'memdream-build-'));
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, LOCALAPPDATA: home };
  const run = (nodeArgs: string[], line: string, event?: object): void => {
    const input = JSON.stringify({ ...event, cwd: home });
    const { status, stderr } = spawnSync(process.execPath, [...nodeArgs, main, ...line.split(' ')], {
      cwd: home,
      env,
      input,
    });
    if (status !== 0 && status !== 1) throw new Error(`The bundle failed to run "memdream ${line}".\n${stderr}`);
  };
  try {
    cpSync(shippedFile('fixtures', 'sample'), home, { recursive: true });
    run(SAVE_CACHE, 'check memory');
    writeFileSync(join(home, 'memdream.yaml'), CONFIG);
    run([], 'run sample --offline');
    run(SAVE_CACHE, 'check sample --json');
    run(SAVE_CACHE, 'hook sample', { hook_event_name: 'SessionStart' });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
