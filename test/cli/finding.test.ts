import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { listNamespaces } from '../../src/config/namespaces.ts';
import { zstd } from '../evidence/transcripts/containers.ts';
import { memdream } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { agent, human, session, tool } from '../support/logs.ts';

const LONG = 'Rule.\n'.repeat(201);
const notes = (folder) => ({ [`${folder}/MEMORY.md`]: '- [a](a.md)\n', [`${folder}/a.md`]: 'Sign tags.\n' });

/** A home folder. `logs` gives the folder of `projects/` for a path in it. */
function machine() {
  const home = tempDir();
  const env = { HOME: home, CLAUDE_CONFIG_DIR: join(home, '.claude'), CODEX_HOME: join(home, '.codex') };
  const run = (cwd, ...args) => memdream(args, { cwd: join(home, cwd), env });
  return {
    home,
    env,
    run,
    write: (files) => writeFiles(home, files),
    logs: (path) => `.claude/projects/${join(home, path).replace(/[^A-Za-z\d]/g, '-')}`,
    said: (id, cwd) => session(id, { ...human(`zebra ${id}`), cwd: join(home, cwd) }),
    async heard(cwd, ...target) {
      const { turns } = (await run(cwd, 'search', ...target, 'zebra', '--json', '--limit', '20')).json();
      return turns.map(({ excerpt }) => excerpt.replace('zebra ', '')).sort();
    },
  };
}

const FORMS = ['NFC', 'NFD'];
test.each(FORMS.flatMap((disk) => FORMS.flatMap((log) => FORMS.map((folder) => [disk, log, folder]))))(
  'a project that is %s on the disk, %s in its logs and %s in its folder name is found, with all its logs',
  async (...forms) => {
    const m = machine();
    const [disk, logged, named] = forms.map((form) => 'café'.normalize(form));
    const rollout = [
      { type: 'session_meta', payload: { id: 'c', cwd: join(m.home, logged) } },
      { type: 'event_msg', payload: { type: 'user_message', message: 'zebra codex' } },
    ];
    m.write({
      [`${disk}/.git/worktrees/fix/commondir`]: '../..\n',
      [`${disk}/CLAUDE.md`]: LONG,
      'fix/.git': `gitdir: ${join(m.home, logged)}/.git/worktrees/fix\n`,
      ...notes(`${m.logs(named)}/memory`),
      [`${m.logs(named)}/own.jsonl`]: m.said('own', logged),
      [`${m.logs('fix')}/worktree.jsonl`]: m.said('worktree', 'fix'),
      '.codex/sessions/rollout-1.jsonl': rollout.map((record) => `${JSON.stringify(record)}\n`).join(''),
    });
    const memory = join(m.home, m.logs(named), 'memory');
    for (const from of [[disk], ['fix'], ['.', memory]])
      expect(await m.heard(...from)).toEqual(['codex', 'own', 'worktree']);
    expect((await m.run('.', 'check', memory, '--no-repo')).stdout).toContain('rule-length');
  },
);

test("another project's folder is not taken for the other spelling", async () => {
  const m = machine();
  m.write({
    'é1/x': '',
    'e-1/x': '',
    ...notes(`${m.logs('e-1')}/memory`),
    [`${m.logs('e-1')}/a.jsonl`]: m.said('a', 'e-1'),
  });
  expect((await m.run('é1', 'check')).stderr).toContain('Found no Claude Code memory');
});

test('the rule files of the subfolders where the user works are found, and no others', async () => {
  const m = machine();
  const rules = ['apps/AGENTS.md', 'apps/web/CLAUDE.md', 'rules/CLAUDE.local.md', 'rules/notes.md', 'idle/CLAUDE.md'];
  m.write({
    'shop/.git/HEAD': '',
    ...Object.fromEntries(rules.map((path) => [`shop/${path}`, LONG])),
    ...notes(`${m.logs('shop')}/memory`),
    [`${m.logs('shop/rules')}/a.jsonl`]: m.said('a', 'shop/rules'),
  });
  const found = async (...args) =>
    (await m.run(...args, '--json', '--no-repo'))
      .json()
      .findings.map(({ note }) => note.split('/shop/')[1])
      .sort();
  expect(await found('shop/apps/web', 'check')).toEqual(rules.slice(0, 3));
  await m.run('.', 'init');
  expect(await found('.', 'check', 'shop')).toEqual(['rules/CLAUDE.local.md']);
});

test('a session of a subfolder is found after it was compressed with Zstandard', async () => {
  const m = machine();
  m.write({
    'shop/.git/HEAD': '',
    ...notes(`${m.logs('shop')}/memory`),
    [`${m.logs('shop/web')}/a.jsonl.zst`]: zstd(m.said('a', 'shop/web')),
  });
  expect(await m.heard('shop')).toEqual(['a']);
});

function withSubagents() {
  const m = machine();
  const ran = (project, id, agentType, ...records) => ({
    [`${m.logs(project)}/${project}/subagents/agent-${id}.jsonl`]: session(id, agent(`zebra ${id}`), records),
    ...(agentType && {
      [`${m.logs(project)}/${project}/subagents/agent-${id}.meta.json`]: JSON.stringify({ agentType }),
    }),
  });
  const note = join(m.home, 'shop/.claude/agent-memory/reviewer/a.md');
  m.write({
    'shop/.git/HEAD': '',
    'shop/CLAUDE.md': LONG,
    'blog/.git/HEAD': '',
    ...notes(`${m.logs('shop')}/memory`),
    ...notes('shop/.claude/agent-memory/reviewer'),
    ...notes('shop/.claude/agent-memory-local/kit-tester'),
    ...notes('.claude/agent-memory/reviewer'),
    [`${m.logs('shop')}/shop.jsonl`]: m.said('shop', 'shop'),
    [`${m.logs('blog')}/blog.jsonl`]: m.said('blog', 'blog'),
    ...ran('shop', 'described', 'reviewer'),
    ...ran('shop', 'older', undefined, tool('Read', { file_path: note }, 'zebra recited')),
    ...ran('shop', 'plugin', undefined, { ...agent('Done'), attributionAgent: 'kit:tester' }),
    ...ran('shop', 'other', 'Explore'),
    ...ran('blog', 'elsewhere', 'reviewer'),
  });
  return m;
}

test("init and --all find each subagent's memory, with its own logs, rules and repository", async () => {
  const m = withSubagents();
  const names = ['home.reviewer', 'shop', 'shop.kit-tester.local', 'shop.reviewer'];
  expect((await m.run('.', 'init', '--json')).json()).toMatchObject({ namespaces: names, failed: [] });
  const all = (await m.run('.', 'run', '--all', '--offline', '--no-repo', '--json')).stdout;
  for (const name of names) expect(all).toContain(`"${name}"`);
  expect(await m.heard('.', 'shop.reviewer')).toEqual(['described', 'older']);
  expect(await m.heard('.', 'shop.kit-tester.local')).toEqual(['plugin']);
  expect(await m.heard('.', 'home.reviewer')).toEqual(['elsewhere']);
  expect((await m.run('.', 'check', 'shop.reviewer', '--no-repo')).stdout).toContain('rule-length');
  expect((await m.run('.', 'check', 'home.reviewer')).code).toBe(0);
  const { namespaces } = listNamespaces(loadConfig(join(m.home, 'memdream.yaml'), m.home, m.env));
  expect(namespaces.map(({ repo }) => repo?.path)).toEqual([undefined, ...Array(3).fill(join(m.home, 'shop'))]);
});

test("a subagent's memory can be named by its folder, and with no target the project's is still used", async () => {
  const m = withSubagents();
  expect(await m.heard('shop', '.claude/agent-memory/reviewer')).toEqual(['described', 'older']);
  expect((await m.run('shop', 'check', '--no-repo')).stderr).toContain(`${m.logs('shop')}/memory`);
  expect(await m.heard('shop')).not.toContain('recited');
});

test("a config that lists a subagent's memory keeps its name for it", async () => {
  const m = withSubagents();
  m.write({
    'memdream.yaml': 'claudeCode: true\nnamespaces:\n  mine: { memory: shop/.claude/agent-memory/reviewer }\n',
  });
  expect(await m.heard('.', 'mine')).toEqual(['described', 'older']);
});

test('init lists the subagents of a project that has no logs, and follows no symlink out of it', async () => {
  const m = machine();
  m.write({
    ...notes('private/papers'),
    ...Object.assign({}, ...['a', 'b', 'c'].map((name) => notes(`app/.claude/agent-memory/${name}`))),
  });
  mkdirSync(join(m.home, 'app/inner/.claude'), { recursive: true });
  symlinkSync(join(m.home, 'private'), join(m.home, 'app/inner/.claude/agent-memory'));
  expect((await m.run('app', 'init', '--json')).json().namespaces).toEqual(['a', 'b', 'c']);
});

test('two listed memories of subagents each get their own logs', async () => {
  const m = withSubagents();
  const entry = (name) => `  ${name}: { memory: shop/.claude/agent-memory/${name} }\n`;
  m.write({
    ...notes('shop/.claude/agent-memory/writer'),
    'memdream.yaml': `namespaces:\n${entry('reviewer')}${entry('writer')}`,
  });
  expect(await m.heard('.', 'reviewer')).toEqual(['described', 'older']);
  expect(await m.heard('.', 'writer')).toEqual([]);
});

test('a side file beside a memory is reported only if it is named', async () => {
  const m = machine();
  const config = (more) => m.write({ 'memdream.yaml': `namespaces:\n  app: { memory: app/memory${more} }\n` });
  const isReported = async (...args) => {
    const { stdout, stderr } = await m.run('.', ...args);
    return `${stdout}${stderr}`.includes('Not a log in a known format');
  };
  m.write({ ...notes('app/memory'), 'app/journal.jsonl': '{"step":1}\n', 'app/a.jsonl': m.said('a', 'app') });
  expect(await isReported('run', 'app/memory', '--offline')).toBe(false);
  expect(await isReported('doctor', 'app/memory')).toBe(false);
  expect(await isReported('run', 'app/memory', '--offline', '--transcripts', 'app/journal.jsonl')).toBe(true);
  config('');
  expect(await isReported('run', 'app', '--offline')).toBe(false);
  config(', transcripts: [app/journal.jsonl]');
  expect(await isReported('run', 'app', '--offline')).toBe(true);
});

test.each(['agent/openclaw-agent.sqlite', 'agent/openclaw-agent.sqlite-wal', 'sessions/a.jsonl.reset.2026-11-10'])(
  "a report is not written over OpenClaw's %s",
  async (file) => {
    const m = machine();
    const path = `agents/main/${file}`;
    m.write({ ...notes('notes'), 'agents/main/sessions/sessions.json': '{}', [path]: '' });
    const { code, stderr } = await m.run(
      '.',
      'report',
      'notes',
      '--transcripts',
      'agents/main/sessions',
      '--output',
      path,
    );
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('Give --output another path') });
  },
);

test.each([
  '{ reviewer: { memory: shop/.claude/agent-memory/reviewer }, Explore: { memory: shop/.claude/agent-memory/Explore } }',
  '{ "{id}": { memory: "shop/.claude/agent-memory/{id}" } }',
])('sibling subagents that are listed as %s each get their own logs', async (namespaces) => {
  const m = withSubagents();
  m.write({ ...notes('shop/.claude/agent-memory/Explore'), 'memdream.yaml': `namespaces: ${namespaces}\n` });
  expect(await m.heard('.', 'reviewer')).toEqual(['described', 'older']);
  expect(await m.heard('.', 'Explore')).toEqual(['other']);
});
