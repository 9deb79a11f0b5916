import { join } from 'node:path';
import { count } from '../src/text/wording.ts';
import { atMost, type Benchmark } from './benchmark.ts';
import { Prose } from './inputs/prose.ts';
import { writeSummaries } from './inputs/summaries.ts';
import { writeTenants } from './inputs/tenants.ts';
import { interleave, type Measure, measured } from './rig/runner.ts';

export const fleetPage: Benchmark = {
  name: 'fleet-page',

  async run({ dir, seed, runner, scaled }) {
    const few = scaled(500);
    const trial = (tenants: number): (() => Promise<Measure>) => {
      const fleet = writeTenants(join(dir, String(tenants)), new Prose(seed), { tenants, notes: 1, chats: 1 });
      writeSummaries(fleet, seed);
      return () => runner.probe('fleet-page', [fleet.config.path, String(tenants)]);
    };
    const { small, large } = await interleave(5, { small: trial(few), large: trial(10 * few) });
    return [
      measured(count(few, 'namespace'), small),
      measured(count(10 * few, 'namespace'), large),
      atMost('Ten times the namespaces', large.seconds / small.seconds, 12),
    ];
  },
};
