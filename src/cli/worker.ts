import { levels, pino } from 'pino';
import { MemdreamError } from '../errors.ts';
import { work } from '../queue/worker.ts';
import { onInterrupt } from './interrupt.ts';
import { openFleet, type TargetFlags } from './target.ts';

export default async function workerCommand(flags: TargetFlags): Promise<never> {
  const level = process.env.LOG_LEVEL?.trim().toLowerCase() || 'info';
  if (!Object.hasOwn(levels.values, level))
    throw new MemdreamError(
      `LOG_LEVEL must be one of ${Object.keys(levels.values).join(', ')}. Correct it, or unset it.`,
    );
  const log = pino({ level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } });
  const stopping = onInterrupt({ quiet: true });
  const isClean = await work({ openFleet: () => openFleet(flags), env: process.env, log, stopping });
  // A job that could not be handed back, or a connection that is still retrying, must not keep the process up.
  process.exit(isClean ? 0 : 1);
}
