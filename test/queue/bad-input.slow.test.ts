import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tempFleet } from '../support/fleet.ts';
import { redisServer, silentServer } from '../support/redis.ts';

const NEED_REDIS = ['worker', 'enqueue a'];
const COMMANDS = [...NEED_REDIS, 'status'];

/** Real processes, because a connection that is left open would keep a refused command from exiting. */
async function expectRefusal(site, cause, env = {}, commands = COMMANDS) {
  for (const { code, stdout, stderr } of await Promise.all(commands.map((line) => site.launch(line, { env }).done))) {
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(cause);
    expect(stderr.trim()).not.toMatch(/hunter|\n +at /);
  }
  expect(existsSync(site.fleet.stateRoot)).toBe(false);
}

test('an invalid config names its key', async () => {
  const site = await tempFleet(['a']);
  site.configure({ schedule: { cron: 'at three' } });
  await expectRefusal(site, /schedule\.cron/);
});

test('a state folder that cannot be used is named', async () => {
  const commands = COMMANDS.map((line) => `${line} --state memdream.yaml/state`);
  await expectRefusal(await tempFleet(['a']), /memdream\.yaml\/state.*ENOTDIR/, {}, commands);
});

test.each(['b', '..', 'a/../a'])('the unknown namespace %s is refused', async (name) => {
  await expectRefusal(await tempFleet(['a']), /no namespace/, {}, [`enqueue ${name}`]);
});

test('a Redis that is down is named, without its password', async () => {
  const site = await tempFleet(['a'], { redis: await redisServer({ password: 'hunter2' }) });
  await site.redis.stop();
  await expectRefusal(site, `Cannot use Redis at 127.0.0.1:${site.redis.port} (ECONNREFUSED)`, {}, NEED_REDIS);
  const { code, stdout } = await site.launch('status').done;
  expect({ code, stdout }).toEqual({ code: 1, stdout: expect.stringMatching(/queue is unknown.*ECONNREFUSED/) });
  expect(stdout).not.toContain('hunter');
});

test('a server that never answers is given up on', async () => {
  const { port } = await silentServer();
  await expectRefusal(
    await tempFleet(['a']),
    /no answer in 4 s/,
    { REDIS_URL: `redis://127.0.0.1:${port}` },
    NEED_REDIS,
  );
});

test.each([
  ['a wrong password', 'redis://:hunter3@HOST', /WRONGPASS/],
  ['no password', 'redis://HOST', /NOAUTH/],
  ['a database that is not there', 'redis://:hunter%2F2@HOST/99', /out of range/],
  ['a password that is not encoded', 'redis://:hunter/2@HOST', /percent-encoded/],
  ['no scheme', 'HOST', /not a Redis address/],
])('REDIS_URL with %s', async (_, url, cause) => {
  const site = await tempFleet(['a'], { redis: await redisServer({ password: 'hunter/2' }) });
  await expectRefusal(site, cause, { REDIS_URL: url.replace('HOST', `127.0.0.1:${site.redis.port}`) }, ['worker']);
});

test('the right password works, and is never shown', async () => {
  const site = await tempFleet(['a'], { redis: await redisServer({ password: 'hunter/2' }) });
  const worker = await site.worker();
  const asked = await site.run('enqueue a --wait');
  expect(asked.code).toBe(0);
  expect(JSON.stringify([asked, await site.launch('status').done, await worker.kill('SIGTERM')])).not.toContain(
    'hunter',
  );
});

test.each([
  ['LOG_LEVEL', 'loud'],
  ['MEMDREAM_TIME_SCALE', 'fast'],
])('%s=%s is refused', async (name, value) => {
  await expectRefusal(await tempFleet(['a']), `${name} must be`, { [name]: value }, ['worker']);
});
