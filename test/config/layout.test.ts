import { expect, test } from 'vitest';
import { namespaceNamed } from '../../src/config/namespaces.ts';
import { isAppendOnly, PRESETS } from '../../src/memory/layout.ts';
import { configured, memories } from './configured.ts';

const layoutOf = (top, own = '') =>
  namespaceNamed(
    configured(`${top}\nnamespaces:\n  shop: { memory: ./shop, ${own} }\n`, memories('shop')).load(),
    'shop',
  ).layout;

test("a namespace's keys go over the top level's, and its preset starts afresh", () => {
  expect(layoutOf('layout: OpenClaw')).toEqual(PRESETS.openclaw);
  expect(layoutOf('layout: openclaw', 'layout: memory-tool')).toEqual(PRESETS['memory-tool']);
  expect(layoutOf('layout: openclaw', 'layout: { budget: { bytes: "12,000" }, appendOnly: audit.md }')).toEqual({
    ...PRESETS.openclaw,
    budget: { bytes: 12_000 },
    appendOnly: [...PRESETS.openclaw.appendOnly, 'audit.md'],
  });
});

test.each([
  ['obsidian', 'one of claude-code, memory-tool, openclaw'],
  ['{ budget: { lines: 3 } }', 'from 20 to 10,000'],
  ['{ budget: { characters: 99999999 } }', 'from 2,000 to 500,000'],
  ['{ index: ../MEMORY.md }', 'a plain file name'],
  ['{ index: AGENTS.md }', 'rule file'],
  ['{ appendOnly: "logs/[0-9]*.md" }', 'no wildcard but'],
  ['{ appendOnly: "*.md" }', 'makes MEMORY.md append-only'],
])('the layout %s is refused', (layout, why) => {
  expect(() => layoutOf(`layout: ${layout}`)).toThrow(why);
});

test.each([
  ['logs/', 'logs/2026/a.md', true],
  ['./Logs/*.md', 'logs/a.md', true],
  ['logs/*.md', 'logs/old/a.md', false],
  ['logs/**/*.md', 'logs/a.md', true],
  ['*.log.md', 'deep/a.log.md', true],
  ['log', 'catalog.md', false],
])('the glob %s against %s', (glob, path, matches) => {
  expect(isAppendOnly(path, layoutOf(`layout: { appendOnly: "${glob}" }`))).toBe(matches);
});
