import { MemdreamError } from '../errors.ts';
import type { Fleet } from '../namespace/fleet.ts';
import { FleetFiles } from '../store/fleet-files.ts';
import type { Diagnoses } from './diagnoses.ts';

/** BullMQ does not support older versions of Redis. */
const OLDEST_MAJOR = 5;

/** Having a config does not imply using Redis: cron and `run --all` need none. */
export function usesRedis(fleet: Fleet | undefined, env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.REDIS_URL?.trim() || (fleet && new FleetFiles(fleet).identity()));
}

/** With no config, a fault is only a warning: there is no worker, and REDIS_URL may be meant for another program. */
export async function checkRedis(found: Diagnoses, url: string | undefined, hasConfig: boolean): Promise<void> {
  const { withRedis } = await import('../queue/redis.ts');
  const fault = hasConfig ? 'wrong' : 'warning';
  try {
    const info = await withRedis(url, (redis) => redis.info());
    const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
    const [version = '', policy = 'noeviction'] = [field('redis_version'), field('maxmemory_policy')];
    if (Number.parseInt(version, 10) < OLDEST_MAJOR)
      found.add('redis', fault, `Redis ${version} is too old for the queue. Install ${OLDEST_MAJOR} or later.`);
    else if (field('role') === 'slave')
      found.add('redis', fault, 'This Redis is a replica. Point REDIS_URL at the primary.');
    else found.add('redis', 'ok', `Redis ${version} answers.`);
    if (policy !== 'noeviction')
      found.add('redis', 'warning', `Under ${policy}, a full Redis drops jobs. Set maxmemory-policy to noeviction.`);
  } catch (error) {
    if (!(error instanceof MemdreamError)) throw error;
    found.add('redis', fault, error.message);
  }
}
