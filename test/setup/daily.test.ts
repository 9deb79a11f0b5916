import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { listNamespaces } from '../../src/config/namespaces.ts';
import { lastDailyFile, nextDaily } from '../../src/setup/daily.ts';
import { shellWord } from '../../src/text/wording.ts';
import { event } from '../cli/claude-project.ts';
import { upgrade } from '../cli/project.ts';
import { CORRECTED, STALE } from '../cli/tenants.ts';
import { writeFiles } from '../support/files.ts';
import { modelServer } from '../support/model-server.ts';
import { machine, read } from './machine.ts';

const DAILY = ['run', '--all', '--from', 'setup'];
const DAY_MS = 86_400_000;
const sessionStart = async ({ run, shop: { cwd } }) =>
  (await run(['hook', '--from', 'setup'], { cwd, input: event('SessionStart', { cwd }) })).stdout;
const doctor = async ({ run }) =>
  (await run(['doctor', '--json']))
    .json()
    .checks.flatMap(({ topic, result, message }) => (topic === 'setup' ? `${result}: ${message}` : []));
const backdate = ({ places }, days) => {
  const file = lastDailyFile(places);
  file.write({ ...file.read(), startedAt: Date.now() - days * DAY_MS });
};

test('with no model chosen it makes the free repairs, and spends no key that it finds', async () => {
  const m = machine();
  const { env, requests } = await modelServer(upgrade);
  await m.setup();
  writeFiles(m.shop.folder, { 'memory/orphan.md': 'Not in the index.\n' });
  writeFiles(m.home, { 'memdream.yaml': 'claudeCode: true\napiKeyFromEnv: true\n' });
  expect(await m.run(DAILY, { env })).toMatchObject({ code: 0, stdout: '', stderr: '' });
  expect([requests, m.shop.staging()]).toEqual([[], STALE]);
  expect(read(join(m.shop.folder, 'memory/MEMORY.md'))).toContain('orphan.md');
});

test('with a key chosen it dreams once a day, however late, and takes in new projects', async () => {
  const m = machine();
  const { env } = await modelServer(upgrade);
  await m.setup('--api-key-from-env');
  expect((await m.run(DAILY, { env })).code).toBe(0);
  const blog = m.addProject('blog');
  await m.run(DAILY, { env });
  expect([m.shop.staging(), blog.staging()]).toEqual([CORRECTED, STALE]);
  backdate(m, 9);
  await m.run(DAILY, { env });
  expect(blog.staging()).toBe(CORRECTED);
});

test('a paused project is left alone', async () => {
  const m = machine();
  const { env, requests } = await modelServer(upgrade);
  await m.setup('--api-key-from-env');
  expect((await m.run(['pause', join(m.shop.folder, 'memory')])).code).toBe(0);
  expect([(await m.run(DAILY, { env })).code, requests]).toEqual([0, []]);
});

test('a missing key is told to the scheduler, the next session and doctor', async () => {
  const m = machine();
  await m.setup('--api-key-from-env');
  const cause = expect.stringContaining('The daily dream has no ANTHROPIC_API_KEY');
  expect(await m.run(DAILY)).toMatchObject({ code: 1, stderr: cause });
  expect(await sessionStart(m)).toEqual(cause);
  expect(await doctor(m)).toContainEqual(cause);
});

test.each([
  ['that may pass is tried three times', 'exit 1', 3],
  ['that needs the user is tried once', 'echo Not logged in; exit 1', 1],
])('a failure %s a day', async (_, script, tries) => {
  const m = machine();
  m.install('claude', script);
  await m.setup('--via', 'claude-login');
  const codes = [];
  for (let hour = 0; hour < 4; hour++) codes.push((await m.run(DAILY)).code);
  expect(codes.filter((code) => code === 1)).toHaveLength(tries);
});

test('claude-login runs Claude Code with no tools, and without the key', async () => {
  const m = machine({ env: { ANTHROPIC_API_KEY: 'key', CLAUDECODE: '1' } });
  m.install('claude', 'echo "key=$ANTHROPIC_API_KEY nested=$CLAUDECODE" >> "$here/calls"; exit 1');
  await m.run(['run', '--via', 'claude-login'], { cwd: m.shop.cwd });
  expect(m.calls()).toContainEqual(
    expect.stringMatching(
      /^claude -p --safe-mode --tools {2}--strict-mcp-config .* --model claude-\S+ --effort medium /,
    ),
  );
  expect(m.calls()).toContain('key= nested=');
});

test('setup warns if the chosen command is not installed', async () => {
  expect((await machine().setup('--via', 'claude-login')).stderr).toContain('starts with claude, which was not found');
});

test("the next dream is at the first full hour from the config's time", async () => {
  const m = machine();
  await m.setup();
  writeFileSync(m.places.config, 'schedule: { cron: "30 13 * * *" }\n', { flag: 'a' });
  const config = loadConfig(m.places.config, m.home, m.env);
  const now = new Date(2026, 5, 1, 15, 10);
  expect(nextDaily(config, undefined, now)).toEqual(new Date(2026, 5, 1, 16));
  expect(nextDaily(config, { startedAt: now.getTime(), tries: 1, isSettled: true }, now)).toEqual(
    new Date(2026, 5, 2, 14),
  );
});

test('doctor notices a server that was overwritten, a launcher that is gone and a timer that does not fire', async () => {
  const m = machine();
  expect(await doctor(m)).toEqual([]);
  await m.setup();
  await m.run(DAILY);
  backdate(m, 5);
  writeFileSync(m.places.servers, '{}');
  rmSync(m.places.launcher);
  expect(await doctor(m)).toEqual([
    expect.stringMatching(/^wrong: .*cannot start memdream/),
    expect.stringMatching(/^warning: The MCP server/),
    expect.stringMatching(/^warning: The daily dream has been due since/),
  ]);
});

const MOVED = { 'notes/MEMORY.md': '- [Staging](staging.md)\n', 'notes/staging.md': STALE };
const MOVE = JSON.stringify({ autoMemoryDirectory: '~/notes' });

test('the chosen model also serves a project whose memory was moved', async () => {
  const m = machine({ files: { ...MOVED, 'shop/.claude/settings.json': MOVE } });
  await m.setup('--via', 'exit 7');
  expect((await m.run(['run'], { cwd: m.shop.cwd })).stdout).toContain('exited with code 7');
});

test.each(['shop/.claude/settings.local.json', '.claude/settings.json'])(
  'a memory that %s has moved is found and dreamed',
  async (settings) => {
    const m = machine({ files: { ...MOVED, [settings]: MOVE } });
    rmSync(join(m.shop.folder, 'memory'), { recursive: true });
    const { env } = await modelServer(upgrade);
    expect((await m.setup('--api-key-from-env', '--json')).json().memories).toMatchObject([{ name: 'notes.moved' }]);
    expect((await m.run(DAILY, { env })).code).toBe(0);
    expect(read(join(m.home, 'notes/staging.md'))).toBe(CORRECTED);
  },
);

test('a moved memory has the sessions of the projects that use it, and of no other', async () => {
  const m = machine({ files: MOVED });
  const [blog, mill, cafe] = ['blog', 'mill', 'cafe'].map(m.addProject);
  for (const { cwd } of [m.shop, blog]) writeFiles(cwd, { '.claude/settings.local.json': MOVE });
  writeFiles(mill.cwd, { '.claude/settings.json': '{"cut' });
  const taken = JSON.stringify({ autoMemoryDirectory: join(mill.folder, 'memory') });
  writeFiles(cafe.cwd, { '.claude/settings.json': taken });
  await m.setup();
  const { namespaces, failed } = listNamespaces(loadConfig(m.places.config, m.home, m.env));
  expect(failed).toEqual([]);
  expect(Object.fromEntries(namespaces.map(({ name, transcripts }) => [name, transcripts]))).toEqual({
    blog: [blog.folder],
    cafe: [cafe.folder],
    mill: [mill.folder],
    'notes.moved': [blog.folder, m.shop.folder],
    shop: [m.shop.folder],
  });
});

test('a pause that the daily dream would not see says how to pause that too', async () => {
  const m = machine({ files: { 'shop/memdream.yaml': 'claudeCode: true\nstate: ./state\n' } });
  await m.setup();
  const { stderr } = await m.run(['pause'], { cwd: m.shop.cwd });
  expect(stderr).toContain(`memdream pause shop --config ${shellWord(m.places.config)}`);
  expect((await m.run(['pause', 'shop', '--config', m.places.config])).stderr).toBe('');
  expect((await m.run(['pause'], { cwd: m.shop.cwd })).stderr).not.toContain('daily dream');
});
