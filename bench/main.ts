import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { InvalidArgumentError, Option, program } from 'commander';
import { errorMessage } from '../src/errors.ts';
import type { Line } from './benchmark.ts';
import { bigDream } from './big-dream.ts';
import { checkLinks } from './check-links.ts';
import { checkRepo } from './check-repo.ts';
import { deadLinks } from './dead-links.ts';
import { fleetPage } from './fleet-page.ts';
import { manyNotes } from './many-notes.ts';
import { nights } from './nights.ts';
import { readLogs } from './read-logs.ts';
import { build } from './rig/build.ts';
import { Runner } from './rig/runner.ts';
import { startUp } from './start-up.ts';
import { sweep } from './sweep.ts';
import { workers } from './workers.ts';

const BENCHMARKS = [
  startUp,
  readLogs,
  bigDream,
  checkLinks,
  deadLinks,
  checkRepo,
  manyNotes,
  sweep,
  workers,
  nights,
  fleetPage,
];
const [MISSED, COULD_NOT_RUN] = [1, 2];

const { only, scale, seed, keep, logs, ...peers } = program
  .name('npm run bench --')
  .description('Generates inputs from a seed, and holds memdream against its targets. Exit 1: one was missed.')
  .addOption(new Option('--only <name...>', 'run only these').choices(BENCHMARKS.map(({ name }) => name)))
  .option('--scale <factor>', 'of the full sizes, for which the targets are meant', positive, 1)
  .option('--seed <number>', 'of the inputs', positive, 1)
  .option('--logs <dir>', 'real JSONL logs, which read-logs repeats in place of made-up ones', (path) => resolve(path))
  .option('--keep', 'leave the inputs and the build in place, for a profiler')
  .option('--foam <path>', "foam-cli's program", (path) => resolve(path), 'foam')
  .option('--lychee <path>', "lychee's program", (path) => resolve(path), 'lychee')
  .parse()
  .opts<{ only?: string[]; scale: number; seed: number; keep?: true; logs?: string; foam: string; lychee: string }>();

const root = realpathSync(mkdtempSync(join(tmpdir(), 'memdream-bench-')));
const remove = (dir: string): void => (keep ? undefined : rmSync(dir, { recursive: true, force: true }));
const scaled = (size: number): number => Math.max(1, Math.round(size * scale));
process.on('exit', () => remove(root)).on('SIGINT', () => process.exit(COULD_NOT_RUN));

try {
  const runner = new Runner(await build(join(root, 'build')), join(root, 'home'));
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, seed ${seed}, scale ${scale}`);
  if (keep) console.log(`Kept in ${root}`);
  for (const benchmark of BENCHMARKS.filter(({ name }) => only?.includes(name) ?? true)) {
    const dir = join(root, benchmark.name);
    mkdirSync(dir);
    console.log(`\n${benchmark.name}`);
    for (const line of await benchmark.run({ dir, seed, runner, scaled, logs, peers })) print(line);
    remove(dir);
  }
} catch (error) {
  console.error(errorMessage(error));
  process.exitCode = COULD_NOT_RUN;
}

function print({ label, text, met }: Line): void {
  console.log(`  ${label.padEnd(36)}${text}${met === undefined ? '' : met ? '  met' : '  MISSED'}`);
  if (met === false) process.exitCode = MISSED;
}

function positive(typed: string): number {
  if (Number(typed) > 0 && Number.isFinite(Number(typed))) return Number(typed);
  throw new InvalidArgumentError('Give a number above 0.');
}
