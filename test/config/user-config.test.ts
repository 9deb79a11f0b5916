import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { expect, test } from 'vitest';
import { configPath, userConfigPath } from '../../src/config/locate.ts';
import { memdream } from '../support/cli.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';

const NOTES = { 'MEMORY.md': '- [A](a.md)\n', 'a.md': 'A fact.\n' };

function homeWithConfig(text = 'claudeCode: true\n') {
  const home = tempDir();
  const env = { HOME: home, CLAUDE_CONFIG_DIR: join(home, '.claude') };
  writeFiles(dirname(userConfigPath(env)), { 'memdream.yaml': text });
  const project = (name) => {
    const cwd = join(home, name);
    const memory = join(home, '.claude/projects', cwd.replace(/[^A-Za-z\d]/g, '-'), 'memory');
    mkdirSync(cwd);
    writeFiles(memory, NOTES);
    return cwd;
  };
  return { home, env, project };
}

test("the user's config lies where env-paths puts a config", () => {
  expect(userConfigPath(process.env)).toBe(join(envPaths('memdream', { suffix: '' }).config, 'memdream.yaml'));
});

test('it comes after the flag, the variable and the current folder, and is trusted', () => {
  const { env } = homeWithConfig();
  const cwd = tempDir();
  expect(configPath(undefined, cwd, env)).toEqual({ path: userConfigPath(env), isChosen: true, isFallback: true });
  expect(configPath('a.yaml', cwd, { ...env, MEMDREAM_CONFIG: 'b.yaml' }).path).toBe(join(cwd, 'a.yaml'));
  expect(configPath(undefined, cwd, { ...env, MEMDREAM_CONFIG: 'b.yaml' }).path).toBe(join(cwd, 'b.yaml'));
  writeFiles(cwd, { 'memdream.yaml': '' });
  expect(configPath(undefined, cwd, env)).toMatchObject({ path: join(cwd, 'memdream.yaml'), isChosen: false });
});

test('a folder of notes wins over a project of the same name', async () => {
  const { env, project } = homeWithConfig();
  project('notes');
  const cwd = tempDir();
  expect((await memdream(['check', 'notes', '--json'], { cwd, env })).json().notes).toBe(1);
  writeFiles(join(cwd, 'notes'), { ...NOTES, 'b.md': 'Another.\n' });
  expect((await memdream(['check', 'notes', '--json'], { cwd, env })).json().notes).toBe(2);
});

test('with no target, report is still about the current project', async () => {
  const { env, project } = homeWithConfig();
  const cwd = project('shop');
  project('blog');
  expect((await memdream(['report', '--json'], { cwd, env })).json().notes).toHaveLength(1);
  expect((await memdream(['report', '--all', '--json'], { cwd, env })).json().namespaces).toHaveLength(2);
});

test('init still writes into the current folder', async () => {
  const { env } = homeWithConfig();
  const cwd = tempDir();
  expect((await memdream(['init'], { cwd, env })).code).toBe(0);
  expect(Object.keys(readFiles(cwd))).toEqual(['memdream.yaml']);
});
