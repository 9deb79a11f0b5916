import { expect, test } from 'vitest';
import { readFolder } from '../../src/store/read-folder.ts';
import { HUMAN_SAYS, SHOP, UPGRADE, UPGRADED } from '../dream/shop.ts';
import { writeFiles } from '../support/files.ts';
import { human, session } from '../support/logs.ts';
import { tempNamespace } from '../support/namespace.ts';

const header = (length) => `---\ndescription: ${'a'.repeat(length - 22)}\n---\n`;

/** The most that is allowed, a function that makes a note of a given measure, and what one more is told. */
const LIMITS = {
  bytes: [1_000_000, (n) => `${'word '.repeat(19)}word\n`.repeat(10_001).slice(0, n), /1 MB limit/],
  lines: [20_000, (n) => '- item\n'.repeat(n), /20,000 lines/],
  'characters a line': [50_000, (n) => `# Log\r\n${'a'.repeat(n)}\r\n`, /50,000 characters/],
  'characters of frontmatter': [20_000, (n) => `${header(n)}Body.\n`, /frontmatter .* 20,000 characters/],
  'list markers a line': [32, (n) => `${'- '.repeat(n)}a\n`, /nested too deep/],
  'quote markers a line': [32, (n) => `${'>'.repeat(n)}a\n`, /nested too deep/],
  'spaces before a list item': [127, (n) => `${' '.repeat(n)}- a\n`, /nested too deep/],
  'pairs of brackets': [200, (n) => `${'['.repeat(n)}a${']'.repeat(n)}\n`, /nested too deep/],
};

test.each(Object.entries(LIMITS))('past the limit on %s, a note is named and the rest goes on', async (_, limit) => {
  const [most, noteOf, message] = limit;
  expect(readFolder(tempNamespace({ 'big.md': noteOf(most) }).memory).problems).toEqual([]);

  const big = { 'big.md': noteOf(most + 1), 'MEMORY.md': `${SHOP['MEMORY.md']}- [Big](big.md)\n` };
  const shop = tempNamespace({ ...SHOP, ...big }, HUMAN_SAYS);
  const run = await shop.dream(UPGRADE);
  expect(run).toMatchObject({
    complete: false,
    problems: [{ file: 'big.md', message: expect.stringMatching(message) }],
  });
  expect(shop.notes()).toEqual({ ...UPGRADED, ...big });
});

test.each([
  ['past a limit', '- item\n'.repeat(20_001), /20,000 lines/],
  ['with CR line ends', '- [Staging](staging.md)\r- [Tags](tags.md)\r', /CR alone/],
])('an index %s is named, and not replaced', async (_, index, message) => {
  const shop = tempNamespace({ ...SHOP, 'MEMORY.md': index }, HUMAN_SAYS);
  const { problems } = await shop.dream(UPGRADE);
  expect(problems).toMatchObject([{ file: 'MEMORY.md', message: expect.stringMatching(message) }]);
  expect(shop.notes()).toEqual({ ...UPGRADED, 'MEMORY.md': index });
});

test('a note with CR line ends is named, but not one that only holds a CR', () => {
  const { memory } = tempNamespace({
    'mac.md': '---\rpinned: true\r---\rSign every tag.\r',
    'progress.md': '# Log\n10%\r50%\r100%\n',
    'twice.md': '# Converted twice\r\r\nText.\r\r\n',
  });
  expect(readFolder(memory).problems).toMatchObject([{ file: 'mac.md', message: expect.stringMatching(/CR alone/) }]);
});

test('a log line over 64 MB is counted as skipped, and the next line is read', async () => {
  const shop = tempNamespace(SHOP);
  writeFiles(shop.logs, { 'one.jsonl': session('one', human('Hi.'), human('a'.repeat(2 ** 26)), HUMAN_SAYS.upgrade) });
  expect(JSON.stringify(await shop.dream(UPGRADE))).toContain('over 64 MB');
  expect(shop.notes()).toEqual(UPGRADED);
});
