import type { Runner } from './rig/runner.ts';

/** To add a benchmark, write a file in this folder and list it in `main.ts`. */
export interface Benchmark {
  name: string;
  run(context: BenchmarkContext): Promise<Line[]>;
}

export interface BenchmarkContext {
  /** An empty directory, which is removed after the benchmark. */
  dir: string;
  seed: number;
  runner: Runner;
  /** Multiplies a full input size by `--scale`. */
  scaled(size: number): number;
  /** The folder that `--logs` names. */
  logs: string | undefined;
  peers: { foam: string; lychee: string };
}

/** A line of the output. `met` is set only if the line has a target. */
export interface Line {
  label: string;
  text: string;
  met?: boolean;
}

export function atMost(label: string, value: number, target: number, unit = '×'): Line {
  return { label, text: `${value.toFixed(2)}${unit} (target: at most ${target}${unit})`, met: value <= target };
}

export function atLeast(label: string, value: number, target: number): Line {
  return { label, text: `${value.toFixed(2)}× (target: at least ${target}×)`, met: value >= target };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}
