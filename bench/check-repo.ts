import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckResult } from '../src/actions/check.ts';
import { count } from '../src/text/wording.ts';
import { atMost, type Benchmark } from './benchmark.ts';
import { Prose } from './inputs/prose.ts';
import { writeCodeNotes, writeRepository } from './inputs/repository.ts';
import { interleave, type Measure, measured } from './rig/runner.ts';

export const checkRepo: Benchmark = {
  name: 'check-repo',

  async run({ dir, seed, runner, scaled }) {
    const state = join(dir, 'state');
    const projectWith = async (commits: number) => {
      const [repo, memory, prose] = [join(dir, `repo-${commits}`), join(dir, `memory-${commits}`), new Prose(seed)];
      const project = await writeRepository(repo, prose, scaled(3000), commits);
      const stale = writeCodeNotes(memory, prose, project, scaled(400));
      const check = (...flags: string[]): Promise<Measure> =>
        runner.memdream(['check', memory, '--json', '--state', state, ...flags], { codes: [0, 1] });
      const first = (): Promise<Measure> => {
        rmSync(state, { recursive: true, force: true });
        return check('--repo', repo);
      };
      return { repo, stale, check, first, commits: count(commits, 'commit') };
    };

    const small = await projectWith(scaled(3000));
    const { log, first, repeated, without } = await interleave(3, {
      log: () => runner.run(['sh', '-c', 'git -C "$0" log -p -U0 >/dev/null', small.repo]),
      first: small.first,
      repeated: () => small.check('--repo', small.repo),
      without: () => small.check('--no-repo'),
    });
    const large = await projectWith(10 * scaled(3000));
    const longer = await large.first();

    const { findings }: CheckResult = JSON.parse(first.stdout);
    const flagged = new Set(findings.filter(({ rule }) => rule.startsWith('repo-')).map(({ note }) => note));
    const found = small.stale.filter((note) => flagged.has(note)).length;
    return [
      measured('git log -p -U0', log),
      measured(`First check on ${small.commits}`, first),
      measured('Repeated check', repeated),
      measured('check --no-repo', without),
      measured(`First check on ${large.commits}`, longer),
      {
        label: 'Stale notes',
        text: `${found} of ${small.stale.length} found, ${flagged.size - found} false`,
        met: found === small.stale.length && flagged.size === found && repeated.stdout === first.stdout,
      },
      atMost('First check against git log', first.cpuSeconds / log.cpuSeconds, 2),
      atMost('Its peak memory', first.megabytes, 400, ' MB'),
      atMost('Repeated against --no-repo', repeated.cpuSeconds / without.cpuSeconds, 2),
      atMost('Ten times the commits', longer.cpuSeconds / first.cpuSeconds, 12),
    ];
  },
};
