import type { JobType } from '../src/queue/job-type.ts';
import { dreamJob } from './dream.ts';
import { reportJob } from './report.ts';
import { sweepJob } from './sweep.ts';

export const JOB_TYPES: JobType[] = [sweepJob, dreamJob, reportJob];
