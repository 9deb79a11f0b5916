import { expect, test } from 'vitest';
import { unreachable } from '../../src/memory/link-graph.ts';
import { reportBudget } from '../../src/passes/index/budget.ts';
import { reportLinks } from '../../src/passes/links/findings.ts';
import { filesOf, folderOf, NOTHING_KNOWN, noteWith, tidy } from '../support/folder.ts';

const range = (length) => Array.from({ length }, (_, i) => i);
const lines = (length, line) =>
  range(length)
    .map((i) => `${line(i)}\n`)
    .join('');
const facts = (length) => lines(length, (i) => `- Fact ${i}`);
const notes = (length, text = (i) => `Note ${i}.`) =>
  Object.fromEntries(range(length).map((i) => [`n${i}.md`, text(i)]));
const RULE = { 'rule.md': noteWith({ type: 'feedback' }, 'Sign tags.') };

function fitted(files) {
  const folder = folderOf(files);
  tidy(folder);
  expect([reportBudget(folder), unreachable(folder), reportLinks(folder, NOTHING_KNOWN)]).toEqual([[], [], []]);
  const after = filesOf(folder);
  return { after, index: after['MEMORY.md'], more: after['MEMORY-more.md'], details: after['MEMORY-details.md'] };
}

test.each([
  [facts(200), []],
  [facts(201), [201]],
  [`${'é'.repeat(12_499)}.\n`, []],
  [`${'é'.repeat(12_499)}.\nx`, [2]],
])('the first line that does not load is reported (%#)', (text, over) => {
  expect(reportBudget(folderOf({ 'MEMORY.md': text })).map(({ line }) => line)).toEqual(over);
});

test('260 notes with Japanese and emoji descriptions are listed whole', () => {
  const description = (i) => `${'本番環境の設定🚀'.repeat(6)}${i}`;
  const { after } = fitted(notes(260, (i) => noteWith({ description: description(i) }, `Note ${i}.`)));
  const listed = Object.values(after).flatMap((text) => text.match(/^- \[.*\(n\d.*/gm) ?? []);
  expect(listed.sort()).toEqual(
    range(260)
      .map((i) => `- [${description(i)}](n${i}.md)`)
      .sort(),
  );
});

test('a feedback entry on line 203 stays, and a fact that stands only in the index moves under its heading', () => {
  const { index, more } = fitted({
    ...RULE,
    'MEMORY.md': `${facts(199)}## Network\nVPN needs port 4443\n## Rules\n- [Rule](rule.md) — sign\n`,
    'rule.md': `${RULE['rule.md']}See [[MEMORY#Network]].`,
  });
  expect(index).toMatch(/## Rules\n- \[Rule\]\(rule.md\) — sign\n- .*\(MEMORY-more.md\).*: Network\n$/);
  expect(more).toContain('## Network\nVPN needs port 4443\n');
});

test('long hooks go before any entry does, longest first', () => {
  const long = `- [A](n0.md) — the gist of it, in a few plain words; ${'then detail '.repeat(2200)}\n`;
  const middling = `- [B](n1.md) — ${'words '.repeat(40)}\n`;
  const { index, details, more } = fitted({ ...notes(2), 'MEMORY.md': `## Work\n${long}${middling}` });
  expect(index).toContain(`## Work\n- [A](n0.md) — the gist of it, in a few plain words …\n${middling}`);
  expect(details).toContain(`## Work\n${long}`);
  expect(more).toBeUndefined();
});

test('an entry whose lines below moved says that there is more', () => {
  const { index } = fitted({
    ...notes(1),
    'MEMORY.md': `- [A](n0.md) — gist\n${lines(4, () => `  ${'x '.repeat(150)}`)}${facts(196)}`,
  });
  expect(index).toMatch(/^- \[A\]\(n0.md\) — gist …\n- Fact 0\n/);
});

test.each([
  ['a long fence', `\`\`\`\n${lines(190, () => 'ls')}\`\`\`\n`],
  ['a line that could never fit', `Because of [[rule]]: ${'why '.repeat(7000)}\n`],
])('%s leaves without pushing out the rest', (_, block) => {
  const { index, more } = fitted({ ...RULE, 'MEMORY.md': `${block}\n- [[rule]]\n${facts(50)}` });
  expect(index).toContain(facts(50));
  expect(more).toContain(block);
});

test('table rows move under a copy of their head', () => {
  const head = '| Note | Why |\n|---|---|\n';
  const { index, more } = fitted({ ...notes(220), 'MEMORY.md': head + lines(220, (i) => `| [[n${i}]] | x |`) });
  expect(index).toContain(`${head}| [[n0]] | x |\n`);
  expect(more).toContain(`${head}| [[n155]] | x |\n| [[n156]] | x |\n`);
});

test('reference links stay or move with their definitions', () => {
  const entries = `${lines(120, (i) => `- [Note][r${i}]`)}- [Rule][rule]\n`;
  const definitions = `${lines(120, (i) => `[r${i}]: n${i}.md`)}[rule]: rule.md\n`;
  const { index, more } = fitted({ ...notes(120), ...RULE, 'MEMORY.md': `${entries}\n${definitions}` });
  for (const text of [index, more]) expect(text.match(/(?<=^\[)\w+(?=\]:)/gm)).toEqual(text.match(/(?<=\]\[)\w+/g));
  expect(index).toContain('- [Rule][rule]');
});

test('pages stay small enough to read, and take no name that a note has', () => {
  const { after } = fitted({
    ...notes(1500),
    'memory-more.md': 'Mine.',
    'MEMORY.md': lines(1500, (i) => `- [[n${i}]] ${'x'.repeat(60)}`),
  });
  const pages = Object.keys(after).filter((path) => path.startsWith('MEMORY-'));
  expect(pages).toEqual(['MEMORY-more-2.md', 'MEMORY-more-3.md', 'MEMORY-more-4.md']);
  for (const path of pages) expect(Buffer.byteLength(after[path])).toBeLessThan(41_000);
});
