import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { bundleCommand } from '../../scripts/bundle/command.ts';
import { shippedFile } from '../../src/package.ts';

/** Builds the command as users get it, and the probes, in `dir`. Under tsx, the loader would be measured too. */
export async function build(dir: string): Promise<string> {
  const dist = join(dir, 'dist');
  mkdirSync(dir);
  copyFileSync(shippedFile('package.json'), join(dir, 'package.json'));
  for (const name of ['node_modules', 'prompts', 'assets']) symlinkSync(shippedFile(name), join(dir, name));
  const options = ['--noEmit', 'false', '--declaration', 'false', '--noCheck', '--outDir', dist];
  execFileSync(shippedFile('node_modules', '.bin', 'tsc'), ['-p', shippedFile('bench'), ...options], {
    stdio: 'inherit',
  });
  await bundleCommand(dist);
  return dist;
}
