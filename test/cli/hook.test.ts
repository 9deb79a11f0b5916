import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pause } from '../../src/actions/pause.ts';
import { AGENT_SAYS, except, SHOP, UPGRADE } from '../dream/shop.ts';
import { memdream } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { opened, tempNamespace } from '../support/namespace.ts';
import { claudeProject, event, SILENT, START } from './claude-project.ts';
import { STALE, tenants } from './tenants.ts';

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

  test.each([
    ['1 held change', UPGRADE],
    ['1 doubtful note', except('judge', () => ({ unusable: true }))],
  ])('it stops naming a note that was corrected by hand, with %s', async (waiting, model) => {
    const shop = tempNamespace(SHOP, AGENT_SAYS);
    await shop.dream(model);
    expect((await start(shop)).json().systemMessage).toContain(`${waiting} for you to decide`);
    writeFiles(shop.memory, { 'staging.md': 'Staging runs Postgres 16.\n' });
    expect(await start(shop)).toMatchObject(SILENT);
    expect(await start(shop)).toMatchObject(SILENT);
  });

  test('it says nothing while paused, or in a project with no memory', async () => {
    const shop = tempNamespace(SHOP, AGENT_SAYS);
    await shop.dream(UPGRADE);
    await pause(opened(shop));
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
});
