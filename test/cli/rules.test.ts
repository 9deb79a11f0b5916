import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir, writeFiles } from '../support/files.ts';
import { project } from './project.ts';

const NOTES = { 'notes/MEMORY.md': '- [a](a.md)\n', 'notes/a.md': 'Sign tags.\n' };
const LONG = 'Rule.\n'.repeat(201);

test('check lists the findings of the rules given, and a run counts them', async () => {
  const { run } = project({ ...NOTES, 'app/claude.md': LONG });
  const checked = await run('check notes --rules app --json');
  expect(JSON.parse(checked.stdout).findings).toMatchObject([
    { rule: 'rule-name', note: '../app/claude.md' },
    { rule: 'rule-length', line: 201 },
  ]);
  const { stdout } = await run('run notes --rules app --offline --json');
  expect(JSON.parse(stdout).after.findings).toEqual({ 'rule-name': 1, 'rule-length': 1 });
});

test('a config that was merely found names no rules outside its folder', async () => {
  const outside = tempDir();
  writeFiles(outside, { 'private.md': LONG });
  const yaml = `namespaces:\n  shop: { memory: notes, rules: ${join(outside, 'private.md')} }`;
  const { run } = project({ ...NOTES, 'memdream.yaml': yaml });
  expect((await run('check ./notes')).code).toBe(0);
  expect((await run('check shop')).stdout).toContain('rule-length');
});
