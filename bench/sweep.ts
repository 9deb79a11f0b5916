import { join } from 'node:path';
import { listNamespaces } from '../src/config/namespaces.ts';
import { fingerprintOf } from '../src/fleet/fingerprint.ts';
import type { Fleet } from '../src/namespace/fleet.ts';
import { count } from '../src/text/wording.ts';
import { atMost, type Benchmark } from './benchmark.ts';
import { Prose } from './inputs/prose.ts';
import { writeDreamed } from './inputs/summaries.ts';
import { writeTenants } from './inputs/tenants.ts';
import { withModel } from './rig/model.ts';
import { withRedis } from './rig/redis.ts';
import { interleave, measured } from './rig/runner.ts';

export const sweep: Benchmark = {
  name: 'sweep',

  run({ dir, seed, runner, scaled }) {
    const tenants = scaled(10_000);
    const fleet = writeTenants(dir, new Prose(seed), { tenants, notes: 10, chats: 5 });
    markDreamed(fleet);
    return withRedis(dir, (url) =>
      withModel(0, async ({ env, arrivals }) => {
        const { find, own } = await interleave(5, {
          find: () => runner.run(['find', join(dir, 'tenants'), '-type', 'f', '-printf', '%s %T@ %C@\n']),
          own: () =>
            runner.probe<{ namespaces: number; enqueued: number }>('sweep', [fleet.config.path], {
              env: { ...env, REDIS_URL: url },
            }),
        });
        const { namespaces, enqueued } = own.result;
        return [
          measured('find', find, count(find.stdout.split('\n').length - 1, 'file')),
          measured(`A sweep of ${count(namespaces, 'namespace')}`, own),
          {
            label: 'Work',
            text: `${count(enqueued, 'dream')} enqueued, ${count(arrivals.length, 'request')}`,
            met: namespaces === tenants && enqueued + arrivals.length === 0,
          },
          atMost('Against find', own.seconds / find.seconds, 2),
        ];
      }),
    );
  },
};

/** Records a finished dream for every namespace, so that the sweep sees its inputs as unchanged. */
function markDreamed(fleet: Fleet): void {
  const [time, day] = [new Date().toISOString(), fleet.day()];
  for (const namespace of listNamespaces(fleet.config).namespaces) {
    const store = fleet.store(namespace);
    const { fingerprint } = fingerprintOf(fleet.open(namespace));
    store.create();
    writeDreamed(store, time);
    store.noteAttempt({ time, day, result: 'done', problems: 0, fingerprint, doneAt: time, servedAt: time });
  }
}
