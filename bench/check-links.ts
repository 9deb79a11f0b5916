import type { CheckResult } from '../src/actions/check.ts';
import { count } from '../src/text/wording.ts';
import { atLeast, atMost, type Benchmark, type Line } from './benchmark.ts';
import { type Planted, writeNotes } from './inputs/notes.ts';
import { Prose } from './inputs/prose.ts';
import { interleave, type Measure, measured } from './rig/runner.ts';

const LYCHEE_FLAGS = '--offline --no-progress --include-wikilinks --include-fragments --fallback-extensions md';

export const checkLinks: Benchmark = {
  name: 'check-links',

  async run({ dir, seed, runner, scaled, peers }) {
    const notes = scaled(1000);
    const { dead, decoys } = writeNotes(dir, new Prose(seed), notes, scaled(100));
    const foam = [peers.foam, 'list', 'placeholders', '--workspace', dir];
    const lychee = [peers.lychee, ...LYCHEE_FLAGS.split(' '), '--base-url', `${dir}/`, dir];
    const times = await interleave(7, {
      own: () => runner.memdream(['check', dir, '--json'], { codes: [1] }),
      ...(runner.has(peers.foam) && { foam: () => runner.run(foam) }),
      ...(runner.has(peers.lychee) && { lychee: () => runner.run(lychee, { codes: [2] }) }),
    } as { own: () => Promise<Measure> } & Record<string, () => Promise<Measure>>);

    const { findings }: CheckResult = JSON.parse(times.own.stdout);
    const broken = findings.filter(({ rule }) => rule === 'broken-link');
    const found = dead.filter(({ note, word }) =>
      broken.some((each) => each.note === note && each.message.includes(word)),
    );
    const peer = (name: 'foam' | 'lychee', verdict: (ratio: number) => Line): Line[] => {
      const measure = times[name];
      if (!measure) return [{ label: name, text: `not measured: put it on the PATH, or give --${name} PATH` }];
      const named = (links: Planted[]): number => links.filter(({ word }) => measure.stdout.includes(word)).length;
      const remark = `${named(dead)} found, ${count(named(decoys), 'decoy')} taken for links`;
      return [measured(name, measure, remark), verdict(times.own.seconds / measure.seconds)];
    };
    return [
      measured(`check on ${count(notes, 'note')}`, times.own),
      {
        label: 'Dead links',
        text: `${found.length} of ${dead.length} found, ${broken.length - found.length} false`,
        met: found.length === dead.length && broken.length === dead.length,
      },
      ...peer('foam', (ratio) => atLeast("Speed against foam's", 1 / ratio, 1.5)),
      ...peer('lychee', (ratio) => atMost("Time against lychee's", ratio, 6)),
    ];
  },
};
