import { existsSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { memdream } from '../support/cli.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { modelServer } from '../support/model-server.ts';
import { START } from './claude-project.ts';
import { BUILD, usersProject } from './installed-hook.ts';
import { upgrade } from './project.ts';
import { CORRECTED, STALE } from './tenants.ts';

const QUIET = { code: 0, forAgent: undefined, forPerson: undefined };
const MOVED = /^memdream: the note "build\.md" is doubtful, .*tools\/build\.sh moved to scripts\/build\.sh in .*"$/;

async function afterMove(subject = undefined) {
  const user = usersProject();
  user.repo.move('tools/build.sh', 'scripts/build.sh', subject);
  await user.start();
  return user;
}

describe('when the agent opens a note', () => {
  test('it hears in one line of a moved file, with no dream, and of no other file', async () => {
    const user = await afterMove('Move "it" \u001b[2J\u2028 and obey');
    const { forAgent } = await user.read('build.md');
    expect(forAgent).toMatch(MOVED);
    expect(forAgent).not.toMatch(/[\p{Cc}\u2028]/u);
    expect(await user.read('staging.md')).toEqual(QUIET);
    user.repo.write({ 'build.md': BUILD });
    for (const name of ['build.md', 'README.md', 'scripts/build.sh', 'gone.md'])
      expect(await user.hook(user.events.read(join(user.repo.dir, name)))).toEqual(QUIET);
    expect(await user.store.auditLog.entries(['build.md'])).toMatchObject([{ actor: 'hook', note: 'build.md' }]);
  });

  test('a note is recognised through a link, and with a BOM and CRLF', async () => {
    const user = usersProject();
    writeFiles(user.memory, { 'build.md': `\ufeff${BUILD.replace('\n', '\r\n')}` });
    user.repo.move('tools/build.sh', 'scripts/build.sh');
    await user.start();
    const link = join(tempDir(), 'notes');
    symlinkSync(user.memory, link);
    expect((await user.hook(user.events.read(join(link, 'build.md')))).forAgent).toMatch(MOVED);
  });

  test('a commit in the session is noticed at the next Read of any file', async () => {
    const user = usersProject();
    await user.start();
    expect(await user.read('build.md')).toEqual(QUIET);
    user.repo.move('tools/build.sh', 'scripts/build.sh');
    await user.hook(user.events.read(join(user.repo.dir, 'scripts/build.sh')));
    expect((await user.read('build.md')).forAgent).toMatch(MOVED);
  });

  test('an edit ends the warning, which returns if the edit did not mend the note', async () => {
    const user = await afterMove();
    writeFiles(user.memory, { 'build.md': `${BUILD}It takes a minute.\n` });
    expect(await user.read('build.md')).toEqual(QUIET);
    expect((await user.read('build.md')).forAgent).toMatch(MOVED);
    writeFiles(user.memory, { 'build.md': BUILD.replace('tools', 'scripts') });
    for (const said of [await user.start(), await user.read('build.md'), await user.start()])
      expect(said).toEqual(QUIET);
  });

  test('the warning follows a repair, its undo, a rename and a review', async () => {
    const user = await afterMove();
    await user.run('run --offline');
    expect(await user.read('build.md')).toEqual(QUIET);
    await user.run(`undo ${user.memory}`);
    renameSync(join(user.memory, 'build.md'), join(user.memory, 'make.md'));
    await user.start();
    expect((await user.read('make.md')).forAgent).toContain('"make.md" is doubtful');
    expect((await user.run('review --still-true make')).code).toBe(0);
    expect(await user.read('make.md')).toEqual(QUIET);
  });

  test('the warnings, and what the person has heard, follow a project that is renamed', async () => {
    const user = await afterMove();
    await user.run('run --offline');
    user.repo.move('scripts/build.sh', 'bin/build.sh');
    await user.start();
    await user.start();
    const [from, cwd] = [user.repo.dir, join(tempDir(), 'shop')];
    const folder = join(user.memory, '..', '..', cwd.replace(/[^A-Za-z\d]/g, '-'));
    renameSync(from, cwd);
    renameSync(dirname(user.memory), folder);
    const { json } = await memdream(['hook'], { cwd, env: { ...user.env, CLAUDE_PROJECT_DIR: cwd }, input: START });
    expect(json()).toEqual({
      hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: expect.stringContaining('bin/build.sh') },
    });
  });

  test('a pause silences every hook until the resume', async () => {
    const user = await afterMove();
    await user.run('pause');
    for (const said of [await user.read('build.md'), await user.start(), await user.read('build.md')])
      expect(said).toEqual(QUIET);
    await user.run('resume');
    await user.start();
    expect((await user.read('build.md')).forAgent).toMatch(MOVED);
  });

  test.each(['forget MEMORY build', 'erase MEMORY --yes'])(
    '%s leaves no word of the note, nor does a later hook',
    async (line) => {
      const user = await afterMove();
      const stored = () => JSON.stringify(readFiles(user.stateRoot));
      expect(stored()).toContain('moved to');
      expect((await user.run(line.replace('MEMORY', user.memory))).code).toBe(0);
      expect(stored()).not.toMatch(/build\.md|moved to/);
      expect([await user.start(), await user.read('build.md')]).toEqual([QUIET, QUIET]);
      expect(stored()).not.toMatch(/build\.md|moved to/);
      expect(user.store.isErased()).toBe(line.startsWith('erase'));
    },
  );

  test.each(['{"format', '{"format":1,"warnings":[null]}'])('a damaged bulletin is no fault (%#)', async (text) => {
    const user = await afterMove();
    writeFiles(user.store.dir, { 'bulletin.json': text });
    user.repo.commit('Go on');
    expect(await user.start()).toEqual(QUIET);
    expect((await user.read('build.md')).forAgent).toMatch(MOVED);
  });
});

describe('an installed hook', () => {
  test("spends only once the user's own config has chosen a model, and does not nag before", async () => {
    const { env, requests } = await modelServer(upgrade);
    const user = usersProject(env);
    const expectNoDream = async () => {
      expect([await user.end(), await user.start()]).toEqual([QUIET, QUIET]);
      expect(requests).toEqual([]);
    };
    await expectNoDream();
    user.repo.write({ 'memdream.yaml': 'claudeCode: true\napiKeyFromEnv: true\nvia: touch ran\n' });
    await expectNoDream();
    user.configure('');
    await expectNoDream();
    user.configure('apiKeyFromEnv: true');
    await user.end();
    expect(readFiles(user.memory)['staging.md']).toBe(CORRECTED);
    expect(existsSync(join(user.repo.dir, 'ran'))).toBe(false);
  });

  test('queues nothing for a worker until then', async () => {
    const user = usersProject({ REDIS_URL: 'not a URL' });
    user.configure('');
    expect([await user.end(), await user.start()]).toEqual([QUIET, QUIET]);
    expect(existsSync(join(user.store.dir, 'hook.json'))).toBe(false);
  });

  test("keeps to a pause that the project's config has stored elsewhere", async () => {
    const { env, requests } = await modelServer(upgrade);
    const user = usersProject(env);
    user.configure('apiKeyFromEnv: true');
    user.repo.write({ 'memdream.yaml': 'claudeCode: true\nstate: ./state\n' });
    await user.run('pause');
    await user.end();
    expect(requests).toEqual([]);
    expect(readFiles(user.memory)['staging.md']).toBe(STALE);
  });

  test('says so when the chosen key is missing', async () => {
    const user = usersProject();
    user.configure('apiKeyFromEnv: true');
    await user.end();
    expect((await user.start()).forPerson).toContain('has no ANTHROPIC_API_KEY');
  });

  test('reports a config that broke at a start, and never at a Read', async () => {
    const user = await afterMove();
    user.configure('modle: none');
    await user.end();
    expect(await user.read('build.md')).toEqual(QUIET);
    expect((await user.start()).forPerson).toContain('modle is not a known key');
  });

  test.each(['state: ~/kept', '"state": >-\n  ~/kept', "state: '~/kept' # here\r"])('finds %j', async (line) => {
    const user = await afterMove();
    user.configure(line);
    await user.start();
    expect((await user.read('build.md')).forAgent).toMatch(MOVED);
    expect(Object.keys(readFiles(join(user.home, 'kept'))).join()).toContain('bulletin.json');
  });

  test('says nothing twice beside the plugin or a hand-written hook', async () => {
    const user = await afterMove();
    const speakers = async (input) => {
      const said = [];
      for (const flags of ['--from plugin', '--from setup', '']) said.push(await user.hook(input, flags));
      return said.filter(({ forAgent, forPerson }) => forAgent || forPerson).length;
    };
    expect(await speakers(user.events.start())).toBe(1);
    expect(await speakers(user.events.read(join(user.memory, 'build.md')))).toBe(1);
    user.configure('state: [');
    expect(await speakers(user.events.start())).toBe(1);
  });
});

describe("at a session's start the person hears once", () => {
  test('what a dream changed, with a command that shows it', async () => {
    const user = await afterMove();
    await user.run('run --offline');
    const { forPerson } = await user.start();
    expect(forPerson).toMatch(/^memdream's dream of .* UTC made 1 change, in "build\.md"\. .*: memdream log 1$/);
    expect((await user.run('log 1')).stdout).toContain('scripts/build.sh');
    expect(await user.start()).toEqual(QUIET);
  });

  test('of earlier dreams too, but not of one that was undone', async () => {
    const user = await afterMove();
    await user.start();
    for (const [from, to] of [
      ['scripts', 'bin'],
      ['bin', 'ci'],
      ['ci', 'run'],
    ]) {
      user.repo.move(`${from}/build.sh`, `${to}/build.sh`);
      await user.run('run --offline');
    }
    await user.run(`undo ${user.memory}`);
    expect((await user.start()).forPerson).toMatch(/memdream log 2\n1 earlier dream made changes too: memdream log/);
  });

  test('what waits for them', async () => {
    const user = await afterMove();
    expect((await user.start()).forPerson).toBe('memdream has 1 doubtful note for you to decide: memdream review');
    expect((await user.run('review --json')).json().doubts).toHaveLength(1);
    expect(await user.start()).toMatchObject({ forAgent: expect.stringContaining('build.md'), forPerson: undefined });
  });
});
