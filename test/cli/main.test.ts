import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../support/files.ts';
import { project, UPGRADE } from './project.ts';

const ESC = '\u001b';

test.each([
  ['check nowhere', 'There is no folder at'],
  ['run memory --offline --full', "'--offline' cannot be used with option '--full'"],
  ['run memory --max-cost lots', 'Give an amount in USD'],
  ['run memory --state=', 'Name a folder'],
  ['undo memory', 'nothing to undo'],
  ['log memory 7', 'no run or change 7'],
])('%s exits 2 and says why, to a person and to a script', async (line, cause) => {
  const { code, stderr, json } = await project().run(`${line} --json`);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^memdream: /);
  expect(stderr).toContain(cause);
  expect(json().error).toContain(cause);
});

test('a mistyped command gets a suggestion, and nothing on standard output', async () => {
  const { code, stdout, stderr } = await project().run(`chek${ESC}`);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toContain('Did you mean check?');
  expect(stderr).not.toContain(ESC);
});

test('--help has examples', async () => {
  const { code, stdout, stderr } = await project().run('run --help');
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toContain('memdream run --dry-run');
});

test('check lists findings, exits 1 and writes nothing', async () => {
  const { run, memory } = project({ ...UPGRADE, 'memory/staging.md': '# Staging\nSee [[gone]].\n' });
  const before = memory();
  const { code, json, stderr } = await run('check memory --json');
  expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
  expect(json().findings).toEqual([
    {
      rule: 'broken-link',
      note: 'staging.md',
      line: 2,
      about: '[[gone]]',
      message: expect.stringContaining('[[gone]]'),
    },
  ]);
  expect(memory()).toEqual(before);
});

test("with no target, it uses the project's memory and names it, or says where it looked", async () => {
  const { dir, run } = project({});
  const folder = join('projects', dir.replace(/[^A-Za-z\d]/g, '-'), 'memory');
  const config = tempDir({ [join(folder, 'MEMORY.md')]: '# Memory\n' });
  const [found, missing] = await Promise.all([run('check', { env: { CLAUDE_CONFIG_DIR: config } }), run('run')]);
  expect(found).toMatchObject({ code: 0, stderr: `Memory: ${join(config, folder)}\n` });
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining(folder) });
});

test('escape sequences in names and notes reach the terminal as text', async () => {
  const name = `a${ESC}]0;title\u0007\u009b.md`;
  const { run } = project({ [`memory/${name}`]: `${ESC}[2Jwiped \u202e\n`, 'memory/MEMORY.md': '# Memory\n' });
  const [text, data] = await Promise.all([run('run memory --offline --dry-run'), run('check memory --json')]);
  expect(text.stdout).toContain('New index entries');
  expect((text.stdout + text.stderr + data.stdout).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(data.json().findings.map(({ note }) => note)).toContain(name);
});
