import { expect, test } from 'vitest';
import { Note } from '../../src/memory/note.ts';
import { compare, isMergeable } from '../../src/passes/merge/compare.ts';
import { applyFixes, filesOf, folderOf, noteWith, undo } from '../support/folder.ts';
import { inventing, modelOf, scripted } from '../support/scripted-model.ts';

const claimsAll = scripted({ duplicates: [{ notes: ['a.md', 'b.md'] }] });
const KEEPER = 'Always install the packages of this project with pnpm, because the lockfile belongs to it.\n';

async function merge(files, answer = claimsAll) {
  const folder = folderOf(files);
  const { value } = await compare(folder, [folder.get('a.md'), folder.get('b.md')], modelOf(answer));
  const changes = applyFixes(folder, [value.merger?.(folder)].filter(Boolean));
  return { folder, changes, files: filesOf(folder) };
}

test('what is repeated goes, the rest moves verbatim, links follow, and undo restores it', async () => {
  const before = {
    'MEMORY.md': '- [A](a.md) — install with pnpm\n- [B](b.md) — pnpm installs packages\n',
    'a.md': KEEPER,
    'b.md': 'Use pnpm to install packages. CI caches `~/.store` for 7 days.\n',
    'c.md': 'See [[b|the rule]] and [this](b.md).\n',
  };
  const { files, changes, folder } = await merge(before);
  expect(files).toEqual({
    'MEMORY.md': '- [A](a.md) — install with pnpm\n',
    'a.md': `${KEEPER}\nCI caches \`~/.store\` for 7 days.\n`,
    'c.md': 'See [[a|the rule]] and [this](a.md).\n',
  });
  expect(changes).toMatchObject([{ rule: 'duplicate', note: 'b.md', fix: { level: 'stated' } }]);
  undo(folder, changes);
  expect(filesOf(folder)).toEqual(before);
});

test('a statement that the model does not list as a repeat is kept', async () => {
  const answer = scripted({ duplicates: [{ notes: ['a.md', 'b.md'], repeats: [['Use pnpm', 'with pnpm']] }] });
  const { files } = await merge({ 'a.md': KEEPER, 'b.md': 'Use pnpm to install. Commit the lockfile.\n' }, answer);
  expect(files).toEqual({ 'a.md': `${KEEPER}\nCommit the lockfile.\n` });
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
