import { cpSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { count, size } from '../src/text/wording.ts';
import { atMost, type Benchmark } from './benchmark.ts';
import { Prose } from './inputs/prose.ts';
import { writeTenants } from './inputs/tenants.ts';
import { withModel } from './rig/model.ts';
import { interleave, type Measure, measured } from './rig/runner.ts';

const EARLY = 10;

export const nights: Benchmark = {
  name: 'nights',

  run({ dir, seed, runner, scaled }) {
    const last = Math.max(2 * EARLY, scaled(365));
    return withModel(0, async ({ env }) => {
      const sizes: string[] = [];

      /** Dreams all the nights before `night`, and returns a trial that starts from a copy of the resulting files. */
      const trialOf = async (night: number): Promise<() => Promise<Measure & { result: number }>> => {
        const home = join(dir, String(night));
        const { config } = writeTenants(home, new Prose(seed), { tenants: 1, notes: 100, chats: 0 });
        const dream = (from: number, to: number): Promise<Measure & { result: number }> =>
          runner.probe('nights', [config.path, ...[seed + from, from, to].map(String)], { env });
        const stops = [...new Set([Math.ceil(night / 2), night - 1])].filter((stop) => stop >= EARLY - 1);
        for (const [i, stop] of stops.entries()) {
          await dream((stops[i - 1] ?? 0) + 1 - night, stop - night);
          sizes.push(`${size(bytesIn(join(home, 'state')))} after ${count(stop, 'night')}`);
        }
        const changing = ['state', 'tenants/tenant-1/memory'].map((part) => join(home, part));
        for (const folder of changing) copy(folder, `${folder}.before`);
        return () => {
          for (const folder of changing) copy(`${folder}.before`, folder);
          rmSync(join(home, 'tenants/tenant-1/chats/day0.jsonl'), { force: true });
          return dream(0, 0);
        };
      };

      const { early, late } = await interleave(5, { early: await trialOf(EARLY), late: await trialOf(last) });
      return [
        measured(`Night ${EARLY}`, early, count(early.result, 'request')),
        measured(`Night ${last}`, late, count(late.result, 'request')),
        atMost('The later against the earlier', late.seconds / early.seconds, 2),
        { label: 'State', text: sizes.join(', ') },
      ];
    });
  },
};

function copy(from: string, to: string): void {
  rmSync(to, { recursive: true, force: true });
  cpSync(from, to, { recursive: true, preserveTimestamps: true });
}

function bytesIn(dir: string): number {
  const entries = readdirSync(dir, { recursive: true, encoding: 'utf8' }).map((path) => statSync(join(dir, path)));
  return entries.reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
}
