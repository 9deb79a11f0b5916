import { expect, test } from 'vitest';
import { Random } from '../../eval/random.ts';
import { Note } from '../../src/memory/note.ts';
import { compare, isMergeable } from '../../src/passes/merge/compare.ts';
import { applyFixes, filesOf, folderOf, noteWith, undo } from '../support/folder.ts';
import { inventing, modelOf, scripted } from '../support/scripted-model.ts';

const claimsAll = scripted({ duplicates: [{ notes: ['a.md', 'b.md'] }, { notes: ['a.md', 'a-copy.md'] }] });
const KEEPER = 'Always install the packages of this project with pnpm, because the lockfile belongs to it.\n';

async function merge(files, answer = claimsAll) {
  const folder = folderOf(files);
  const { value } = await compare(
    { folder, original: folder },
    [folder.get('a.md'), folder.get('b.md') ?? folder.get('a-copy.md')],
    modelOf(answer),
  );
  const changes = applyFixes(folder, [value.merger?.(folder)].filter(Boolean));
  return { folder, changes, files: filesOf(folder) };
}

test('a proven repeat goes, the rest moves verbatim, links follow, and undo restores it', async () => {
  const before = {
    'MEMORY.md': '- [A](a.md) — install with pnpm\n- [A](a-copy.md) — Install with pnpm.\n',
    'a.md': `${KEEPER}\nThe registry is the public one, with no mirror.\n`,
    'a-copy.md': `${KEEPER}\nCI caches \`~/.store\` for 7 days.\n`,
    'c.md': 'See [[a-copy|the rule]] and [this](a-copy.md).\n',
  };
  const { files, changes, folder } = await merge(before);
  expect(files).toEqual({
    'MEMORY.md': '- [A](a.md) — install with pnpm\n',
    'a.md': `${before['a.md']}\nCI caches \`~/.store\` for 7 days.\n`,
    'c.md': 'See [[a|the rule]] and [this](a.md).\n',
  });
  expect(changes).toMatchObject([{ rule: 'duplicate', note: 'a-copy.md', fix: { level: 'stated' } }]);
  undo(folder, changes);
  expect(filesOf(folder)).toEqual(before);
});

test('a paraphrase under another name moves over whole, below its names', async () => {
  const text = noteWith({ name: 'Tools' }, 'Use pnpm to install.\n\n## CI\nCommit the lockfile.');
  const { files, changes } = await merge({ 'a.md': KEEPER, 'b.md': text });
  expect(files).toEqual({
    'a.md': `${KEEPER}\n## Tools / b\n\nUse pnpm to install.\n\n### CI\nCommit the lockfile.\n`,
  });
  expect(changes[0].fix.hold).toBeUndefined();
});

test("a copy's text does not fall under the last heading of the note that stays", async () => {
  const keeper = `${KEEPER}\n## Staging only\nWipe the database at will.\n`;
  const { files } = await merge({ 'a.md': keeper, 'a-copy.md': `${KEEPER}\nBack up first.\n` });
  expect(files).toEqual({ 'a.md': `${keeper}\n## a-copy\n\nBack up first.\n` });
});

test.each([
  ['an unclosed fence', `${KEEPER}\n\`\`\`\npnpm i\n`, 'Use pnpm to install.\n'],
  [
    'a clash of link definitions',
    `${KEEPER}\n[doc]: https://a.example\n`,
    'Use pnpm to install.\n\n[doc]: https://b.example\n',
  ],
])('%s keeps both notes', async (_, a, b) => {
  expect((await merge({ 'a.md': a, 'b.md': b })).changes).toEqual([]);
});

const OPPOSITES = [
  ['Run the migration before the deploy.', 'Run the migration after the deploy.'],
  ['The cache is enabled.', 'The cache is disabled.'],
  ['The timeout is 30 seconds.', 'The timeout is 30 minutes.'],
  ['Retry 3 times, 10 seconds apart.', 'Retry 10 times, 3 seconds apart.'],
  ['Restart the worker.', 'Restart the worker, but drain it first.'],
  ['周五可以部署。', '周五不可以部署。'],
  ['本番環境で実行します。', '本番環境で実行しません。'],
  ['Удалить, нельзя оставить.', 'Удалить нельзя, оставить.'],
  ['يجب حذف السجلات القديمة.', 'لا يجب حذف السجلات القديمة.'],
  ['Wir deployen am Freitag.', 'Wir deployen am Freitag nicht.'],
  ['सर्वर चालू है।', 'सर्वर चालू नहीं है।'],
];

test('a model that calls everything a repeat loses no sentence, in any script or place', async () => {
  const random = new Random('merges');
  const places = [
    (text) => `${text}\n`,
    (text) => `- ${text}\n`,
    (text) => `## ${text}\n\nShared line of both.\n`,
    (text) => `${text}\n\n- Shared item of both.\n`,
    (text) => `Shared opening of both. ${text}\n`,
  ];
  const shared = 'Both notes open with this line.\n\n';
  for (let round = 0; round < 150; round++) {
    const pairs = [0, 1, 2].map(() => random.shuffled(random.pick(OPPOSITES)));
    const place = pairs.map(() => random.pick(places));
    const [a, b] = [0, 1].map((side) => shared + pairs.map((pair, i) => place[i](pair[side])).join('\n'));
    const described = random.pick(OPPOSITES);
    const withHeader = random.pick([true, false]);
    const text = (body, side) => (withHeader ? noteWith({ description: described[side] }, body) : body);
    const { files } = await merge({ 'a.md': text(a, 0), [random.pick(['b.md', 'a-copy.md'])]: text(b, 1) });
    expect(Object.keys(files)).toHaveLength(1);
    for (const sentence of [...pairs.flat(), ...(withHeader ? described : [])])
      expect(Object.values(files)[0]).toContain(sentence);
  }
});

test.each([
  ['a description', noteWith({ description: 'Agreed with Dana' }, 'Use pnpm to install.'), 'Agreed with Dana'],
  ['a header field', noteWith({ ticket: 'OPS-12' }, 'Use pnpm to install.'), 'OPS-12'],
  ['a heading', '## Since version 9\n\nUse pnpm to install.\n', 'version 9'],
  ['a code block', 'Use pnpm to install.\n\n```sh\npnpm i --frozen\n```\n', '```sh\npnpm i --frozen\n```'],
  ['a denial', 'Use pnpm to install. Never install packages globally.\n', 'Never install packages globally.'],
])('%s survives a model that calls everything a repeat', async (_, text, kept) => {
  expect(Object.values((await merge({ 'a.md': KEEPER, 'b.md': text })).files).join('')).toContain(kept);
});

test('the note that records a preference is the one that stays', async () => {
  const { files } = await merge({
    'a.md': KEEPER,
    'b.md': noteWith({ type: 'feedback' }, 'Install packages with pnpm; the lockfile is its.'),
  });
  expect(Object.keys(files)).toEqual(['b.md']);
});

test.each([
  ['look-alikes', { 'a.md': 'Invoice 7781 is disputed.\n', 'b.md': 'Invoice 7782 is disputed.\n' }, claimsAll],
  ['a model that says no', { 'a.md': KEEPER, 'b.md': 'Use pnpm to install.\n' }, scripted()],
  ['a model that invents', { 'a.md': KEEPER, 'b.md': 'Use pnpm to install.\n' }, inventing],
])('%s: both notes stay', async (_, before, answer) => {
  expect((await merge(before, answer)).files).toEqual(before);
});

test.each([noteWith({ pinned: true }, 'Text'), 'Key: ‹redacted›', noteWith({ name: 'empty' }, '')])(
  '%j is never merged',
  (text) => expect(isMergeable(new Note('a.md', text))).toBe(false),
);
