import type { Runner } from './rig/runner.ts';

/** To add one, write a file here and list it in `main.ts`. */
export interface Benchmark {
  name: string;
  run(setting: Setting): Promise<Line[]>;
}

export interface Setting {
  /** Empty, and removed afterwards. */
  dir: string;
  seed: number;
  runner: Runner;
  /** A full size, times `--scale`. */
  scaled(size: number): number;
  peers: { foam: string; lychee: string };
}

/** A line of the output. One that is held against a target says whether it met it. */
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
