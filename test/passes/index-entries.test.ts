import { expect, test } from 'vitest';
import { emptyHub } from '../../src/memory/hub.ts';
import { addEntries, reportUnreachable } from '../../src/passes/index/entries.ts';
import { applyFixes, filesOf, folderOf, noteWith, tidy } from '../support/folder.ts';

function indexAfter(files) {
  const folder = folderOf(files);
  tidy(folder);
  return folder.index.text;
}

test('a folder with no index gets one, with a section for each directory', () => {
  const files = {
    'db.md': '\ufeff---\r\ndescription: see ticket #88\r\n---\r\nBody\r\n',
    'ops/on call.md': '# On call [EU]\n\n```toml\n[rota]\n```\n\nAsk [[db|the database]] team.\n',
    'tone.md': noteWith({ name: 'Tone', description: 'rule: be brief', type: 'feedback' }, 'Short.'),
    'CLAUDE.md': 'Rules.',
  };
  expect(reportUnreachable(folderOf(files))).toMatchObject([{ rule: 'missing-index' }]);
  expect(indexAfter(files)).toBe(`# Memory

- [Tone](tone.md) — rule: be brief
- [Db](db.md) — see ticket #88

## ops/
- [On call \\[EU\\]](ops/on%20call.md) — Ask the database team.
`);
});

test.each([
  ['a flat list', '- [Hub](hub.md)', '- [Hub](hub.md)\n- [New](new.md) — Fact.\n'],
  ['sections', '## A\r\n[[hub]]\r\n', '## A\r\n[[hub]]\r\n\r\n## Other notes\r\n- [[new|New]] — Fact.\r\n'],
  [
    'its own section',
    '## Other notes\n- [[hub]]\n\n## Z\n',
    '## Other notes\n- [[hub]]\n- [[new|New]] — Fact.\n\n## Z\n',
  ],
  ['an open fence', '[[hub]]\n\n```\n[[new]]\n', '[[hub]]\n\n- [[new|New]] — Fact.\n```\n[[new]]\n'],
  ['an open comment', '[[hub]]\n\n<!-- </b>\n', '[[hub]]\n\n- [[new|New]] — Fact.\n<!-- </b>\n'],
])('an index with %s gains only the note that no hub leads to', (_, before, after) => {
  expect(indexAfter({ 'MEMORY.md': before, 'hub.md': '[[leaf]]', 'leaf.md': 'Leaf.', 'new.md': 'Fact.' })).toBe(after);
});

test.each([
  ['a].md', 'x'],
  ['a.md', '---\nname: "[[x]] `y"\ndescription: "<!-- `open\\n# line [z](gone.md)"\n---\nx'],
  ['a|b: c.md', 'x'],
  ['todo:later.md', 'x'],
  ['~/a.md', 'x'],
  ['c#.md', 'x'],
  ['z.md.md', 'x'],
  [' a?.md', 'x'],
  ['A.MD', '# ]] [['],
])('the entry of %j is one line that leads to it', (path, text) => {
  const folder = folderOf({ [path]: text, 'z.md': 'Last `one`.' });
  expect(tidy(folder).map(({ rule }) => rule)).toEqual(['missing-index']);
  expect(folder.index.text.match(/^(?!#).+/gm)).toHaveLength(2);
});

test('an archived note is listed on the page only', () => {
  expect(indexAfter({ 'MEMORY.md': '', '_archived/plan.md': 'Old.' })).toBe(
    '- [More notes](MEMORY-notes.md) — notes that have no entry here\n',
  );
});

test('a page that lost its link is linked again, in place of all its notes', () => {
  const page = noteWith({ description: 'More', memdream: 'index-page' }, '# Index, continued\n- [A](a.md)');
  expect(indexAfter({ 'MEMORY.md': '', 'MEMORY-more.md': page, 'a.md': 'A.' })).toBe(
    '- [Index, continued](MEMORY-more.md) — More\n',
  );
});

test('nothing is added to an empty folder, over an unreadable index, or against an undo', () => {
  const folder = folderOf({ 'a.md': 'A.' }, ['MEMORY.md']);
  expect([tidy(folderOf({})), tidy(folder), filesOf(folder)]).toEqual([[], [], { 'a.md': 'A.' }]);
  const original = folderOf({ 'a.md': 'A.' });
  const wasRejected = (key) => key === 'unreachable-note:a.md';
  expect([...addEntries(original, { original, wasListed: () => false, wasRejected })]).toEqual([]);
});

test('the entries of new hubs count against the growth of the index', () => {
  const original = folderOf({ 'MEMORY.md': '- [Db](db.md) — the database\n', 'db.md': 'Postgres.\n' });
  const folder = original.copy();
  const hubs = Array.from({ length: 8 }, (_, i) => `hub-on-a-subject-with-a-long-name-${i}.md`);
  folder.apply(hubs.map((path) => ({ op: 'create', path, text: emptyHub(`A subject with a long name ${path}`) })));
  applyFixes(folder, [...addEntries(folder, { original, wasListed: () => false, wasRejected: () => false })]);
  expect(folder.index.text).toContain(hubs[0]);
  expect(Buffer.byteLength(folder.index.text) - Buffer.byteLength(original.index.text)).toBeLessThanOrEqual(500);
});
