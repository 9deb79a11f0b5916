import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pause } from '../../src/privacy/consent.ts';
import { Store } from '../../src/store/store.ts';
import { AGENT_SAYS, SHOP, UPGRADE } from '../dream/shop.ts';
import { memdream } from '../support/cli.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { until } from '../support/fleet.ts';
import { human, session } from '../support/logs.ts';
import { modelServer } from '../support/model-server.ts';
import { tempNamespace } from '../support/namespace.ts';
import { redisServer } from '../support/redis.ts';
import { upgrade } from './project.ts';
import { CORRECTED, STALE, tenants } from './tenants.ts';

const event = (name, fields = {}) => JSON.stringify({ session_id: 'one', hook_event_name: name, ...fields });
const START = event('SessionStart', { source: 'startup' });
const SILENT = { code: 0, stdout: '' };

/** A Claude Code project with a stale note, and the hook as its settings would run it. */
function claudeProject(env = {}) {
  const [cwd, config, state] = [tempDir(), tempDir(), tempDir()];
  const folder = join(config, 'projects', cwd.replace(/[^A-Za-z\d]/g, '-'));
  const log = session('one', { ...human('We upgraded staging to Postgres 17'), cwd });
  writeFiles(folder, { 'memory/MEMORY.md': '- [Staging](staging.md)\n', 'memory/staging.md': STALE, 'one.jsonl': log });
  const hook = (input, args = [], more = {}) =>
    memdream(['hook', '--state', state, ...args], { input, env: { CLAUDE_CONFIG_DIR: config, ...env, ...more } });
  return {
    folder,
    store: new Store(join(folder, 'memory'), state),
    staging: () => readFiles(folder)['memory/staging.md'],
    start: () => hook(event('SessionStart', { cwd })),
    end: (more) => hook(event('SessionEnd', { cwd, transcript_path: join(folder, 'one.jsonl') }), [], more),
    /** What `end` starts, waited for. */
    afterwards: (...args) =>
      memdream(['hook', '--detached', '--state', state, ...args], { cwd, env: { CLAUDE_CONFIG_DIR: config, ...env } }),
  };
}

describe("at a session's start", () => {
  const start = ({ memory, stateRoot }) => memdream(['hook', memory, '--state', stateRoot], { input: START });

  test('it names a note in doubt, until that is gone', async () => {
    const shop = tempNamespace(SHOP, AGENT_SAYS);
    expect(await start(shop)).toMatchObject(SILENT);
    await shop.dream(UPGRADE);
    const { hookSpecificOutput } = (await start(shop)).json();
    expect(hookSpecificOutput.hookEventName).toBe('SessionStart');
    expect(hookSpecificOutput.additionalContext).toMatch(/^.*1 note .*\n- "staging\.md", contradicted: ".*"$/);
    rmSync(join(shop.memory, 'staging.md'));
    expect(await start(shop)).toMatchObject(SILENT);
  });

  test('it says nothing while paused, or in a project with no memory', async () => {
    const shop = tempNamespace(SHOP, AGENT_SAYS);
    await shop.dream(UPGRADE);
    await pause(shop.namespace, shop.store);
    expect(await start(shop)).toMatchObject(SILENT);
    expect(await memdream(['hook'], { input: START, cwd: tempDir() })).toMatchObject(SILENT);
  });
});

test.each([
  ['', [], 'hook JSON'],
  ['{"hook_event', [], 'hook JSON'],
  [event('Stop'), [], 'only SessionStart and SessionEnd'],
  [START, ['--every', 'often'], 'number of hours'],
  [START, ['--unheard-of'], 'unknown option'],
  [START, ['--config', 'gone.yaml'], 'There is no config'],
])('a failure exits 0 and is shown to the person (%#)', async (input, args, cause) => {
  const { code, json } = await memdream(['hook', ...args], { input, cwd: tempDir() });
  expect({ code, ...json() }).toEqual({ code: 0, systemMessage: expect.stringContaining(cause) });
});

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
    expect(await project.start()).toMatchObject(SILENT);
    await project.afterwards('--every', '0');
    expect(requests.length).toBeGreaterThan(paid);
  });

  test("no dream is asked for by a dream's own session, an empty one, or while paused", async () => {
    const { env, requests } = await modelServer(upgrade);
    const [own, empty, paused] = [claudeProject(env), claudeProject(env), claudeProject(env)];
    rmSync(join(empty.folder, 'one.jsonl'));
    await pause({ memory: paused.store.memory, transcripts: [] }, paused.store);
    await Promise.all([own.end({ MEMDREAM_MODEL: 'claude-sonnet-5-6' }), empty.end()]);
    await paused.afterwards();
    // One that does dream, started later, gives the others their time.
    const control = claudeProject();
    await control.end();
    await until(() => hasEnded(control.store));
    expect([own, empty, paused].map(({ store }) => record(store))).toEqual([undefined, undefined, undefined]);
    expect(requests).toEqual([]);
  });

  test('with no model nothing changes, and the next start says so once', async () => {
    const project = claudeProject();
    await project.afterwards();
    expect((await project.start()).json()).toEqual({ systemMessage: expect.stringContaining('There is no model') });
    expect(await project.start()).toMatchObject(SILENT);
    expect(project.staging()).toBe(STALE);
  });

  test('a via command that fails is told of at the next start, and a config that was only found runs none', async () => {
    const { run } = tenants(['a'], 'via: exit 7');
    await run('hook tenants/a/memory --detached');
    expect((await run('hook a', { input: START })).json().systemMessage).toContain('There is no model');
    await run('hook a --detached');
    expect((await run('hook a', { input: START })).json().systemMessage).toContain('exited with code 7');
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
