import { join } from 'node:path';
import { listNamespaces } from '../src/config/namespaces.ts';
import type { Fleet } from '../src/namespace/fleet.ts';
import { Queues } from '../src/queue/queues.ts';
import { connect } from '../src/queue/redis.ts';
import { FleetFiles } from '../src/store/fleet-files.ts';
import { count } from '../src/text/wording.ts';
import { atLeast, type Benchmark, type BenchmarkContext } from './benchmark.ts';
import { Prose } from './inputs/prose.ts';
import { writeTenants } from './inputs/tenants.ts';
import { withModel } from './rig/model.ts';
import { withRedis } from './rig/redis.ts';
import { type Measure, measured } from './rig/runner.ts';

const REPLY_MS = 1000;

export const workers: Benchmark = {
  name: 'workers',

  async run(context) {
    const dreams = context.scaled(200);
    const [one, four] = [await drain(dreams, 1, context), await drain(dreams, 4, context)];
    return [
      measured(`${count(dreams, 'dream')}, one worker`, one, count(one.requests, 'request')),
      measured('Four workers', four, count(four.requests, 'request')),
      atLeast('Speed of four against one', one.seconds / four.seconds, 3.5),
    ];
  },
};

/**
 * Measures the time from the first request to the end of the last dream. CPU time is the sum over all workers, and
 * memory is that of the largest worker.
 */
function drain(
  dreams: number,
  size: number,
  { dir, seed, runner }: BenchmarkContext,
): Promise<Measure & { requests: number }> {
  const fleet = writeTenants(join(dir, String(size)), new Prose(seed), { tenants: dreams, notes: 1, chats: 1 });
  return withRedis(dir, (url) =>
    withModel(REPLY_MS, async ({ env, arrivals }) => {
      await enqueueAll(fleet, url);
      const pids = new Set<number>();
      let [left, end] = [dreams, 0];
      let trouble: string | undefined;
      const onLine = (line: string): void => {
        const { pid, level, msg } = JSON.parse(line);
        if (msg === 'Started') pids.add(pid);
        if (level !== 'info') trouble ??= line;
        if (msg === 'Dreamed' && --left === 0) end = performance.now();
        if (left > 0 && !trouble) return;
        for (const each of pids) process.kill(each);
        pids.clear();
      };
      const start = (): Promise<Measure> =>
        runner.memdream(['worker', '--config', fleet.config.path], { env: { ...env, REDIS_URL: url }, onLine });
      const all = await Promise.all(Array.from({ length: size }, start));
      if (trouble) throw new Error(`A worker had trouble: ${trouble}`);
      return {
        seconds: (end - (arrivals[0] ?? 0)) / 1000,
        cpuSeconds: all.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0),
        megabytes: Math.max(...all.map(({ megabytes }) => megabytes)),
        stdout: '',
        requests: arrivals.length,
      };
    }),
  );
}

async function enqueueAll(fleet: Fleet, url: string): Promise<void> {
  const redis = await connect(url, { lasting: true });
  const queues = new Queues(redis, new FleetFiles(fleet).establish().id);
  const names = listNamespaces(fleet.config).namespaces.map(({ name }) => name);
  await queues.addNightly(names, fleet.day());
  redis.disconnect();
}
