import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { shippedFile } from '../../src/package.ts';
import { shellWord } from '../../src/text/wording.ts';
import { event } from '../cli/claude-project.ts';
import { CORRECTED } from '../cli/tenants.ts';
import { built } from '../support/cli.ts';
import { readFiles, tempDir } from '../support/files.ts';
import { machine, read, readJson } from './machine.ts';

const manifest = JSON.parse(readFileSync(shippedFile('package.json'), 'utf8'));
const standIn = fileURLToPath(new URL('../cli/stand-in.ts', import.meta.url));
const CLAUDE = `exec ${[process.execPath, '--import', createRequire(import.meta.url).resolve('tsx'), standIn].map(shellWord).join(' ')}`;
const OWN = { model: 'opus', hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'true' }] }] } };
const pretty = (data) => `${JSON.stringify(data, null, 2)}\n`;

/** Packs a copy with no scripts, as npm would otherwise build again, and unpacks it beside the dependencies. */
function unpackedTarball() {
  const [source, dir] = [tempDir(), tempDir()];
  cpSync(built(''), join(source, 'dist'), { recursive: true });
  for (const name of manifest.files.filter((name) => !name.startsWith('dist')))
    cpSync(shippedFile(name), join(source, name), { recursive: true });
  writeFileSync(join(source, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const tarball = execFileSync('npm', ['pack', '--offline', '--silent'], { cwd: source, encoding: 'utf8' }).trim();
  execFileSync('tar', ['-xzf', join(source, tarball), '-C', dir]);
  symlinkSync(shippedFile('node_modules'), join(dir, 'node_modules'));
  renameSync(join(dir, 'package'), join(dir, "it's installed"));
  return join(dir, "it's installed");
}

/** A home that was set up from the tarball. Its hooks and its timer run with no useful PATH. */
function installed() {
  const m = machine({ name: 'my 100% home', files: { '.claude/settings.json': pretty(OWN) } });
  const root = unpackedTarball();
  m.install('claude', CLAUDE);
  const memdream = (...args) =>
    spawnSync(process.execPath, [join(root, manifest.bin.memdream), ...args], { env: m.env, encoding: 'utf8' });
  const sh = (line, cwd, input = '') =>
    spawnSync('/bin/sh', ['-c', line], { cwd, input, env: { HOME: m.home, PATH: '/nowhere' }, encoding: 'utf8' });
  const fire = (name, fields = {}) =>
    readJson(m.places.settings)
      .hooks[name].flatMap(({ hooks }) => hooks)
      .map(({ command }) => sh(command, m.shop.cwd, event(name, { cwd: m.shop.cwd, ...fields })).stdout)
      .join('');
  const tick = () =>
    sh(
      m
        .crontab()
        .replace(/^(?:\S+ ){5}/, '')
        .replaceAll('\\%', '%'),
      m.home,
    );
  expect(memdream('setup', '--yes', '--via', 'claude-login')).toMatchObject({ status: 0, stderr: '' });
  return { ...m, root, memdream, fire, tick };
}

test.runIf(process.platform === 'linux')(
  'after setup, a session leads to a dream, the next start reports it, and --remove leaves what is not its own',
  async () => {
    const m = installed();
    const { folder } = m.shop;
    expect(m.fire('SessionStart', { session_id: 'one' })).toBe('');
    expect(
      m.fire('PostToolUse', { tool_name: 'Read', tool_input: { file_path: join(folder, 'memory/staging.md') } }),
    ).toBe('');
    expect(m.fire('SessionEnd', { transcript_path: join(folder, 'one.jsonl') })).toBe('');
    const hookRecord = () =>
      Object.entries(readFiles(join(m.home, '.local/share'))).find(([path]) => path.endsWith('hook.json'))?.[1];
    await expect.poll(hookRecord, { timeout: 120_000, interval: 250 }).toMatch(/^(?!.*isRunning).*askedAt/s);
    expect(m.shop.staging()).toBe(CORRECTED);
    expect(m.calls()).toContainEqual(expect.stringMatching(/^claude -p --safe-mode/));
    expect(JSON.parse(m.fire('SessionStart', { session_id: 'two' })).systemMessage).toMatch(
      /made 1 change, in "staging.md"/,
    );
    expect(m.fire('SessionStart', { session_id: 'three' })).toBe('');

    const blog = m.addProject('blog');
    expect(m.tick()).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(blog.staging()).toBe(CORRECTED);

    const { command, args } = readJson(m.places.servers).mcpServers.memdream;
    const client = new Client({ name: 'test', version: '1' });
    onTestFinished(() => client.close());
    await client.connect(
      new StdioClientTransport({
        command,
        args,
        cwd: m.shop.cwd,
        env: { HOME: m.home, PATH: '/nowhere' },
        stderr: 'ignore',
      }),
    );
    expect(JSON.stringify(await client.callTool({ name: 'read_note', arguments: { note: 'staging.md' } }))).toContain(
      'Postgres 17',
    );
    expect(m.memdream('doctor').stdout).toMatch(/ok +setup +What setup added is in place/);

    writeFileSync(m.places.settings, pretty({ ...readJson(m.places.settings), theme: 'dark' }));
    expect(m.memdream('setup', '--remove').status).toBe(0);
    expect([read(m.places.settings), m.crontab()]).toEqual([pretty({ ...OWN, theme: 'dark' }), '']);
    expect([m.places.servers, m.places.config, m.places.launcher].filter(existsSync)).toEqual([]);
    expect(m.memdream('log', join(folder, 'memory')).stdout).toContain('1 change');
  },
);

test.runIf(process.platform === 'linux')('once memdream has moved, the timer and the next session say so', () => {
  const m = installed();
  m.install('notify-send', '');
  renameSync(m.root, `${m.root} elsewhere`);
  for (const _hour of [1, 2])
    expect(m.tick()).toMatchObject({ status: 2, stderr: expect.stringContaining('has moved') });
  expect(m.calls().filter((call) => call.startsWith('notify-send memdream cannot start'))).toHaveLength(1);
  expect(JSON.parse(m.fire('SessionStart')).systemMessage).toMatch(/has moved.*memdream setup$/);
  expect(m.fire('PostToolUse')).toBe('');
});
