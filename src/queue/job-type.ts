import type { Job } from 'bullmq';
import type { Logger } from 'pino';
import type { Fleet } from '../namespace/fleet.ts';
import type { FleetFiles } from '../store/fleet-files.ts';
import type { Metrics } from './metrics.ts';
import type { Queues } from './queues.ts';
import type { Waits } from './waits.ts';

export interface JobContext {
  /** The fleet as it was configured when the job began. */
  fleet: Fleet;
  files: FleetFiles;
  queues: Queues;
  /** Log only ids, counts and our own messages, never the text of a note or transcript. */
  log: Logger;
  metrics: Metrics;
  env: NodeJS.ProcessEnv;
  waits: Waits;
  /** Aborts when the worker is stopping and its grace period is over. */
  signal: AbortSignal;
}

export interface JobType {
  /** The name of the job and of its queue. */
  name: string;
  /** How many jobs of this type one worker runs at a time. */
  slots(fleet: Fleet): number;
  /** Lets a job schedule itself. Each worker calls this every few seconds, and at most one job is queued. */
  isDue?(context: JobContext): Promise<boolean>;
  run(job: Job, context: JobContext): Promise<void>;
}
