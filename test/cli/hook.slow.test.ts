import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pause } from '../../src/actions/pause.ts';
import { writeFiles } from '../support/files.ts';
import { until } from '../support/fleet.ts';
import { human, session } from '../support/logs.ts';
import { modelServer } from '../support/model-server.ts';
import { opened } from '../support/namespace.ts';
import { redisServer } from '../support/redis.ts';
import { claudeProject, SILENT, START } from './claude-project.ts';
import { upgrade } from './project.ts';
import { CORRECTED, tenants } from './tenants.ts';

describe("at a session's end", () => {
  test('a dream outlives the hook under the daily caps, and the next session does not pay for another', async () => {
    const { env, requests } = await modelServer(upgrade);
    const project = claudeProject(env);
    expect(await project.end()).toMatchObject(SILENT);
    await until(() => hasEnded(project.store));
    expect(project.staging()).toBe(CORRECTED);
    expect(Object.values(project.store.fleetAllowance.days())[0].spent).toBeGreaterThan(0);

    const paid = requests.length;
    writeFiles(project.folder, { 'two.jsonl': session('two', human('Staging is slow', '2026-11-20T12:00:00Z')) });
    await project.afterwards();
    expect(requests).toHaveLength(paid);
    expect((await project.start()).json().systemMessage).toContain('made 1 change, in "staging.md"');
    await project.afterwards('--every', '0');
    expect(requests.length).toBeGreaterThan(paid);
  });

  test("no dream is asked for by a dream's own session, an empty one, or while paused", async () => {
    const { env, requests } = await modelServer(upgrade);
    const [own, empty, paused] = [claudeProject(env), claudeProject(env), claudeProject(env)];
    rmSync(join(empty.folder, 'one.jsonl'));
    await pause(opened({ namespace: { memory: paused.store.memory, transcripts: [] }, store: paused.store }));
    await Promise.all([own.end({ MEMDREAM_MODEL: 'claude-sonnet-5-6' }), empty.end()]);
    await paused.afterwards();
    // One that does dream, started later, gives the others their time.
    const control = claudeProject();
    await control.end();
    await until(() => hasEnded(control.store));
    expect([own, empty, paused].map(({ store }) => record(store))).toEqual([undefined, undefined, undefined]);
    expect(requests).toEqual([]);
  });

  test('a configured namespace goes to the queue, and a missing worker or Redis is told of', async () => {
    const [redis, { env, requests }] = await Promise.all([redisServer(), modelServer(upgrade)]);
    const { run } = tenants(['a']);
    const end = () => run('hook a --detached --every 0', { env: { ...env, REDIS_URL: redis.url } });
    const told = async () => (await run('hook a', { input: START })).json().systemMessage;
    await end();
    expect(await told()).toContain('queued, but no worker');
    expect(await redis.call('dbsize')).toBeGreaterThan(0);
    await redis.stop();
    await end();
    expect(await told()).toContain('Cannot use Redis');
    expect(requests).toEqual([]);
  });
});

function record(store) {
  const path = join(store.dir, 'hook.json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

function hasEnded(store) {
  return record(store) && !record(store).isRunning && !existsSync(join(store.dir, 'hook.lock'));
}
