import { MemdreamError } from '../../errors.ts';
import type { Change } from '../change.ts';
import type { Places } from '../places.ts';
import type { Receipt } from '../receipt.ts';
import { cron } from './cron.ts';
import { launchd } from './launchd.ts';
import type { Scheduler } from './scheduler.ts';
import { systemd } from './systemd.ts';

/** In order of preference. */
const SCHEDULERS = [launchd, systemd, cron];

export function schedulerOf(places: Places): Scheduler | undefined {
  return SCHEDULERS.find((scheduler) => scheduler.isAvailable(places));
}

/** Sets the timer or takes it out. If an earlier run used another scheduler, that timer goes. */
export function planTimer(places: Places, isWanted: boolean, receipt: Receipt): Change[] {
  const wanted = isWanted ? schedulerOf(places) : undefined;
  if (isWanted && !wanted) {
    throw new MemdreamError(
      'Found no launchd, systemd user session or crontab. Have your own scheduler run "memdream run --all --from setup" every hour, and add --no-schedule.',
    );
  }
  if (isWanted && /\p{Cc}/u.test(places.launcher))
    throw new MemdreamError(
      `A timer cannot start ${places.launcher}, whose path has a control character. Add --no-schedule.`,
    );
  const earlier = SCHEDULERS.filter((scheduler) => scheduler !== wanted && scheduler.name === receipt.timer);
  const changes = [
    ...earlier.flatMap((scheduler) => scheduler.plan(places, false)),
    ...(wanted?.plan(places, true) ?? []),
  ];
  // The name stays after a removal, which may yet fail.
  if (wanted) receipt.timer = wanted.name;
  return changes;
}

/** Takes out every timer, for when no receipt says which scheduler has one. */
export function planEveryRemoval(places: Places): Change[] {
  return SCHEDULERS.flatMap((scheduler) => scheduler.plan(places, false));
}
