import type { Job } from 'bullmq';
import { pino } from 'pino';
import { sweepJob } from '../../jobs/sweep.ts';
import { loadConfig } from '../../src/config/config.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { Metrics } from '../../src/queue/metrics.ts';
import { Queues } from '../../src/queue/queues.ts';
import { connect } from '../../src/queue/redis.ts';
import { waitsFrom } from '../../src/queue/waits.ts';
import { FleetFiles } from '../../src/store/fleet-files.ts';
import { timed } from './timed.ts';

const { env, argv } = process;
const fleet = new Fleet(loadConfig(argv[2]));
const files = new FleetFiles(fleet);
const redis = await connect(env.REDIS_URL, { lasting: true });
const queues = new Queues(redis, files.establish().id);
const [log, metrics, { signal }] = [pino({ level: 'error' }, process.stderr), new Metrics(), new AbortController()];
// Record an old last sweep, so that a new sweep is due.
files.lastSweep.write({ time: '2020-01-01T03:00:00Z', night: '2020-01-01', namespaces: 0, enqueued: 0 });

await timed(async () => {
  await sweepJob.run({} as Job, { fleet, files, queues, log, metrics, env, waits: waitsFrom(env), signal });
  return files.lastSweep.read();
});
redis.disconnect();
