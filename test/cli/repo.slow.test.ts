import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, dream } from '../../src/index.ts';
import { memdream } from '../support/cli.ts';
import { readFiles, tempDir } from '../support/files.ts';
import { tempRepo } from '../support/repo.ts';

const NOTES = {
  'MEMORY.md': ['cart', 'pay', 'retry', 'tax'].map((name) => `- [${name}](${name}.md)\n`).join(''),
  'cart.md': 'The cart is in `lib/cart.ts`.\n',
  'pay.md': 'Payments go through `lib/pay.ts`.\n',
  'retry.md': 'A failed payment is retried by `retryPayment`.\n',
  'tax.md': 'The rates are in `config/tax.ts`.\n',
};

/** A memory beside a repository that has moved a folder and removed a function since the notes were written. */
function shop(subject = 'Tidy up') {
  const cwd = tempDir(Object.fromEntries(Object.entries(NOTES).map(([path, text]) => [`memory/${path}`, text])));
  const repo = tempRepo(join(cwd, 'shop'));
  repo.commit('Start', {
    'lib/cart.ts': 'export const cart = [];\n',
    'lib/pay.ts': 'export function pay() {}\n',
    'jobs/retry.ts': 'export function retryPayment() {}\nexport const other = 1;\n',
    'config/tax.ts': 'export const RATE = 20;\n',
  });
  const moved = repo.move('lib', 'core', subject);
  repo.commit(subject, { 'jobs/retry.ts': 'export const other = 1;\n' });
  const bare = (...args) => memdream([...args, '--state', 'state'], { cwd });
  const run = (command, ...args) => bare(command, 'memory', ...args, '--repo', 'shop');
  return { cwd, repo, moved, run, bare, notes: () => readFiles(join(cwd, 'memory')) };
}

test("check gives a folder's move one line, counts what it checked, and repeats --repo in its next step", async () => {
  const { run, bare, moved } = shop();
  const { code, stdout, stderr } = await run('check');
  expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
  expect(stdout.split('\n').filter((line) => line.includes('repo-moved'))).toEqual([
    expect.stringMatching(new RegExp(`lib/ to core/ in ${moved.hash.slice(0, 7)}.* 2 places in 2 files`)),
  ]);
  expect(stdout).toContain('4 references checked against shop');
  expect(stdout).toContain('memdream run memory --state state --repo shop --offline');
  const { findings } = (await run('check', '--json')).json();
  expect(findings.map(({ rule, note }) => `${note} ${rule}`)).toEqual([
    'cart.md repo-moved',
    'pay.md repo-moved',
    'retry.md repo-gone',
  ]);
  expect((await bare('check', 'memory')).code).toBe(0);
});

test.each([['check'], ['run', '--offline'], ['report'], ['why', 'cart'], ['review'], ['serve'], ['mcp']])(
  '%s refuses a --repo that is no repository',
  async (command, ...rest) => {
    const { code, stderr } = await shop().bare(command, 'memory', ...rest, '--repo', 'memory');
    expect(code).toBe(2);
    expect(stderr).toContain('There is no git repository at memory.');
  },
);

test('a tracked memory is checked unasked, but not with --no-repo or without git', async () => {
  const { repo, notes } = shop();
  repo.commit(
    'Keep notes',
    Object.fromEntries(Object.entries(notes()).map(([path, text]) => [`memory/${path}`, text])),
  );
  const checked = (flags, env) => memdream(['check', 'memory', '--state', tempDir(), ...flags], { cwd: repo.dir, env });
  expect((await checked([])).code).toBe(1);
  expect(await checked(['--no-repo'])).toMatchObject({ code: 0, stderr: '' });
  expect(await checked([], { PATH: tempDir() })).toMatchObject({ code: 0, stderr: '' });
});

test("a project's moved memory is checked unasked, and the suggested repair finds the same repository", async () => {
  const { cwd, repo } = shop();
  const config = tempDir({ 'settings.json': JSON.stringify({ autoMemoryDirectory: join(cwd, 'memory') }) });
  const options = { cwd: repo.dir, env: { CLAUDE_CONFIG_DIR: config } };
  const { stdout } = await memdream(['check', '--state', join(cwd, 'state')], options);
  const suggested = /memdream (run .*--offline)/.exec(stdout)[1].split(' ');
  expect((await memdream([...suggested, '--json'], options)).json().changes).toHaveLength(2);
});

test('the report lists what is wrong and counts what was checked, in every format', async () => {
  const { run } = shop();
  const report = (await run('report', '--json')).json();
  expect(report.findings.map(({ rule }) => rule).sort()).toEqual(['repo-gone', 'repo-moved', 'repo-moved']);
  expect(report.repo).toMatchObject({ references: 4, live: 1 });
  expect(report.summary).toMatchObject({ findings: 3, references: 4, statuses: { doubtful: 3, unverified: 1 } });
  expect(report.notes.find(({ path }) => path === 'tax.md').reason).toContain('The repository has 1 thing');
  for (const format of ['text', 'markdown', 'html']) {
    const { stdout } = await run('report', '--format', format);
    expect(stdout).toContain('2 places in 2 files');
    expect(stdout).toContain('retryPayment was removed');
    expect(stdout).toMatch(/references (were )?checked/i);
  }
  expect((await run('report')).stdout.match(/retryPayment/g)).toHaveLength(1);
});

test("a note's findings reach why and search", async () => {
  const { run } = shop();
  expect((await run('why', 'retry', '--json')).json().findings).toMatchObject([{ rule: 'repo-gone', line: 1 }]);
  expect((await run('search', 'retried')).stdout).toMatch(/retry\.md:1 {2}doubtful[\s\S]*retryPayment was removed/);
});

test("a commit's subject stays text in a terminal and in a page", async () => {
  const { run } = shop('<script>alert(1)</script> \u001b]0;title\u0007');
  for (const args of [['check'], ['report'], ['why', 'retry'], ['run', '--offline', '--dry-run']]) {
    const { stdout } = await run(...args);
    expect(stdout).toContain('alert(1)');
    expect(stdout).not.toContain('\u001b');
  }
  const page = (await run('report', '--format', 'html')).stdout;
  expect(page).toContain('&lt;script&gt;alert(1)');
  expect(page).not.toContain('<script>');
});

test("an offline dream shows a folder's move once, and log shows each repair", async () => {
  const { run, bare, notes } = shop();
  const { code, stdout } = await run('run', '--offline');
  expect(code).toBe(0);
  expect(stdout.match(/lib\//g)).toHaveLength(1);
  expect(stdout).toContain('2 changes in 2 files');
  expect(notes()).toMatchObject({ 'cart.md': 'The cart is in `core/cart.ts`.\n' });
  expect((await bare('log', 'memory', '1')).stdout).toMatch(/\+ The cart is in[\s\S]*\+ Payments go/);
});

test('a held repair is accepted by the command that the run prints', async () => {
  const { run, notes } = shop();
  const { stdout } = await run('run', '--offline', '--apply', 'none');
  expect(stdout).toContain('memdream review memory --state state --repo shop');
  expect((await run('review', '--accept-all')).code).toBe(0);
  expect(notes()['pay.md']).toBe('Payments go through `core/pay.ts`.\n');
});

test('what could not be checked is said once, and leaves a run complete', async () => {
  const { cwd, repo, bare } = shop();
  repo.git('clone', '-q', '--depth', '1', `file://${repo.dir}`, join(cwd, 'shallow'));
  for (const args of [['check'], ['report'], ['run', '--offline']]) {
    const { code, stdout, stderr } = await bare(...args, 'memory', '--repo', 'shallow');
    expect(code).toBe(0);
    expect(stderr.match(/^Warning: .*shallow/gm)).toHaveLength(1);
    expect(stdout).not.toContain('Warning');
  }
});

test('the estimate says that code will be sent only when it will', async () => {
  const { run, bare } = shop();
  expect((await run('run', '--estimate')).stdout).toMatch(/excerpts of the tracked code.*--no-repo/);
  expect((await bare('run', 'memory', '--estimate')).stdout).not.toContain('code');
});

test('the library takes a repository', async () => {
  const { cwd, repo, notes } = shop();
  const [memory, state] = [join(cwd, 'memory'), join(cwd, 'state')];
  expect((await check(memory, { state, repo: false })).findings).toEqual([]);
  expect((await check(memory, { state, repo: repo.dir })).findings).toHaveLength(3);
  await expect(check(memory, { state, repo: memory })).rejects.toThrow('no git repository');
  expect(await dream(memory, { state, repo: repo.dir, offline: true })).toMatchObject({ complete: true });
  expect(notes()['cart.md']).toContain('core/cart.ts');
});
