import { count, size } from '../src/text/wording.ts';
import { atMost, type Benchmark } from './benchmark.ts';
import { writeLogs } from './inputs/logs.ts';
import { Prose } from './inputs/prose.ts';
import { interleave, measured } from './rig/runner.ts';

export const readLogs: Benchmark = {
  name: 'read-logs',

  async run({ dir, seed, runner, scaled }) {
    const bytes = scaled(400e6);
    writeLogs(dir, new Prose(seed), scaled(200), bytes);
    const { plain, own } = await interleave(3, {
      plain: () => runner.probe<number>('parse-lines', [dir]),
      own: () => runner.probe<number>('read-turns', [dir]),
    });
    return [
      measured(`Splitting and parsing ${size(bytes)}`, plain, count(plain.result, 'record')),
      measured('Reading it into turns', own, count(own.result, 'turn')),
      atMost('Against the plain loop', own.seconds / plain.seconds, 1.5),
    ];
  },
};
