import { expect, test } from 'vitest';
import { review } from '../../src/actions/review.ts';
import { OFFLINE, opened, tempNamespace } from '../support/namespace.ts';

const note = (title, description, more = '') =>
  `---\ndescription: ${description}\n${more}---\n# ${title}\n\nMore on ${title}.\n`;
const LIST = '- [[mail]] — sends the receipts\n- [[export]] — writes the ledger\n- [[thumbs]] — resizes the photos\n';
const HUB = `# Services\n\n## Queues\n\n${LIST}\n## Owners\n\nAsk the platform team.\n`;
const INDEX =
  '- [Services](services.md) — what runs where\n- [Mail](mail.md)\n- [Export](export.md)\n- [Thumbs](thumbs.md)\n';

const memory = (hub = HUB, others = {}) =>
  tempNamespace({
    'MEMORY.md': INDEX,
    'services.md': hub,
    'mail.md': 'Receipts go out by mail.\n',
    'export.md': 'The ledger is exported nightly.\n',
    'thumbs.md': 'Photos are resized on upload.\n',
    'refunds.md': note('Refund queue', 'pays money back'),
    ...others,
  });
const choosing = (...placements) => ({ also: { placement: () => ({ placements }) } });
const FIRST = choosing({ note: 1, section: 1 });
const lines = (format, eol = '\n') => ['mail', 'export', 'thumbs'].map(format).join(eol);

test('a note is listed in the chosen section, in place of an index entry, and a second dream asks nothing', async () => {
  const shop = memory();
  const run = await shop.dream(FIRST);
  expect(run.changes).toMatchObject([{ rule: 'placement', note: 'refunds.md' }]);
  expect(shop.notes()['services.md']).toBe(HUB.replace(LIST, `${LIST}- [[refunds]] — pays money back\n`));
  expect(shop.notes()['MEMORY.md']).toBe(INDEX);
  expect(await shop.dream(FIRST)).toMatchObject({ prompts: [], changes: [] });
});

test.each([
  [
    'titles',
    `${lines((name) => `* [The ${name}](${name}.md): a queue of ours`)}\n`,
    '* [Refund queue](refunds.md): pays money back\n',
  ],
  ['file names', `${lines((name) => `- [${name}.md](${name}.md)`)}\n`, '- [refunds.md](refunds.md)\n'],
  ['bold labels', `${lines((name) => `- **[[${name}|The ${name}]]**`)}\n`, '- **[[refunds|Refund queue]]**\n'],
  ['numbers', `${lines((name, i) => `${i + 1}. [[${name}]]`)}\n`, '4. [[refunds]]\n'],
  ['CRLF, with no last line end', `\ufeff${lines((name) => `- [[${name}]]`, '\r\n')}`, '\r\n- [[refunds]]'],
  ['blank lines', `${lines((name) => `- [[${name}]]`, '\n\n')}\n`, '\n- [[refunds]]\n'],
  ['nested items', `${lines((name) => `- [[${name}]]\n  - has one worker`)}\n`, '- [[refunds]]\n'],
])('the line follows a list with %s', async (_, hub, added) => {
  const shop = memory(hub);
  await shop.dream(FIRST);
  expect(shop.notes()['services.md']).toBe(hub + added);
});

test.each([
  ['a table', `| Queue | Job |\n|---|---|\n${lines((name) => `| [[${name}]] | work |`)}\n`],
  ['sentences', `${lines((name) => `- [[${name}]] is a queue.`)}\n`],
  ['mostly prose', `${'A paragraph about the queues.\n\n'.repeat(4)}${LIST}`],
  ['pinned', `---\npinned: true\n---\n${HUB}`],
])('a page that is %s is not offered', async (_, hub) => {
  const shop = memory(hub);
  expect((await shop.dream(FIRST)).prompts).not.toContain('placement');
  expect(shop.notes()['services.md']).toBe(hub);
  expect(shop.notes()['MEMORY.md']).toContain('(refunds.md)');
});

test.each(['pinned: true', 'type: feedback', 'type: user'])('a note with %s gets an index entry', async (field) => {
  const shop = memory(HUB, { 'refunds.md': note('Refund queue', 'pays money back', `${field}\n`) });
  expect((await shop.dream(FIRST)).prompts).not.toContain('placement');
  expect(shop.notes()['MEMORY.md']).toContain('(refunds.md)');
});

test.each([
  ['offline', {}, OFFLINE],
  ['when no section fits', choosing(), {}],
  ['when the reply names no real section', choosing({ note: 1, section: 7 }, { note: 9, section: 1 }), {}],
])('the note gets an index entry %s', async (_, model, options) => {
  const shop = memory();
  await shop.dream(model, options);
  expect(shop.notes()).toMatchObject({ 'services.md': HUB, 'MEMORY.md': expect.stringContaining('(refunds.md)') });
});

test('a long description is cut to about the length of the hooks beside it', async () => {
  const description = 'pays money back to the card that was charged, once a day, and tells the customer by mail';
  const shop = memory(HUB, { 'refunds.md': note('Refund queue', description) });
  await shop.dream(FIRST);
  expect(shop.notes()['services.md']).toMatch(/^- \[\[refunds\]\] — pays money back to the card.{0,20} …$/m);
});

test('a placement that was undone is not made again', async () => {
  const shop = memory();
  await shop.dream(FIRST);
  await shop.undo();
  expect((await shop.dream(FIRST, { full: true })).prompts).not.toContain('placement');
  expect(shop.notes()['services.md']).toBe(HUB);
});

test('held placements are not asked about again, and can be accepted together', async () => {
  const shop = memory(HUB, { 'search.md': note('Search queue', 'fills the catalogue'), 'zoo.md': 'Lions sleep.\n' });
  const both = choosing({ note: 1, section: 1 }, { note: 2, section: 1 });
  await shop.dream(both, { apply: 'none' });
  expect((await shop.dream(both, { apply: 'none' })).prompts).toEqual([]);
  const held = shop.store.state().held.filter(({ change }) => change.rule === 'placement');
  await review(opened(shop), { accept: held.map(({ change }) => change.id) });
  expect(shop.notes()['services.md']).toContain('- [[refunds]] — pays money back\n');
  expect(shop.notes()['services.md']).toContain('- [[search]] — fills the catalogue\n');
});
