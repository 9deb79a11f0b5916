import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { memdream } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { indexed } from '../support/namespace.ts';
import { tempRepo } from '../support/repo.ts';

const ACCEPTED = '.memdream-accepted.json';
const CACHE = 'The cache is in `src/lib/cache.ts`.\n\nCall `warmCache()` and `flushCache()` first.\n';
const code = (...names) => names.map((name) => `export function ${name}() {}\n`).join('');

function project(notes = { 'cache.md': CACHE }) {
  const repo = tempRepo();
  const memory = Object.entries(indexed(notes)).map(([path, text]) => [`.claude/memory/${path}`, text]);
  repo.commit('Start', { ...Object.fromEntries(memory), 'src/lib/cache.ts': code('warmCache', 'flushCache', 'keep') });
  const checkIn = (cwd, ...flags) => memdream(['check', '.claude/memory', ...flags], { cwd });
  return { repo, checkIn, check: (...flags) => checkIn(repo.dir, ...flags) };
}

/** A pull request as GitHub checks it out: a detached merge commit, with every branch remote and no remote HEAD. */
function pullRequest(repo, change, ...fetchFlags) {
  repo.git('switch', '-qc', 'topic');
  change();
  repo.git('switch', '-q', '--detach', 'main');
  repo.merge('topic', 'Merge topic into main');
  repo.git('update-ref', 'refs/pull/1/merge', 'HEAD');
  const runner = tempRepo();
  const refs = ['+refs/heads/*:refs/remotes/origin/*', '+refs/pull/1/merge:refs/remotes/pull/1/merge'];
  runner.git('remote', 'add', 'origin', `file://${repo.dir}`);
  runner.git('fetch', '-q', ...fetchFlags, 'origin', ...(fetchFlags.length > 0 ? refs.slice(1) : refs));
  runner.git('checkout', '-q', 'pull/1/merge');
  return runner.dir;
}

describe('--format github', () => {
  test('fails the pull request that moves a file or removes a symbol, at the lines of the note', async () => {
    const { repo, checkIn } = project();
    const cwd = pullRequest(repo, () => {
      repo.move('src/lib', 'src/data');
      repo.commit('Fill it 100% lazily', { 'src/data/cache.ts': code('flushCache', 'keep') });
    });
    const { code: exit, stdout } = await checkIn(cwd, '--format', 'github');
    expect(exit).toBe(1);
    expect(stdout.split('\n')).toEqual([
      expect.stringMatching(
        /^::error file=.claude\/memory\/cache.md,line=1,title=memdream repo-moved::src\/lib\/cache/,
      ),
      expect.stringMatching(/^::error file=.*,line=3,title=memdream repo-gone::warmCache was removed.*100%25 lazily/),
      expect.stringMatching(/^2 findings\. Mend/),
      '',
    ]);
  });

  test('warns in a shallow checkout, which cannot show what moved', async () => {
    const { repo, checkIn } = project();
    const cwd = pullRequest(repo, () => repo.move('src/lib', 'src/data'), '--depth=1');
    expect((await checkIn(cwd, '--format', 'GitHub')).stdout).toMatch(/^::warning title=memdream::.*shallow/m);
  });

  test("a note's name cannot start a command or a property", async () => {
    const cwd = tempDir({ 'memory/MEMORY.md': '', 'memory/a,b\n::stop-commands::x.md': 'Lost.\n' });
    const lines = (await memdream(['check', 'memory', '--format', 'github'], { cwd })).stdout.split('\n');
    expect(lines).toHaveLength(3);
    expect(lines[0]).toMatch(/^::error file=memory\/a%2Cb\S*%3A%3Astop-commands%3A%3Ax.md,line=1,/);
  });
});

test('--format sarif gives paths from the top of the checkout, wherever it runs', async () => {
  const { repo } = project({ 'café.md': 'See `src/lib/cache.ts`.\n' });
  repo.move('src/lib', 'src/data', 'Move {0} [here](there)');
  const { code: exit, json } = await memdream(['check', 'memory', '--format', 'sarif'], {
    cwd: join(repo.dir, '.claude'),
  });
  const location = { artifactLocation: { uri: '.claude/memory/caf%C3%A9.md' }, region: { startLine: 1 } };
  const message = { text: expect.stringContaining('Move {{0}} [here\\](there)') };
  expect(exit).toBe(1);
  expect(json()).toMatchObject({
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'memdream', rules: [{ id: 'repo-moved' }] } },
        results: [{ ruleId: 'repo-moved', ruleIndex: 0, message, locations: [{ physicalLocation: location }] }],
      },
    ],
  });
});

describe('--accept', () => {
  const withGoneSymbol = () => {
    const shop = project();
    shop.repo.commit('Fill it lazily', { 'src/lib/cache.ts': code('flushCache', 'keep') });
    return shop;
  };

  test('lasts through an edit and a rebase, and hides no later finding on the same line', async () => {
    const { repo, check } = withGoneSymbol();
    expect(await check('--accept', 'cache.md:3')).toMatchObject({ code: 0, stderr: expect.stringContaining(ACCEPTED) });
    expect(JSON.parse(readFileSync(join(repo.dir, ACCEPTED), 'utf8'))).toEqual([
      { file: '.claude/memory/cache.md', rule: 'repo-gone', about: 'warmCache' },
    ]);
    repo.git('commit', '-q', '--amend', '-m', 'Another subject');
    repo.write({ '.claude/memory/cache.md': `# Cache\n\n${CACHE}` });
    expect(await check()).toMatchObject({ code: 0, stdout: expect.stringContaining('as accepted: 1 finding.') });
    repo.commit('Never flush', { 'src/lib/cache.ts': code('keep') });
    expect((await check('--json')).json()).toMatchObject({ accepted: 1, findings: [{ about: 'flushCache' }] });
  });

  test.each(['all', 'cache.md', '.claude/memory/cache.md:3'])('takes %s, and may be repeated', async (place) => {
    const { repo, check } = withGoneSymbol();
    for (const _ of [1, 2]) expect((await check('--accept', place)).code).toBe(0);
    expect(JSON.parse(readFileSync(join(repo.dir, ACCEPTED), 'utf8'))).toHaveLength(1);
  });

  test('accepts nothing if one place has no finding', async () => {
    const { check } = withGoneSymbol();
    const refused = await check('--accept', 'cache.md:3', '--accept', 'cache.md:1');
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('no finding at cache.md:1') });
    expect((await check()).code).toBe(1);
  });

  test('reads an entry for a whole rule, as Windows saves it', async () => {
    const { repo, check } = withGoneSymbol();
    const entry = { file: '.\\.claude\\memory\\cache.md', rule: 'Repo-Gone', why: 'A history of the cache' };
    writeFiles(repo.dir, { [ACCEPTED]: `\ufeff[\r\n${JSON.stringify(entry)}\r\n]\r\n` });
    expect((await check()).code).toBe(0);
  });

  test.each(['[{', '{}', '[{ "file": "a.md", "rule": "repo-gone", "abuot": "x" }]'])(
    'names a file of %s, and leaves it alone',
    async (text) => {
      const { repo, check } = withGoneSymbol();
      writeFiles(repo.dir, { [ACCEPTED]: text });
      expect(await check('--accept', 'all')).toMatchObject({ code: 2, stderr: expect.stringContaining(ACCEPTED) });
      expect(readFileSync(join(repo.dir, ACCEPTED), 'utf8')).toBe(text);
    },
  );
});

test('before a commit, a staged move is found, and an offline run mends the note for the same commit', async () => {
  const { repo, check } = project();
  repo.git('mv', 'src/lib', 'src/data');
  expect(await check()).toMatchObject({ code: 1, stdout: expect.stringContaining('in the staged changes') });
  await memdream(['run', '.claude/memory', '--offline'], { cwd: repo.dir });
  expect(readFileSync(join(repo.dir, '.claude/memory/cache.md'), 'utf8')).toContain('src/data/cache.ts');
  expect((await check()).code).toBe(0);
});
