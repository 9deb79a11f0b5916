import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { count, size } from '../src/text/wording.ts';
import { atMost, type Benchmark, type BenchmarkContext, type Line } from './benchmark.ts';
import { writeLogs } from './inputs/logs.ts';
import { writeNotes } from './inputs/notes.ts';
import { Prose } from './inputs/prose.ts';
import { withModel } from './rig/model.ts';
import { measured } from './rig/runner.ts';

export const bigDream: Benchmark = {
  name: 'big-dream',

  async run(context) {
    const { scaled } = context;
    return [...(await dreamOver(scaled(500), scaled(1e9), context)), ...(await dreamOver(1, scaled(600e6), context))];
  },
};

async function dreamOver(files: number, bytes: number, { dir, seed, runner }: BenchmarkContext): Promise<Line[]> {
  const [memory, logs, state] = [join(dir, 'memory'), join(dir, 'logs'), join(dir, 'state')];
  const prose = new Prose(seed);
  writeNotes(memory, prose, 100);
  writeLogs(logs, prose, files, bytes);
  const args = ['run', memory, '--transcripts', logs, '--state', state, '--max-cost', '1000'];
  const lines = await withModel(0, async ({ env, arrivals }) => {
    const before = await runner.probe('parse-lines', [logs]);
    const measure = await runner.memdream(args, { env });
    const plain = await runner.probe<number>('parse-lines', [logs]);
    return [
      measured(`${size(bytes)} in ${count(files, 'file')}`, measure, count(arrivals.length, 'request')),
      measured('Splitting and parsing it', plain, count(plain.result, 'record')),
      atMost('Against that loop', (2 * measure.cpuSeconds) / (before.cpuSeconds + plain.cpuSeconds), 3),
      atMost('Peak memory', measure.megabytes, 400, ' MB'),
    ];
  });
  for (const folder of [memory, logs, state]) rmSync(folder, { recursive: true });
  return lines;
}
