import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { namespaceNamed } from '../../src/config/namespaces.ts';
import { findNamespace } from '../../src/namespace/find.ts';
import { readRules } from '../../src/namespace/read-rules.ts';
import { claudeCodeRules, givenRules } from '../../src/namespace/rule-sources.ts';
import { readFolder } from '../../src/store/read-folder.ts';
import { tempDir, writeFiles } from '../support/files.ts';

function machine(files) {
  const home = tempDir();
  const at = (path) => join(home, path);
  mkdirSync(at('memory'));
  writeFiles(home, files);
  const of = (namespace) => {
    const rules = readRules(namespace, readFolder(namespace.memory).folder);
    return { ...rules, read: rules.files.map(({ path }) => join(namespace.memory, path).slice(home.length + 1)) };
  };
  const given = (path) => of({ memory: at('memory'), rules: [givenRules(at(path))] });
  const configured = (name) => of(namespaceNamed(loadConfig(undefined, home, { HOME: home }), name));
  return { home, at, of, given, configured };
}
const blank = (paths) => Object.fromEntries(paths.map((path) => [path, 'Be brief.\n']));

test('the hierarchy is read from the broadest file to the narrowest', () => {
  const loaded = [
    'managed/CLAUDE.md',
    '.claude/CLAUDE.md',
    '.claude/rules/tone.md',
    'work/CLAUDE.md',
    'work/shop/AGENTS.md',
    'work/shop/CLAUDE.local.md',
    'work/shop/CLAUDE.md',
    'work/shop/.claude/CLAUDE.md',
    'work/shop/.claude/rules/api/agents.md',
    'memory/AGENTS.md',
  ];
  const { at, of } = machine(blank([...loaded, 'work/shop/README.md', 'work/blog/CLAUDE.md', 'memory/note.md']));
  const rules = claudeCodeRules(at('.claude'), { root: at('work/shop'), cwds: [] }, at('managed'));
  expect(of({ memory: at('memory'), rules })).toMatchObject({ read: loaded, faults: [], warnings: [] });
});

test('a project has the same rules from inside it, by its folder and by its name', () => {
  const m = machine({ ...blank(['.claude/CLAUDE.md', 'shop/CLAUDE.md']), 'memdream.yaml': 'claudeCode: true' });
  const own = `.claude/projects/${m.at('shop').replace(/[^a-zA-Z0-9]/g, '-')}`;
  writeFiles(m.home, {
    [`${own}/memory/a.md`]: 'A.',
    [`${own}/s.jsonl`]: `${JSON.stringify({ cwd: m.at('shop') })}\n`,
  });
  const found = (target) => m.of(findNamespace(target, { cwd: m.at('shop'), env: { HOME: m.home } }));
  for (const { read } of [found(undefined), found(m.at(`${own}/memory`)), m.configured('shop')])
    expect(read).toEqual(['.claude/CLAUDE.md', 'shop/CLAUDE.md']);
});

test.each([
  ['LF', (text) => text],
  ['CRLF and a BOM', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
])('imports are followed outside code, once each (%s)', (_, saved) => {
  const { given } = machine({
    'p/CLAUDE.md': saved(
      '@docs/a.md\nSee @my\\ b.md#top, `@no.md` and me@no.md, ask @dana.\n\n```\n@no.md\n```\n<!-- @no.md -->\n',
    ),
    'p/docs/a.md': 'Back to @../CLAUDE.md and on to @c.md.\n',
    ...blank(['p/my b.md', 'p/docs/c.md', 'p/no.md']),
  });
  expect(given('p')).toMatchObject({ read: ['p/CLAUDE.md', 'p/docs/a.md', 'p/my b.md', 'p/docs/c.md'], warnings: [] });
});

test('imports end after five hops', () => {
  const chain = Object.fromEntries(Array.from({ length: 8 }, (_, i) => [`p/${i}.md`, `@${i + 1}.md\n`]));
  expect(machine(chain).given('p/0.md').read.at(-1)).toBe('p/5.md');
});

test("a clone's imports and symlinks stay in its folder; the user's own go anywhere", () => {
  const m = machine({
    ...blank(['private.md', 'mine.md']),
    '.claude/CLAUDE.md': '@../mine.md',
    'p/CLAUDE.md': '@../private.md @link.md',
  });
  for (const link of ['p/link.md', 'p/AGENTS.md']) symlinkSync(m.at('private.md'), m.at(link));
  expect(
    m.of({
      memory: m.at('memory'),
      rules: claudeCodeRules(m.at('.claude'), { root: m.at('p'), cwds: [] }, m.at('none')),
    }),
  ).toMatchObject({
    read: ['.claude/CLAUDE.md', 'p/CLAUDE.md', 'mine.md'],
    warnings: [{ file: '../p/AGENTS.md' }, { file: '../p/CLAUDE.md' }],
  });
});

test("a tenant gets its own rules and the shared ones, never the operator's or a neighbour's", () => {
  const m = machine({
    'memdream.yaml': 'namespaces:\n  "{id}": { memory: "t/{id}/memory", rules: ["rules/{id}.md", all/AGENTS.md] }',
    'rules/a.md': '@b.md',
    't/a/memory/CLAUDE.md': '@../../b/memory/note.md',
    ...blank(['.claude/CLAUDE.md', 'CLAUDE.md', 'all/AGENTS.md', 'rules/b.md', 't/b/memory/note.md']),
  });
  expect(m.configured('a').read).toEqual(['rules/a.md', 'all/AGENTS.md', 't/a/memory/CLAUDE.md']);
});

test("a copy of someone's .claude gets none of this machine's rules", () => {
  const m = machine(blank(['.claude/CLAUDE.md', 'copy/.claude/projects/x/memory/a.md']));
  expect(findNamespace('copy/.claude/projects/x/memory', { cwd: m.home, env: { HOME: m.home } }).rules).toBeUndefined();
});

test.each(
  [
    ['p/claude.md', 'Be brief.', 'rule-name', 'only CLAUDE.md'],
    ['p/Agents.MD', 'Be brief.', 'rule-name', 'only AGENTS.md'],
    ['p/CLAUDE.md', Buffer.from('Be brief.', 'utf16le'), 'rule-unread', 'UTF-8'],
    ['p/AGENTS.md', 'x'.repeat(2_000_001), 'rule-unread', '2 MB'],
    ['memory/policy.md', 'Be brief.', 'rule-unread', 'as a note'],
  ].map(([path, text, rule, words]) => ({ path, text, rule, words })),
)('$path is a $rule fault', ({ path, text, rule, words }) => {
  expect(machine({ [path]: text }).given(path).faults).toMatchObject([
    { rule, message: expect.stringContaining(words) },
  ]);
});

test('a path with no rules is refused', () => {
  expect(() => machine(blank(['p/README.md'])).given('p')).toThrow('There are no rules at');
});
