import { chmodSync, existsSync, lstatSync, mkdirSync, rmdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { applySetup, planSetup } from '../../src/setup/plan.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { machine, read, readJson } from './machine.ts';

const SETTINGS = '.claude/settings.json';
const hook = (command) => ({ hooks: [{ type: 'command', command }] });
const pretty = (data, indent = 2) => `${JSON.stringify(data, null, indent)}\n`;
const OWN = { model: 'opus', hooks: { SessionStart: [hook('echo hello')], Stop: [] } };
const configOf = ({ places, env, home }) => loadConfig(places.config, home, env);
const withoutBackups = (files) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !path.endsWith('-backup')));
const writeConfig = ({ places }, text) => writeFiles(dirname(places.config), { 'memdream.yaml': text });

test('--yes adds the config, three hooks, the server and a timer, and chooses no model despite a key', async () => {
  const m = machine({ env: { ANTHROPIC_API_KEY: 'sk-ant-secret' } });
  const { code, stdout } = await m.setup();
  const line = `'${m.places.launcher}' hook --from setup`;
  expect(code).toBe(0);
  expect(readJson(m.places.settings)).toEqual({
    hooks: { SessionStart: [hook(line)], SessionEnd: [hook(line)], PostToolUse: [{ matcher: 'Read', ...hook(line) }] },
  });
  expect(readJson(join(m.home, '.claude.json'))).toEqual({
    mcpServers: { memdream: { type: 'stdio', command: m.places.launcher, args: ['mcp'] } },
  });
  expect(m.crontab()).toBe(`0 * * * * '${m.places.launcher}' run --all --from setup # added by memdream setup\n`);
  expect(configOf(m)).toMatchObject({
    apiKeyFromEnv: false,
    claudeCode: expect.not.objectContaining({ via: expect.anything() }),
  });
  expect(stdout).toMatch(/shop {2}1 note, no findings.*No model is chosen.*next daily dream is on \w+day at \d\d:00/s);
});

test('a key is chosen by its flag, and written nowhere', async () => {
  const m = machine({ env: { ANTHROPIC_API_KEY: 'secret-key' } });
  expect((await m.setup('--api-key-from-env')).stdout).toMatch(/costs\s+about\s+\$0\.\d+/);
  expect(configOf(m).apiKeyFromEnv).toBe(true);
  expect(await m.setup('--via', 'KEY=secret-key ask')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('holds a key'),
  });
  expect(JSON.stringify([readFiles(m.home), m.crontab()])).not.toContain('secret-key');
});

test('a second run changes nothing, and keeps the model', async () => {
  const m = machine({ files: { [SETTINGS]: pretty(OWN) } });
  await m.setup('--via', 'claude-login', '--read-code');
  const before = [readFiles(m.home), m.crontab()];
  expect((await m.setup()).stdout).toMatch(/Nothing needs to change.*your Claude Code login/s);
  expect([readFiles(m.home), m.crontab()]).toEqual(before);
});

test('a run with other answers takes back the earlier ones', async () => {
  const m = machine({ files: { [SETTINGS]: pretty(OWN) } });
  await m.setup('--via', 'claude-login', '--read-code');
  await m.setup('--api-key-from-env', '--no-read-code', '--no-hooks', '--no-schedule');
  expect(read(m.places.config)).toMatch(/\nclaudeCode: true\napiKeyFromEnv: true\n$/);
  expect([read(m.places.settings), read(m.places.servers), m.crontab()]).toEqual([pretty(OWN), undefined, '']);
  await m.setup('--no-model');
  expect(read(m.places.config)).toMatch(/\nclaudeCode: true\n$/);
});

test('--dry-run shows each change and none of the rest of a file, and writes nothing', async () => {
  const m = machine({ files: { [SETTINGS]: '{"env":{"TOKEN":"hush"}}' } });
  const before = readFiles(m.home);
  const { code, stdout } = await m.run(['setup', '--dry-run', '--via', 'claude-login']);
  expect(code).toBe(0);
  for (const line of [
    '+ via: claude-login',
    '+ #!/bin/sh',
    '+ PostToolUse Read: ',
    '+ MCP server memdream',
    '+ 0 * * * *',
  ])
    expect(stdout).toContain(line);
  expect(stdout).not.toContain('hush');
  expect([readFiles(m.home), m.crontab()]).toEqual([before, undefined]);
});

test('with no terminal it asks for --yes, and changes nothing', async () => {
  const m = machine();
  const { code, json } = await m.run(['setup', '--json']);
  expect([code, json().error]).toEqual([2, expect.stringContaining('add --yes')]);
  expect(existsSync(dirname(m.places.config))).toBe(false);
});

test('--json gives the memories, the steps and the next dream', async () => {
  const m = machine();
  writeFiles(m.shop.folder, { 'memory/MEMORY.md': '- [Staging](staging.md)\n- [Gone](gone.md)\n' });
  const result = (await m.setup('--json')).json();
  expect(result).toMatchObject({
    ok: true,
    config: m.places.config,
    memories: [{ name: 'shop', notes: 1, findings: 1 }],
  });
  expect(result.steps.map(({ part, changes }) => `${part} ${changes[0].action}`).join()).toBe(
    'config create,launcher create,hooks create,server create,timer change',
  );
  expect(Date.parse(result.nextDream)).toBeGreaterThan(Date.now());
});

test('CLAUDE_CONFIG_DIR holds both files, and --remove finds them without the variable', async () => {
  const claude = tempDir();
  const m = machine({ env: { CLAUDE_CONFIG_DIR: claude } });
  await m.setup();
  const files = () => ['settings.json', '.claude.json'].filter((name) => existsSync(join(claude, name)));
  expect(files()).toHaveLength(2);
  await m.run(['setup', '--remove'], { env: { CLAUDE_CONFIG_DIR: undefined } });
  expect(files()).toEqual([]);
});

describe("the user's settings", () => {
  test.each([
    ['two spaces', pretty(OWN)],
    ['tabs, CRLF and a BOM', `\ufeff${pretty(OWN, '\t').replaceAll('\n', '\r\n')}`],
    ['one line', JSON.stringify(OWN)],
    [
      'their own layout',
      '{\n    "allow": ["a", "}"], "big": 12345678901234567890,\n    "hooks": {},\n    "mcpServers": {}\n}',
    ],
    ['nothing in them', '{}'],
  ])('with %s are added to in kind, backed up, and left byte for byte by --remove', async (_, text) => {
    const m = machine({ files: { [SETTINGS]: text, '.claude.json': text } });
    const before = readFiles(m.home);
    expect((await m.setup('--via', 'claude-login')).code).toBe(0);
    const { settings, servers } = m.places;
    expect(readJson(settings)).toMatchObject({ hooks: { SessionEnd: [expect.anything()] } });
    expect(readJson(servers)).toMatchObject({
      ...JSON.parse(text.trim()),
      mcpServers: { memdream: { args: ['mcp'] } },
    });
    if (text.includes('\r')) expect(read(settings)).not.toMatch(/[^\r]\n|\n\t* /);
    expect([read(`${settings}.memdream-backup`), read(`${servers}.memdream-backup`)]).toEqual([text, text]);
    expect((await m.remove()).code).toBe(0);
    expect(withoutBackups(readFiles(m.home))).toEqual(before);
  });

  test('keep their later edits through --remove', async () => {
    const m = machine();
    await m.setup();
    const [settings, servers] = [readJson(m.places.settings), readJson(m.places.servers)];
    settings.hooks.SessionEnd[0].hooks.push({ type: 'command', command: 'say bye' });
    writeFileSync(m.places.settings, pretty({ ...settings, theme: 'dark' }));
    writeFileSync(m.places.servers, pretty({ mcpServers: { ...servers.mcpServers, other: {} } }));
    await m.remove();
    expect(read(m.places.settings)).toBe(pretty({ hooks: { SessionEnd: [hook('say bye')] }, theme: 'dark' }));
    expect(read(m.places.servers)).toBe(pretty({ mcpServers: { other: {} } }));
  });

  test('stay behind their symlink, with their mode', async () => {
    const m = machine({ files: { 'dotfiles/settings.json': pretty(OWN) } });
    const real = join(m.home, 'dotfiles/settings.json');
    chmodSync(real, 0o640);
    symlinkSync(real, m.places.settings);
    await m.setup();
    expect([lstatSync(m.places.settings).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
    expect(Object.keys(readFiles(dirname(real)))).toEqual(['settings.json']);
    expect(read(real)).toContain('--from setup');
  });

  test.each([
    ['do not parse', '{ "a": 1, }', 0o644, 'not a valid JSON object'],
    ['are a list', '[]', 0o644, 'not a valid JSON object'],
    ['have odd hooks', '{"hooks":{"SessionEnd":{}}}', 0o644, '"hooks.SessionEnd" has a form'],
    ['are read-only', '{}', 0o444, 'is read-only'],
  ])('that %s are named and left, and the rest is done', async (_, text, mode, cause) => {
    const m = machine({ files: { [SETTINGS]: text } });
    chmodSync(m.places.settings, mode);
    const { code, stdout } = await m.setup();
    expect(code).toBe(1);
    expect(stdout).toContain(`Not done, the hooks: ${m.places.settings}`);
    expect(stdout).toContain(cause);
    expect(stdout).not.toContain('From your next Claude Code session');
    expect([read(m.places.settings), m.crontab()]).toEqual([text, expect.stringContaining('--from setup')]);
    expect((await m.remove()).code).toBe(0);
  });

  test('that broke later keep the launcher in place until --remove can finish', async () => {
    const m = machine();
    await m.setup();
    const good = read(m.places.settings);
    writeFileSync(m.places.settings, `${good},`);
    expect([(await m.remove()).code, existsSync(m.places.launcher)]).toEqual([1, true]);
    writeFileSync(m.places.settings, good);
    expect([(await m.remove()).code, existsSync(dirname(m.places.launcher))]).toEqual([0, false]);
  });

  test('get no second hook or server beside their own, and --remove leaves those', async () => {
    const own = pretty({
      hooks: { SessionStart: [hook('memdream hook')], SessionEnd: [hook('npx memdream hook --every 2')] },
    });
    const server = pretty({ mcpServers: { memdream: { command: 'memdream', args: ['mcp'] } } });
    const m = machine({ files: { [SETTINGS]: own, '.claude.json': server } });
    expect((await m.setup()).stdout).toContain('Your own memdream hook for SessionStart and SessionEnd stays');
    expect(read(m.places.settings).match(/--from setup/g)).toHaveLength(1);
    await m.remove();
    expect([read(m.places.settings), read(m.places.servers)]).toEqual([own, server]);
  });

  test.each([
    [true, false],
    [false, true],
  ])('with the plugin set to %s get hooks and a server: %s', async (isOn, isAdded) => {
    const m = machine({ files: { [SETTINGS]: pretty({ enabledPlugins: { 'memdream@memdream': isOn } }) } });
    const { stdout } = await m.setup();
    expect([read(m.places.settings).includes('hooks'), existsSync(m.places.servers)]).toEqual([isAdded, isAdded]);
    expect(stdout.includes('plugin is on')).toBe(isOn);
  });

  test("wait for Claude Code's lock, and keep what it wrote meanwhile", async () => {
    const m = machine({ files: { '.claude.json': pretty({ numStartups: 1 }) } });
    const plan = planSetup(m.places, { hooks: true, schedule: false });
    mkdirSync(`${m.places.servers}.lock`);
    const applied = applySetup(m.places, plan);
    await expect.poll(() => existsSync(m.places.settings)).toBe(true);
    expect(read(m.places.servers)).not.toContain('memdream');
    writeFileSync(m.places.servers, pretty({ numStartups: 2 }));
    rmdirSync(`${m.places.servers}.lock`);
    await applied;
    expect(readJson(m.places.servers)).toMatchObject({ numStartups: 2, mcpServers: { memdream: {} } });
  });
});

describe("the user's config", () => {
  const OWN_CONFIG =
    '# Mine\nvia: >-\n  my-command\n  --fast\n\nbudget:   { dream: 1 } # low\nnamespaces:\n    notes: { memory: ~/notes }\n';

  test.each([
    ['LF', OWN_CONFIG],
    ['CRLF and a BOM', `\ufeff${OWN_CONFIG.replaceAll('\n', '\r\n')}`],
    ['CR', OWN_CONFIG.replaceAll('\n', '\r')],
    ['a no-break space', OWN_CONFIG.replace('via: ', 'via:\u00a0')],
    ['no last newline', OWN_CONFIG.trimEnd()],
  ])('with %s keeps its comments and layout, and is as it was after --remove', async (_, text) => {
    const m = machine({ files: { 'notes/a.md': 'A fact.\n' } });
    writeConfig(m, text);
    await m.setup('--via', 'other "one": #1');
    await m.setup('--via', 'claude-login', '--read-code');
    expect(read(m.places.config)).toContain('budget:   { dream: 1 } # low');
    expect(configOf(m).claudeCode).toMatchObject({ via: 'claude-login', repo: 'auto', maxCost: 1 });
    await m.remove();
    expect(read(m.places.config)).toBe(text);
  });

  test('keeps later edits through --remove, and stays valid', async () => {
    const m = machine();
    await m.setup('--via', 'claude-login', '--read-code');
    writeConfig(m, `${read(m.places.config).replace('via: claude-login', 'via: mine')}apply: none\n`);
    await m.remove();
    expect(read(m.places.config)).toMatch(/\nclaudeCode: true\nvia: mine\napply: none\n$/);
  });

  test.each([
    ['via: "open\n', 'Not valid YAML'],
    ['claudeCode: true\nbudgte: 1\n', 'memdream.yaml:2: budgte is not a known key'],
  ])('that is invalid stops setup before any change', async (text, cause) => {
    const m = machine();
    writeConfig(m, text);
    const before = readFiles(m.home);
    expect(await m.setup()).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
    expect(readFiles(m.home)).toEqual(before);
  });
});

test('--remove keeps the state, and with nothing set up it does nothing', async () => {
  const m = machine();
  expect(await m.remove()).toMatchObject({ code: 0, stdout: expect.stringContaining('Nothing needs to change') });
  await m.setup();
  writeFiles(m.shop.folder, { 'memory/orphan.md': 'Not in the index.\n' });
  await m.run(['run', '--all', '--offline']);
  await m.remove();
  expect((await m.run(['undo', join(m.shop.folder, 'memory')])).code).toBe(0);
  expect(read(join(m.shop.folder, 'memory/MEMORY.md'))).not.toContain('orphan');
});
