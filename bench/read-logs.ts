import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { count, size } from '../src/text/wording.ts';
import { atMost, type Benchmark } from './benchmark.ts';
import { writeLogs } from './inputs/logs.ts';
import { writeNotes } from './inputs/notes.ts';
import { Prose } from './inputs/prose.ts';
import { repeatLogs } from './inputs/real-logs.ts';
import { interleave, type Measure, measured } from './rig/runner.ts';

export const readLogs: Benchmark = {
  name: 'read-logs',

  async run({ dir, seed, runner, scaled, logs: real }) {
    const [memory, logs, none] = [join(dir, 'memory'), join(dir, 'logs'), join(dir, 'no-logs')];
    const prose = new Prose(seed);
    let bytes = scaled(400e6);
    if (real) bytes = repeatLogs(real, logs, bytes);
    else writeLogs(logs, prose, scaled(200), bytes);
    writeNotes(memory, prose, 10);
    mkdirSync(none);
    const report = (transcripts: string): Promise<Measure> =>
      runner.memdream(['report', memory, '--transcripts', transcripts], { codes: [0, 1] });
    const { plain, turns, whole, startUp } = await interleave(3, {
      plain: () => runner.probe<number>('parse-lines', [logs]),
      turns: () => runner.probe<number>('read-turns', [logs]),
      whole: () => report(logs),
      startUp: () => report(none),
    });
    return [
      measured(`Splitting and parsing ${size(bytes)}`, plain, count(plain.result, 'record')),
      measured('Reading it into turns', turns, count(turns.result, 'turn')),
      measured('A report on it', whole),
      measured('A report on no logs', startUp),
      atMost('The difference, against the loop', (whole.cpuSeconds - startUp.cpuSeconds) / plain.cpuSeconds, 1.5),
    ];
  },
};
