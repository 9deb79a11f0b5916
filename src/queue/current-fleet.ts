import { statSync } from 'node:fs';
import type { Logger } from 'pino';
import { withoutText } from '../errors.ts';
import type { Fleet } from '../namespace/fleet.ts';

/** Returns a getter that reloads the fleet when its config changes. An invalid config leaves the last good one. */
export function reloadingFleet(first: Fleet, reopen: () => Fleet, log: Logger): () => Fleet {
  const versionOf = (): string => {
    const stat = statSync(first.config.path, { throwIfNoEntry: false });
    return `${stat?.ino} ${stat?.size} ${stat?.ctimeMs}`;
  };
  let fleet = first;
  let version = versionOf();
  return () => {
    const seen = versionOf();
    if (seen === version) return fleet;
    version = seen;
    try {
      const next = reopen();
      if (next.stateRoot === fleet.stateRoot) {
        fleet = next;
        log.info('Read the changed config');
      } else log.error('The config names another state folder. Restart the workers to use it.');
    } catch (error) {
      log.error(`The config as it was stays in force. ${withoutText(error)}`);
    }
    return fleet;
  };
}
