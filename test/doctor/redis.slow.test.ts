import { expect, test } from 'vitest';
import { checkRedis } from '../../src/doctor/redis.ts';
import { redisServer } from '../support/redis.ts';
import { said } from './said.ts';

test('a Redis that answers, evicts, or refuses the password', async () => {
  const redis = await redisServer({ password: 'a-secret' });
  expect(await said(checkRedis, redis.url, true)).toMatch(/^ok: Redis [\d.]+ answers.$/);
  await redis.call('config', 'set', 'maxmemory-policy', 'allkeys-lru');
  expect(await said(checkRedis, redis.url, true)).toMatch(/warning: .*noeviction/);
  const mistyped = redis.url.replace('a-secret', 'a-secrets');
  expect(await said(checkRedis, mistyped, true)).toMatch(/^wrong: (?!.*a-secret).*correct REDIS_URL/);
  expect(await said(checkRedis, mistyped, false)).toMatch(/^warning: /);
});
