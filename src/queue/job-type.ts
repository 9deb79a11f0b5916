import type { Job } from 'bullmq';
import type { Logger } from 'pino';
import type { Fleet } from '../namespace/fleet.ts';
import type { FleetFiles } from '../store/fleet-files.ts';
import type { Metrics } from './metrics.ts';
import type { Queues } from './queues.ts';
import type { Waits } from './waits.ts';

export interface JobContext {
  /** As the config file stood when the job began. */
  fleet: Fleet;
  files: FleetFiles;
  queues: Queues;
  /** For ids, counts and our own messages: never the text of a note or transcript. */
  log: Logger;
  metrics: Metrics;
  env: NodeJS.ProcessEnv;
  waits: Waits;
  /** The worker is stopping, and will wait no longer. */
  signal: AbortSignal;
}

export interface JobType {
  /** Also the name of its queue. */
  name: string;
  /** How many of them one worker runs at a time. */
  slots(fleet: Fleet): number;
  /** For a job that nothing else enqueues. Each worker asks every few seconds, and at most one is queued. */
  isDue?(context: JobContext): Promise<boolean>;
  run(job: Job, context: JobContext): Promise<void>;
}
