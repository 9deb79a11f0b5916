import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { atMost, type Benchmark, type Line } from './benchmark.ts';
import { withModel } from './rig/model.ts';
import { interleave, type Measure } from './rig/runner.ts';

const NOTES = 1000;
const letters = (n: number): string => [...String(n).padStart(5, '0')].map((digit) => 'bcdfghjklm'[+digit]).join('');

/** The file that has the links, and the line that has link number `n`. */
const INPUTS: Record<string, [file: string, line: (n: number) => string]> = {
  distinct: ['list.md', (n) => `- [[absent-${letters(n)}]]`],
  repeated: ['list.md', () => '- [[absent]]'],
  headings: ['list.md', (n) => (n % 2 ? `- [[#absent ${n}]]` : `## Part ${n}`)],
  repairable: ['list.md', (n) => `- [[depolys-${n % NOTES}]] step ${n}`],
  index: ['MEMORY.md', (n) => `- [[${n % 2 ? 'absent' : 'deploys'}-${n % 2 ? n : n % NOTES}]] — fact ${n}`],
};

export const deadLinks: Benchmark = {
  name: 'dead-links',

  async run({ dir, runner, scaled }) {
    const [memory, state] = [join(dir, 'memory'), join(dir, 'state')];
    const most = scaled(19_000);
    const write = ([file, line]: (typeof INPUTS)[string], links: number): void => {
      for (const folder of [memory, state]) rmSync(folder, { recursive: true, force: true });
      mkdirSync(memory);
      for (let n = 0; n < NOTES; n++) writeFileSync(join(memory, `deploys-${n}.md`), `Step ${letters(n)}.\n`);
      writeFileSync(join(memory, file), Array.from({ length: links }, (_, n) => `${line(n)}\n`).join(''));
    };
    const run = (args: string[], env = {}): Promise<Measure> =>
      runner.memdream([...args, memory, '--state', state], { codes: [0, 1], env });
    const commands = {
      check: () => run(['check']),
      report: () => run(['report']),
      'offline dream': () => run(['run', '--offline']),
      dream: () => withModel(0, ({ env }) => run(['run'], env)),
    };

    const lines: Line[] = [];
    for (const [name, input] of Object.entries(INPUTS)) {
      for (const [work, command] of Object.entries(commands)) {
        const on = (links: number) => (): Promise<Measure> => {
          write(input, links);
          return command();
        };
        const { small, large } = await interleave(1, { small: on(Math.ceil(most / 10)), large: on(most) });
        const ratio = atMost(`${work}, ${name}`, large.cpuSeconds / small.cpuSeconds, 12);
        lines.push({ ...ratio, text: `${large.cpuSeconds.toFixed(1)} s of CPU; against a tenth ${ratio.text}` });
      }
    }
    return lines;
  },
};
