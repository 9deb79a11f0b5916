import { dreamDaily } from '../setup/daily.ts';
import { placesIn } from '../setup/places.ts';
import { groupBy } from '../text/lists.ts';
import { onInterrupt } from './interrupt.ts';
import { type ExitCode, warn } from './output.ts';

/** It prints only failures, because cron mails whatever a job prints. */
export async function runDaily(): Promise<ExitCode> {
  const troubles = await dreamDaily(placesIn(process.env), onInterrupt({ quiet: true }));
  for (const [error, all] of groupBy(troubles, ({ error }) => error))
    warn(`${all.map(({ name }) => name).join(', ')}: ${error}`);
  return troubles.length > 0 ? 1 : 0;
}
