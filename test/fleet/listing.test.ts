import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { memdream } from '../support/cli.ts';
import { tempDir } from '../support/files.ts';

test.each([
  ['srv-api', 'projects/-srv-api/memory', 'projects/-srv-api/memory'],
  ['srv-api', 'projects/-srv-api/memory', 'projects/-srv-api'],
  ['home.reviewer', 'agent-memory/reviewer', 'agent-memory'],
])("Claude Code's memory %s in %s fails once %s is deleted, until it is erased", async (name, memory, deleted) => {
  const config = tempDir({ [`${memory}/note.md`]: 'A note.\n', 'projects/-srv-web/memory/web.md': 'Another.\n' });
  const cwd = tempDir({ 'memdream.yaml': 'state: ./state\nclaudeCode: true\n' });
  const run = (line) => memdream(line.split(' '), { cwd, env: { CLAUDE_CONFIG_DIR: config } });
  const failed = async () => (await run('report --all --json')).json().namespaces.filter(({ error }) => error);
  await run('run --all --offline');
  rmSync(join(config, deleted), { recursive: true });

  expect(await failed()).toMatchObject([{ name, missing: true }]);
  expect((await run(`report ${name}`)).stderr).toContain(`memdream erase ${name}`);
  expect((await run(`erase ${name} --yes`)).code).toBe(0);
  expect(await failed()).toEqual([]);
  expect(existsSync(join(config, deleted))).toBe(false);
});
