import { describe, expect, test } from 'vitest';
import { repairLinks, reportLinks } from '../../src/passes/links/findings.ts';
import { applyFixes, filesOf, folderOf, NOTHING_KNOWN } from '../support/folder.ts';

const notes = (...paths) => Object.fromEntries(paths.map((path) => [path, `# Rollback\n## Key items!\n${path} ^b1\n`]));
const messages = (files) => reportLinks(folderOf(files), NOTHING_KNOWN).map(({ message }) => message);

function repaired(files, { unread = [], awaitingModel = false, ...knowledge } = {}) {
  const folder = folderOf(files, unread);
  applyFixes(folder, repairLinks(folder, { ...NOTHING_KNOWN, ...knowledge }, awaitingModel));
  return filesOf(folder);
}

describe('certain repairs', () => {
  test.each([
    ['| [[deploy-note#Rollback\\|how]] |', '| [[deploy_notes#Rollback\\|how]] |'],
    ['![[depoly_notes]]', '![[deploy_notes]]'],
    ['[x](Deploy-Notes.md#rollback "t")', '[x](deploy_notes.md#rollback "t")'],
    ['[x][r]\n\n[r]: deploy_note.md', '[x][r]\n\n[r]: deploy_notes.md'],
    ['[x](my%20plan.md)', '[x](archive/my%20plan.md)'],
    ['[[old/my plan]]', '[[archive/my plan]]'],
    ['[[deploy_notes#Rolback]]', '[[deploy_notes#Rollback]]'],
    ['[x](deploy_notes.md#key-itmes)', '[x](deploy_notes.md#key-items)'],
    ['`[[deploy-note]]` [[deploy-note]]', '`[[deploy-note]]` [[deploy_notes]]'],
  ])('%j', (before, after) => {
    expect(repaired({ ...notes('deploy_notes.md', 'archive/my plan.md'), 'a.md': before })['a.md']).toBe(after);
  });

  test('all other bytes stay', () => {
    const text = '\ufeff---\r\ndescription: see ticket #88\r\n---\r\n*  See [[deploy-note]]  \r\n';
    expect(repaired({ ...notes('deploy_notes.md'), 'a.md': text })['a.md']).toBe(text.replace('-note', '_notes'));
  });

  test('recorded moves are followed to their end, before any near name', () => {
    const moves = [
      { from: 'pack.md', to: 'bag.md' },
      { from: 'bag.md', to: 'inventory.md' },
    ];
    const files = { ...notes('inventory.md', 'packs.md'), 'a.md': '[[pack]] [x](pack.md)' };
    expect(repaired(files, { moves })['a.md']).toBe('[[inventory]] [x](inventory.md)');
  });

  test("the model's verdict is one fix for all the links, above the structure level", () => {
    const folder = folderOf({ ...notes('inventory.md'), 'a.md': '[[bag]]', 'b.md': '[x](bag.md)' });
    const linkVerdicts = [{ key: 'bag', to: 'inventory.md', options: [] }];
    expect(repairLinks(folder, { moves: [], linkVerdicts }, false)).toMatchObject([
      { message: '2 links to bag now lead to inventory.md: Claude read the context.', fix: { level: 'stated' } },
    ]);
  });
});

test('a great many repairs in one file are one change of a few edits', () => {
  const numbers = Array.from({ length: 300 }, (_, i) => i);
  const list = (word) => numbers.map((i) => `- [[${word}-${i}]] line ${i}\n`).join('');
  const files = { ...notes(...numbers.map((i) => `deploys-${i}.md`)), 'a.md': list('depolys') };
  const fixes = repairLinks(folderOf(files), NOTHING_KNOWN, false);
  expect(fixes.map(({ fix }) => fix.edits.length)).toEqual([20]);
  expect(repaired(files)['a.md']).toBe(list('deploys'));
});

describe('links that stay', () => {
  test.each([
    ['a placeholder', '[[sunken-observatory]]', ['mill.md']],
    ['other digits', '[[pdf-seam-4587]]', ['pdf-seam-4857.md']],
    ['another short word', '[[servers-eu]]', ['servers-us.md']],
    ['the opposite', '[[async-jobs]] [[unlock-steps]]', ['sync-jobs.md', 'lock-steps.md']],
    ['another ideogram', '[[東京支社]]', ['東北支社.md']],
    ['its own note', '[[release-plans]]', []],
    ['a parallel directory', '[[prod/db]] [[prod/dbs]]', ['staging/db.md', 'staging/web.md', 'prod/web.md']],
    ['a heading that is gone', '[[mill#Prices]]', ['mill.md']],
  ])('%s', (_, text, paths) => {
    const files = { ...notes(...paths), 'release-plan.md': text };
    expect(repaired(files)).toEqual(files);
    expect(messages(files)).toHaveLength(text.match(/\[\[/g).length);
  });

  test('an ambiguous link is reported with its options', () => {
    const files = { ...notes('auth-v1.md', 'auth-v2.md'), 'MEMORY.md': '# M\n- [[auth]]\n' };
    expect(repaired(files)).toEqual(files);
    expect(reportLinks(folderOf(files), NOTHING_KNOWN)).toMatchObject([
      {
        rule: 'broken-link',
        note: 'MEMORY.md',
        line: 2,
        message: '[[auth]] is ambiguous: it could mean auth-v1.md or auth-v2.md. Name one of them.',
      },
    ]);
  });

  test('pinned notes and rule files keep their text', () => {
    const files = { ...notes('deploys.md'), 'a.md': '---\npinned: true\n---\n[[deploy]]', 'CLAUDE.md': '[[deploy]]' };
    expect(repaired(files)).toEqual(files);
  });

  test.each([
    '[[Old_Mill]]',
    '[[old-mill#key items]]',
    '[x](old-mill.md#key-items)',
    '[[old-mill#^b1]]',
    '[x](../a.md)',
  ])('%s is not broken', (text) => {
    expect(messages({ ...notes('old-mill.md'), 'a.md': text })).toEqual([]);
  });
});

describe('index entries whose note is gone', () => {
  test.each([
    ['- [Gone](gone.md)\r\n- [A](a.md)\r\n', '- [A](a.md)\r\n'],
    ['\ufeff- [[gone]]\n- [A](a.md)\n', '\ufeff- [A](a.md)\n'],
    ['- [Gone](gone.md), [A](a.md) — both\n', '- Gone, [A](a.md) — both\n'],
    ['VPN needs 4443, says [Gone](gone.md).\n', 'VPN needs 4443, says Gone.\n'],
    ['- [Gone](gone.md) — VPN\n  - [A](a.md)\n', '- Gone — VPN\n  - [A](a.md)\n'],
  ])('%j', (before, after) => {
    expect(repaired({ ...notes('a.md'), 'MEMORY.md': before })['MEMORY.md']).toBe(after);
  });

  test.each([
    '- [Gone](gone.md) — the VPN needs port 4443\n',
    '- [Gone](gone.md) — CRLF\r\n',
    '- [Never deploy on Fridays](gone.md)\n',
    '- [[gone|VPN]]: see https://example.com and [[lost]]\n',
    '- [Gone](gone.md)\n  - port 4443\n  - [[lost]]\n',
    '- [Gone](gone.md) — a hook\n  on two lines\n',
  ])('%j moves word for word, once', (entry) => {
    const eol = entry.endsWith('\r\n') ? '\r\n' : '\n';
    const files = repaired({ ...notes('a.md'), 'MEMORY.md': `- [[bare]]${eol}${entry}- [A](a.md)${eol}` });
    expect(files['MEMORY.md']).toMatch(/^- \[A\]\(a\.md\)\r?\n- \[[^\]]+\]\(MEMORY-gone\.md\).*\r?\n$/);
    expect(files['MEMORY-gone.md']).toContain(entry);
    expect(messages(files)).toEqual([]);
    expect(repaired(files)).toEqual(files);
  });

  test('an entry on another page moves too', () => {
    const page = '---\nmemdream: index-page\n---\n- [A](a.md)\n';
    const entry = '- [Gone](gone.md) — port 4443\n';
    const files = repaired({
      ...notes('a.md'),
      'MEMORY.md': '- [More](MEMORY-more.md)\n',
      'MEMORY-more.md': page + entry,
    });
    expect(files['MEMORY-more.md']).toBe(page);
    expect(files['MEMORY-gone.md']).toContain(entry);
    expect(files['MEMORY.md']).toContain('(MEMORY-gone.md)');
  });

  test('an entry that a person put back stays, and the others move', () => {
    const folder = folderOf({ 'MEMORY.md': '- [[one]] — first\n- [[two]] — second\n' });
    applyFixes(
      folder,
      repairLinks(folder, NOTHING_KNOWN, false, (key) => key === 'dead-entry:one'),
    );
    expect(folder.index.text).toMatch(/^- \[\[one\]\] — first\n- \[Entries/);
  });

  test.each([
    ['the model is still to be asked', '- [Gone](gone.md)\n', { awaitingModel: true }],
    ['the note cannot be read', '- [Locked](locked.md)\n', { unread: ['locked.md'] }],
    ['an unread note may have that name', '- [[its-name]]\n', { unread: ['locked.md'] }],
    ['it means a file of the project', '- [Plan](docs/plan.md)\n- [Rules](CLAUDE.md)\n', {}],
    ['it is in a sentence, and notes wait for that name too', 'Never sell [[bag#Key items]].\n', {}],
  ])('stay when %s', (_, index, options) => {
    const files = { 'a.md': 'See [[bag]].', 'MEMORY.md': index };
    expect(repaired(files, options)).toEqual(files);
  });
});
