import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { count } from '../src/text/wording.ts';
import { atMost, type Benchmark, type Line } from './benchmark.ts';
import { writeNotes } from './inputs/notes.ts';
import { Prose } from './inputs/prose.ts';
import { interleave, type Measure, measured } from './rig/runner.ts';

export const manyNotes: Benchmark = {
  name: 'many-notes',

  async run({ dir, seed, runner, scaled }) {
    const few = scaled(1000);
    const folderOf = (notes: number): string => join(dir, String(notes));
    for (const notes of [few, 10 * few]) writeNotes(folderOf(notes), new Prose(seed), notes, notes / 10);

    const compare = async (work: string, trial: (folder: string) => Promise<Measure>): Promise<Line[]> => {
      const { small, large } = await interleave(3, {
        small: () => trial(folderOf(few)),
        large: () => trial(folderOf(10 * few)),
      });
      return [
        measured(`${work} on ${count(few, 'note')}`, small),
        measured(`${work} on ${count(10 * few, 'note')}`, large),
        atMost('Ten times the notes', large.seconds / small.seconds, 12),
      ];
    };
    const dreamCopyOf = (folder: string): Promise<Measure> => {
      const copy = join(dir, 'copy');
      rmSync(copy, { recursive: true, force: true });
      cpSync(folder, join(copy, 'memory'), { recursive: true });
      return runner.memdream(['run', join(copy, 'memory'), '--offline', '--state', join(copy, 'state')]);
    };
    return [
      ...(await compare('check', (folder) => runner.memdream(['check', folder], { codes: [1] }))),
      ...(await compare('An offline dream', dreamCopyOf)),
    ];
  },
};
