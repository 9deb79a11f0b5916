import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { type Line, median } from '../benchmark.ts';

export interface Measure {
  seconds: number;
  /** User time plus system time. */
  cpuSeconds: number;
  /** Peak resident memory. */
  megabytes: number;
  stdout: string;
}

interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** Standard input. */
  input?: string;
  /** The exit codes that count as success. */
  codes?: number[];
  onLine?: (line: string) => void;
}

/** Runs each measurement in a process of its own, under GNU time, away from the user's home, config and keys. */
export class Runner {
  readonly #dist: string;
  readonly #home: string;
  #runs = 0;

  constructor(dist: string, home: string) {
    this.#dist = dist;
    this.#home = home;
    mkdirSync(home);
    if (spawnSync('time', ['-f', '%M', 'true']).status !== 0)
      throw new Error('The benchmarks need GNU time on the PATH. Install it with `sudo apt-get install time`.');
  }

  has(program: string): boolean {
    return spawnSync(program, ['--version'], { env: this.#env() }).status === 0;
  }

  memdream(args: string[], options?: RunOptions): Promise<Measure> {
    return this.run([process.execPath, join(this.#dist, 'src/cli/main.js'), ...args], options);
  }

  /** Runs a script in `probes/`. A probe times its own work, so the time to load modules is left out. */
  async probe<Result>(name: string, args: string[], options?: RunOptions): Promise<Measure & { result: Result }> {
    const measure = await this.run([process.execPath, join(this.#dist, `bench/probes/${name}.js`), ...args], options);
    return { ...measure, ...JSON.parse(measure.stdout) };
  }

  async run(
    command: string[],
    { cwd = this.#home, env, input, codes = [0], onLine }: RunOptions = {},
  ): Promise<Measure> {
    const usage = join(this.#home, `usage-${this.#runs++}`);
    const start = performance.now();
    const child = spawn('time', ['-q', '-f', '%U %S %M', '-o', usage, ...command], {
      cwd,
      env: this.#env(env),
    });
    child.stdin.end(input);
    const chunks: Buffer[] = [];
    child.stdout.on('data', (chunk) => chunks.push(chunk));
    if (onLine) createInterface(child.stdout).on('line', onLine);
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    const seconds = (performance.now() - start) / 1000;
    const stdout = Buffer.concat(chunks).toString();
    if (!codes.includes(code))
      throw new Error(`${command.join(' ')} exited with ${code}.\n${stderr.slice(-2000)}${stdout.slice(-2000)}`);
    const [user = 0, system = 0, kibibytes = 0] = readFileSync(usage, 'utf8').split(' ').map(Number);
    return { seconds, cpuSeconds: user + system, megabytes: (kibibytes * 1024) / 1e6, stdout };
  }

  #env(own: Record<string, string> = {}): NodeJS.ProcessEnv {
    return { PATH: process.env.PATH, HOME: this.#home, DO_NOT_TRACK: '1', FOAM_TELEMETRY: '0', ...own };
  }
}

/**
 * Runs the trials in rotation, so that a busy machine slows them all equally. Returns each trial's median times and its
 * highest peak memory.
 */
export async function interleave<Trials extends Record<string, () => Promise<Measure>>>(
  rounds: number,
  trials: Trials,
): Promise<{ [Name in keyof Trials]: Awaited<ReturnType<Trials[Name]>> }> {
  const sides = Object.entries(trials).map(([name, trial]) => ({ name, trial, measures: [] as Measure[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { trial, measures } of sides) measures.push(await trial());
  }
  return Object.fromEntries(sides.map(({ name, measures }) => [name, typical(measures)])) as never;
}

function typical(measures: Measure[]): Measure {
  return {
    ...(measures[0] as Measure),
    seconds: median(measures.map(({ seconds }) => seconds)),
    cpuSeconds: median(measures.map(({ cpuSeconds }) => cpuSeconds)),
    megabytes: Math.max(...measures.map(({ megabytes }) => megabytes)),
  };
}

export function measured(label: string, { seconds, cpuSeconds, megabytes }: Measure, remark?: string): Line {
  const figures = `${seconds.toFixed(seconds < 1 ? 3 : 2)} s, ${cpuSeconds.toFixed(2)} s of CPU, ${megabytes.toFixed(0)} MB`;
  return { label, text: remark ? `${figures}; ${remark}` : figures };
}
