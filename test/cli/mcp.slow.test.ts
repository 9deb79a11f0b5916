import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { pause, resume } from '../../src/actions/pause.ts';
import { AGENT_SAYS, SHOP, UPGRADE, WE_UPGRADED } from '../dream/shop.ts';
import { built, memdream, start } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { human } from '../support/logs.ts';
import { opened, tempNamespace } from '../support/namespace.ts';

async function connect(args, env = {}) {
  const client = new Client({ name: 'test', version: '1' });
  // Anything on standard output that is not protocol ends up here.
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const command = {
    command: process.execPath,
    args: [built('src/cli/main.js'), 'mcp', ...args],
    env: { ...process.env, ...env },
  };
  await client.connect(new StdioClientTransport({ ...command, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    expect(errors).toEqual([]);
    return { text: content[0].text, isError };
  };
  return { client, call };
}

const serve = ({ memory, logs, stateRoot }) => connect([memory, '--transcripts', logs, '--state', stateRoot]);
const refusal = (words) => ({ isError: true, text: expect.stringContaining(words) });

test('a real client uses each tool, which changes no note and is audited', async () => {
  const shop = tempNamespace(SHOP, { one: human(WE_UPGRADED) });
  await shop.dream(UPGRADE);
  const before = shop.notes();
  const { client, call } = await serve(shop);

  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ['search', true],
    ['read_note', true],
    ['report', true],
  ]);
  expect((await call('search', { query: 'staging' })).text).toMatch(/staging\.md:1.*human, 2026-11-10.*one\.jsonl:1/s);
  const { text } = await call('read_note', { note: 'Staging' });
  expect(text).toContain(WE_UPGRADED);
  expect(text).toContain('Postgres 15');
  expect(text).toMatch(/\n\nStaging runs Postgres 17\.\n$/);
  expect((await call('report')).text).toContain('none known to be wrong');

  expect(shop.notes()).toEqual(before);
  const entries = await shop.store.auditLog.entries(['staging.md']);
  expect(entries.filter(({ actor }) => actor === 'mcp')).toMatchObject([
    { action: 'search' },
    { action: 'read', note: 'staging.md' },
    { action: 'report' },
  ]);
});

test('it follows a dream, a pause and a resume that happen while it runs', async () => {
  const shop = tempNamespace(SHOP, AGENT_SAYS);
  const { call } = await serve(shop);
  await shop.dream(UPGRADE);
  expect((await call('report')).text).toContain('contradicted  staging.md');
  await pause(opened(shop));
  for (const name of ['search', 'read_note', 'report'])
    expect(await call(name, { query: 'staging', note: 'staging' })).toEqual(refusal('paused'));
  await resume(opened(shop));
  expect((await call('read_note', { note: 'staging' })).text).toMatch(/^staging\.md {2}contradicted/);
});

test('a long note comes redacted and in pages, and bad requests get an error that leaves it serving', async () => {
  const shop = tempNamespace({ 'big.md': `DB_PASSWORD=hunter2hunter2\n${'A line of it.\n'.repeat(2000)}The end.\n` });
  writeFiles(shop.logs, { 'outside.md': 'Not a note.\n' });
  const { call } = await serve(shop);
  expect(await call('read_note', { note: '../logs/outside.md' })).toEqual(refusal('There is no note'));
  expect(await call('read_note', { note: 'big', page: 3 })).toEqual(refusal('only 2 pages'));
  expect(await call('search', { query: 'line', limit: 1000 })).toEqual(refusal('limit'));
  const { text } = await call('read_note', { note: 'big' });
  expect(text).toContain('page 1 of 2');
  expect(text).not.toMatch(/hunter2|The end/);
  expect((await call('read_note', { note: 'big', page: 2 })).text).toMatch(/The end\.\n$/);
});

test("with no target it serves the project's memory, once there is one", async () => {
  const [project, config] = [tempDir(), tempDir()];
  const { call } = await connect([], { CLAUDE_PROJECT_DIR: project, CLAUDE_CONFIG_DIR: config });
  expect(await call('report')).toEqual(refusal('Found no Claude Code memory'));
  writeFiles(config, { [`projects/${project.replace(/[^A-Za-z\d]/g, '-')}/memory/vpn.md`]: 'Port 4443.\n' });
  expect((await call('search', { query: '4443' })).text).toContain('vpn.md:1');
});

test('it ends with its input, and at once for a wrong target', async () => {
  expect(await start(['mcp', tempNamespace(SHOP).memory]).done).toMatchObject({ code: 0, stdout: '' });
  expect(await memdream(['mcp', '/no/such/memory'])).toMatchObject({ code: 2, stdout: '' });
});
