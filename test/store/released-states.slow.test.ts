import { onTestFinished, test } from 'vitest';
import { start } from '../support/cli.ts';
import { readFiles, writeFiles } from '../support/files.ts';
import { EVERY_SECOND, until } from '../support/fleet.ts';
import { redisServer } from '../support/redis.ts';
import { serverWithBatch, waitingState } from './released-states.ts';

test('a worker finishes the dream that a worker of format 1 left waiting for a batch', async () => {
  const shop = waitingState();
  const [server, redis] = [await serverWithBatch(shop), await redisServer()];
  const config = `${readFiles(shop.root)['memdream.yaml']}schedule: { cron: "${EVERY_SECOND}" }\n`;
  writeFiles(shop.root, { 'memdream.yaml': config });

  const env = { ...server.env, REDIS_URL: redis.url, MEMDREAM_TIME_SCALE: '0.02' };
  const { child, output, done } = start(['worker'], { cwd: shop.root, env });
  onTestFinished(() => void child.kill('SIGKILL'));
  await until(() => output.stdout.includes('"Dreamed"'));
  child.kill('SIGTERM');
  await done;
  await server.expectCollected();
});
