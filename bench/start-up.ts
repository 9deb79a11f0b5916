import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type HookEvent, sampleProject } from '../scripts/bundle/sample-project.ts';
import { atMost, type Benchmark } from './benchmark.ts';
import { writeNotes } from './inputs/notes.ts';
import { Prose } from './inputs/prose.ts';
import { interleave, type Measure, measured } from './rig/runner.ts';

/** A hook leaves its slow work to a detached process, which must not run beside the next measurement. */
const DETACHED_MS = 1000;

export const startUp: Benchmark = {
  name: 'start-up',

  async run({ dir, seed, runner }) {
    const [oneNote, home] = [join(dir, 'memory'), join(dir, 'home')];
    writeNotes(oneNote, new Prose(seed), 1);
    const { cwd, dream, event } = sampleProject(home);
    const asUser = { cwd, env: { HOME: home } };
    await runner.memdream(dream, asUser);
    const hook = async (name: HookEvent, expected: string, waitMs = 0): Promise<Measure> => {
      const measure = await runner.memdream(['hook', '--from', 'setup'], { ...asUser, input: event(name) });
      if (!measure.stdout.includes(expected) || measure.stdout.includes('hook failed'))
        throw new Error(`The ${name} hook did not do its work. It printed: ${measure.stdout}`);
      await sleep(waitMs);
      return measure;
    };
    await hook('SessionStart', 'ferry-pass.md', DETACHED_MS);

    const times = await interleave(21, {
      node: () => runner.run([process.execPath, '-e', '0']),
      check: () => runner.memdream(['check', oneNote]),
      configured: () => runner.memdream(['check', oneNote], asUser),
      start: () => hook('SessionStart', 'ferry-pass.md'),
      read: () => hook('PostToolUse', 'contradicted'),
      end: () => hook('SessionEnd', '', DETACHED_MS),
    });
    const against = (label: string, measure: Measure, target: number) => [
      measured(label, measure),
      atMost("Time against Node's", measure.seconds / times.node.seconds, target),
    ];
    return [
      measured('node -e 0', times.node),
      ...against('check on 1 note', times.check, 5),
      ...against("The same, with a user's config", times.configured, 5),
      ...against('The SessionStart hook', times.start, 3),
      ...against('The PostToolUse hook', times.read, 3),
      ...against('The SessionEnd hook', times.end, 3),
    ];
  },
};
