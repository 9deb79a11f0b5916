import { expect, test } from 'vitest';
import { inboundLinks, unreachable } from '../../src/memory/link-graph.ts';
import { repairLinks, reportLinks } from '../../src/passes/links/findings.ts';
import { textOf } from '../../src/text/spans.ts';
import { applyFixes, folderOf, NOTHING_KNOWN } from '../support/folder.ts';

const faults = (folder) => [...reportLinks(folder, NOTHING_KNOWN), ...repairLinks(folder, NOTHING_KNOWN, false)];
const lost = (folder) => unreachable(folder).map(({ path }) => path);

test.each([
  ['[[work/billing]]', 'pages/work___billing.md'],
  ['[[Work/Billing]]', 'work%2Fbilling.md'],
  ['[the bills]([[billing]])', 'billing.md'],
  ['[[Invoices]]', 'billing.md', 'alias:: invoices, [[bills]]\n'],
  ['[[Mar 2nd, 2026]]', 'journals/2026_03_02.md'],
  ['[[the bills|work.billing]]', 'work.billing.md'],
  ['[[Bills|work.billing#rates]]', 'work.billing.md', '# Rates\n'],
  ['[[dendron://vault/work.billing]]', 'work.billing.md'],
  ['![[work.billing#rates:#*]]', 'work.billing.md'],
  ['[[how we bill|Billing Rules]]', 'Billing-Rules.md'],
  ['[[billing#^a1b2]]', 'billing.md', 'Net 30. ^a1b2\n'],
  ['[[billing^a1b2]]', 'billing.md'],
  ['[[file:billing.md::*Rates][the bills]]', 'billing.md'],
  ['[[./billing.md][the bills]]', 'billing.md'],
  ['[[id:7f3a-11]]', 'billing.md', '---\nid: 7f3a-11\n---\n'],
  ['[[id:7f3a-11][bills]]', 'billing.md', ':PROPERTIES:\n:ID: 7f3a-11\n:END:\n'],
  ['[[202603021530]]', '202603021530 Billing.md'],
  ['[[202603021530 Old title]]', '202603021530-billing.md'],
  ['[[21a3]]', '21a3 Billing.md'],
  ['[[work:billing]]', 'work/billing.md'],
  ['[[billing]]', 'billing/index.md'],
  ['[[bills]]\n\n[bills]: work/billing.md "Billing"', 'work/billing.md'],
  ['`billing.md`', 'billing.md'],
  ['See summaries/ship.md.', 'summaries/ship.md'],
  ['`ship.md`', 'summaries/ship.md'],
  ['rollout_path=~/.codex/memories/summaries/ship.md, later', 'summaries/ship.md'],
  ['**my plan.md**', 'my plan.md'],
  ['summaries\\ship.md', 'summaries/ship.md'],
  ['详见billing.md。', 'billing.md'],
])('%j leads to %s', (link, path, text = 'Net 30.\n') => {
  const folder = folderOf({ 'MEMORY.md': `- ${link}\n`, [path]: text });
  expect(faults(folder)).toEqual([]);
  expect(lost(folder)).toEqual([]);
});

test.each([
  '[[plan.xlsx]]',
  '![[Tasks.base#Open]]',
  '[[sketch.excalidraw|the sketch]]',
  '[[backup.7z]]',
  '[[Makefile]]',
  '[[plan]]',
  '[[absent.xlsx]]',
  '[[the bills|work.absent]]',
  '[bills]([[absent]])',
  '[[absent][bills]]',
  '[[id:absent]]',
  '[[202603021530]]',
  '#[[some tag]]',
  '[[work/plans]]',
  '`absent.md` and notes/absent.md',
])('%j is left alone', (link) => {
  const attachments = ['plan.xlsx', 'Tasks.base', 'sketch.excalidraw', 'backup.7z', 'Makefile'];
  const files = { 'MEMORY.md': `- ${link} — a fact\n`, 'plans.md': 'A.', 'work___billing.md': 'B.' };
  expect(
    faults(
      folderOf(
        files,
        attachments.map((name) => `files/${name}`),
      ),
    ),
  ).toEqual([]);
});

test.each([
  'docs/billing.md',
  'old-billing.md',
  'billing.md.bak',
  'https://example.com/memory/billing.md',
  '<!-- billing.md -->',
  '`[x](billing.md)`',
])('%j does not lead to billing.md', (text) => {
  expect(lost(folderOf({ 'MEMORY.md': text, 'billing.md': 'Net 30.' }))).toEqual(['billing.md']);
});

test('the part of a link that names its note is the one to rewrite', () => {
  const folder = folderOf({ 'MEMORY.md': '[[the bills|billing]] [[billing|the bills]]', 'billing.md': 'Net 30.' });
  const links = inboundLinks(folder, ['billing.md']).get('billing.md');
  expect(links.map(({ from, link }) => textOf(from.text, link.address))).toEqual(['billing', 'billing']);
});

test('a known move, and a typo under a label, are still repaired', () => {
  const folder = folderOf({
    'MEMORY.md': '[[work.bills]] [[biling-rules|Billing rules]]',
    'billing-rules.md': 'Net 30.',
  });
  const moves = [{ from: 'work.bills.md', to: 'billing-rules.md' }];
  applyFixes(folder, repairLinks(folder, { moves, linkVerdicts: [] }, false));
  expect(folder.index.text).toBe('[[billing-rules]] [[billing-rules|Billing rules]]');
});
