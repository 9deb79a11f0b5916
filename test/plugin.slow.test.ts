import { spawn } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import matter from 'gray-matter';
import { expect, onTestFinished, test } from 'vitest';
import { shippedFile, VERSION } from '../src/package.ts';
import { currentBulletin } from '../src/store/bulletin.ts';
import { usersProject } from './cli/installed-hook.ts';
import { upgrade } from './cli/project.ts';
import { CORRECTED } from './cli/tenants.ts';
import { built, memdream } from './support/cli.ts';
import { readFiles, tempDir, writeFiles } from './support/files.ts';
import { until } from './support/fleet.ts';
import { modelServer } from './support/model-server.ts';

const json = (...parts) => JSON.parse(readFileSync(join(...parts), 'utf8'));
const [listed] = json(shippedFile('.claude-plugin', 'marketplace.json')).plugins;
const PLUGIN = shippedFile(listed.source);

/** The environment that Claude Code gives the plugin. The PATH has the command only if it `isInstalled`. */
function environment(user, isInstalled = true) {
  const bin = tempDir();
  for (const name of ['cat', 'git'])
    symlinkSync(
      process.env.PATH.split(':')
        .map((folder) => join(folder, name))
        .find(existsSync),
      join(bin, name),
    );
  if (isInstalled) {
    writeFiles(bin, { memdream: `#!/bin/sh\nexec '${process.execPath}' '${built('src/cli/main.js')}' "$@"\n` });
    chmodSync(join(bin, 'memdream'), 0o755);
  }
  return { ...user.env, PATH: bin, CLAUDE_PLUGIN_ROOT: PLUGIN };
}

/** Runs the plugin's hooks that match an event, and `others`, side by side. Returns what they printed. */
async function fire(input, env, others = []) {
  const { hook_event_name: name, source, tool_name, cwd } = JSON.parse(input);
  const commands = json(PLUGIN, 'hooks', 'hooks.json')
    .hooks[name].filter(({ matcher }) => !matcher || matcher === (source ?? tool_name))
    .flatMap(({ hooks }) => hooks.map(({ command }) => command));
  const run = async (command) => {
    const child = spawn('/bin/sh', ['-c', command], { cwd, env });
    child.stdin.on('error', () => {}).end(input);
    const [code, output] = await Promise.all([new Promise((end) => child.on('close', end)), text(child.stdout)]);
    expect(code).toBe(0);
    return output ? [JSON.parse(output)] : [];
  };
  return (await Promise.all([...commands, ...others].map(run))).flat();
}

const isIdle = ({ store }) => !readdirSync(store.dir).some((name) => name.endsWith('.lock'));

test('the marketplace lists the plugin, which has the version of the package', () => {
  expect(json(PLUGIN, '.claude-plugin', 'plugin.json')).toMatchObject({ name: listed.name, version: VERSION });
});

test("beside setup's hooks, a session gets each warning, one dream and its report once", async () => {
  const server = await modelServer(upgrade);
  const user = usersProject(server.env);
  const env = environment(user);
  const both = (input) => fire(input, env, ['memdream hook --from setup']);
  user.configure('apiKeyFromEnv: true');
  user.repo.move('tools/build.sh', 'scripts/build.sh');

  expect(await both(user.events.start())).toEqual([]);
  await until(() => currentBulletin(user.store.place));
  expect(await both(user.events.read(join(user.memory, 'build.md')))).toEqual([
    { hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: expect.stringContaining('moved to') } },
  ]);
  expect(await both(user.events.end())).toEqual([]);
  await until(() => readFiles(user.memory)['staging.md'] === CORRECTED);
  await until(() => !json(user.store.dir, 'hook.json').isRunning && isIdle(user));
  expect(user.store.runIds()).toEqual([1]);

  const { readAt } = currentBulletin(user.store.place);
  expect(await both(user.events.start())).toEqual([{ systemMessage: expect.stringContaining('made 2 changes') }]);
  expect(await both(user.events.start())).toEqual([]);
  await until(() => currentBulletin(user.store.place).readAt > readAt && isIdle(user));
});

test('without the command, only a new session says how to get it', async () => {
  const user = usersProject();
  const env = environment(user, false);
  const { start, read, end } = user.events;
  expect(await fire(start(), env)).toEqual([{ systemMessage: expect.stringContaining('npm install --global') }]);
  for (const input of [read(join(user.memory, 'build.md')), end(), start().replace('startup', 'compact')])
    expect(await fire(input, env)).toEqual([]);
});

const SETUPS = { memdream: { command: '/home/a b/.config/memdream/memdream', args: ['mcp'] } };

test.each([
  ['no other server', () => undefined, true],
  ["setup's server", () => ({ mcpServers: SETUPS }), false],
  ['a local server', (cwd) => ({ projects: { [cwd]: { mcpServers: SETUPS } } }), false],
  [
    'a disabled server',
    (cwd) => ({ mcpServers: SETUPS, projects: { [cwd]: { disabledMcpServers: ['memdream'] } } }),
    true,
  ],
  ["another memory's server", () => ({ mcpServers: { shop: { command: 'memdream', args: ['mcp', 'shop'] } } }), true],
])('with %s, the agent gets the tools once', async (_, record, serves) => {
  const user = usersProject();
  const own = record(user.repo.dir);
  if (own) writeFiles(user.env.CLAUDE_CONFIG_DIR, { '.claude.json': JSON.stringify(own) });
  const { command, args, env } = json(PLUGIN, '.mcp.json').mcpServers.memdream;
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command, args, env: { ...environment(user), ...env }, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  expect('tools' in client.getServerCapabilities()).toBe(serves);
  if (serves) {
    const { content } = await client.callTool({ name: 'read_note', arguments: { note: 'build' } });
    expect(content[0].text).toContain('tools/build.sh');
  }
});

test.each(readdirSync(join(PLUGIN, 'skills')))(
  'the %s skill names real commands, and allows none that decides',
  async (name) => {
    const { data, content } = matter(readFileSync(join(PLUGIN, 'skills', name, 'SKILL.md'), 'utf8'));
    expect(data).toMatchObject({ name, description: expect.any(String) });
    expect(data['allowed-tools']).toMatch(/^(?:Bash\(memdream (?:check|report|review|why \*)\) ?)+$/);
    const lines = Array.from(content.matchAll(/`memdream (\w+)(?: (--[\w-]+))?/g));
    expect(lines).not.toEqual([]);
    for (const [, command, flag = `memdream ${command}`] of lines)
      expect((await memdream([command, '--help'])).stdout).toContain(flag);
  },
);
