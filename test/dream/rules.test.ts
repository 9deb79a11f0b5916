import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/actions/check.ts';
import { givenRules } from '../../src/namespace/rule-sources.ts';
import { readFiles, writeFiles } from '../support/files.ts';
import { stopsWith } from '../support/model-server.ts';
import { indexed, opened, tempNamespace } from '../support/namespace.ts';
import { except, expectAtRest, HUMAN_SAYS, SHOP, UPGRADE } from './shop.ts';

const RULES = { 'CLAUDE.md': '# Shop\n\nInstall with pnpm.\nNever push to main.\n' };
const NOTES = indexed({ 'push.md': 'Small fixes go straight to main.\n', 'pnpm.md': 'We use pnpm here.\n' });
const FOUND = {
  overlaps: [
    { note: 'push.md', noteQuote: 'go straight to main', ruleQuote: 'Never push to main' },
    { note: 'pnpm.md', noteQuote: 'We use pnpm', ruleQuote: 'Install with pnpm', kind: 'repeats' },
  ],
};

function ruled(notes, rules, sessions = {}) {
  const shop = tempNamespace(notes, sessions);
  const project = join(dirname(shop.memory), 'project');
  writeFiles(project, rules);
  shop.namespace.rules = [givenRules(project)];
  const findings = async () => (await check(opened(shop))).findings;
  return { ...shop, project, findings, found: async () => (await findings()).map(({ rule }) => rule) };
}

test('a conflict and a repeat are reported once, never fixed, and stay in check until a line changes', async () => {
  const shop = ruled(NOTES, RULES);
  const run = await shop.dream(FOUND);
  expect(run).toMatchObject({ prompts: ['nominate', 'rules'], complete: true, changes: [] });
  expect(run.problems).toMatchObject([
    { rule: 'rule-conflict', file: 'push.md', message: expect.stringContaining('CLAUDE.md:4, "Never push to main"') },
    { rule: 'rule-repeat', file: 'pnpm.md' },
  ]);
  expect([shop.notes(), readFiles(shop.project)]).toEqual([NOTES, RULES]);
  await expectAtRest(shop, FOUND);
  expect(await shop.dream(FOUND)).toMatchObject({ problems: [], after: { findings: { 'rule-conflict': 1 } } });

  expect(await shop.found()).toEqual(['rule-repeat', 'rule-conflict']);
  shop.write({ 'push.md': 'Small fixes need a pull request too.\n' });
  expect(await shop.found()).toEqual(['rule-repeat']);
  writeFiles(shop.project, { 'CLAUDE.md': 'Install with bun.\n' });
  expect(await shop.found()).toEqual([]);
});

test('a changed note is read alone, and a changed rule has all read again', async () => {
  const shop = ruled(NOTES, RULES);
  const read = async () => (await shop.dream(FOUND)).requests.at(-1).text.match(/(?<=<note id=").*?(?=")/g);
  await read();
  shop.append('pnpm.md', 'Version 9.\n');
  expect(await read()).toEqual(['pnpm.md']);
  expect(await shop.found()).toEqual(['rule-repeat', 'rule-conflict']);
  writeFiles(shop.project, { 'AGENTS.md': 'Write tests.\n' });
  expect(await read()).toEqual(['pnpm.md', 'push.md']);
});

test('a note is read as the dream corrected it', async () => {
  const shop = ruled(SHOP, RULES, HUMAN_SAYS);
  expect((await shop.dream(UPGRADE)).requests.at(-1).text).toContain('Postgres 17');
  await expectAtRest(shop, UPGRADE);
});

test('with no rule file, nothing is asked', async () => {
  expect((await tempNamespace(NOTES).dream(FOUND)).prompts).toEqual(['nominate']);
});

test.each(['noteQuote', 'ruleQuote'])('an invented %s is rejected', async (field) => {
  const shop = ruled(NOTES, RULES);
  const run = await shop.dream({ overlaps: [{ ...FOUND.overlaps[0], rule: 1, [field]: 'force-push daily' }] });
  expect(run).toMatchObject({ problems: [], rejected: [{ note: 'push.md' }] });
  expect(await shop.found()).toEqual([]);
});

test('a failed request is reported, and made again by the next dream', async () => {
  const shop = ruled(NOTES, RULES);
  const run = await shop.dream(except('rules', () => stopsWith('refusal'), {}));
  expect(run).toMatchObject({ complete: false, problems: [{ rule: 'rules-failed' }] });
  expect((await shop.dream(FOUND)).problems).toHaveLength(2);
});

test('a secret in a quoted rule is neither sent nor stored, and no path is sent', async () => {
  const secret = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  const shop = ruled(NOTES, { 'CLAUDE.md': `Never push to main with ${secret}\n` });
  const { requests } = await shop.dream({ overlaps: FOUND.overlaps.slice(0, 1) });
  expect(JSON.stringify([requests, shop.stateFiles()])).not.toContain(secret);
  expect(requests.at(-1).text).not.toContain('project');
  expect(await shop.found()).toEqual(['rule-conflict']);
});

const long = `${'word '.repeat(23_990)}\n`;
test.each([
  ['200 lines', { 'CLAUDE.md': 'Rule.\n'.repeat(200) }, []],
  ['201 lines', { 'CLAUDE.md': 'Rule.\r\n'.repeat(201) }, ['rule-length']],
  [
    'rules that the index takes past 15%',
    { 'CLAUDE.md': long, 'AGENTS.md': 'Be brief and kind to all.' },
    ['injected-text'],
  ],
  ['rules just under 15%', { 'CLAUDE.md': long }, []],
  ['a long comment', { 'CLAUDE.md': long, 'AGENTS.md': `<!-- ${'word '.repeat(500)}-->\n` }, []],
  [
    'rules for some paths',
    { 'CLAUDE.md': long, '.claude/rules/a.md': `---\npaths: [src]\n---\n${'word '.repeat(500)}` },
    [],
  ],
  ['more than a request holds', { 'CLAUDE.md': long.repeat(2) }, ['injected-text', 'rule-unread']],
])('code finds what is wrong with %s', async (_, rules, expected) => {
  expect(await ruled(NOTES, rules).found()).toEqual(expected);
});
