import { expect, test } from 'vitest';
import { searchNotes } from '../../src/console/note-search.ts';
import { Folder } from '../../src/memory/folder.ts';
import { Note } from '../../src/memory/note.ts';
import { withoutMarkup } from '../../src/report/html/prose.ts';

const FILES = {
  'MEMORY.md': '- [Where `it` is](places.md) — rooms\n',
  'places.md': 'The printer stands in the hall.\n',
  'hamlet.md': '# To be, or not to be\n\nA question.\n',
  'marks.md': '---\ntitle: "?!"\n---\nPunctuation.\n',
  'named.md': '---\nname: What we do\ndescription: Selling bread\n---\nWe bake at night.\n',
  'offices.md': '# Offices\n\nThe larger is in Zu\u0308rich, and has a printer.\n',
  'keys.md': '# DB_PASSWORD=correcthorse9\n\nRotate it.\n',
};

async function found(typed) {
  const folder = new Folder(Object.entries(FILES).map(([path, text]) => new Note(path, text)));
  const notes = folder.notes.map(({ path, description = '' }) => ({ path, description }));
  return (await searchNotes(folder, notes, typed)).map(({ path }) => path);
}

test.each([
  ['to be, or NOT to be', ['hamlet.md']],
  ['?!', ['marks.md']],
  ['What we do', ['named.md']],
  ['Where it is', ['places.md']],
  ['bread', ['named.md']],
  ['ZURICH', ['offices.md']],
  ['offic', ['offices.md']],
  ['printers in the hall', ['places.md']],
  ['correcthorse9', []],
  ['long '.repeat(100), []],
])('%s finds %j', async (typed, paths) => {
  expect(await found(typed)).toEqual(paths);
});

test('a hit below a secret of several lines has the line that it has in the file', async () => {
  const key = [
    '-----BEGIN RSA PRIVATE KEY-----',
    ...Array(3).fill('MIIEow'.repeat(10)),
    '-----END RSA PRIVATE KEY-----',
  ];
  const folder = new Folder([new Note('a.md', ['# Keys', ...key, 'The printer stands in the hall.'].join('\n'))]);
  const [{ hit }] = await searchNotes(folder, [{ path: 'a.md', description: '' }], 'printer');
  expect(hit).toMatchObject({ line: 7, word: 'printer' });
  expect(hit.before).not.toContain('MIIEow');
});

test.each([
  ['See [[plan]], [[plan|the plan]] and [it](a/plan.md#june).', 'See plan, the plan and it.'],
  ['A [page](https://example.com/a_(b)) and ![a chart](chart.png).', 'A page and a chart.'],
  ['**Bold**, 2 ** 3 and a[0] stay readable.', 'Bold, 2 ** 3 and a[0] stay readable.'],
  ['Cut in [the middle](https://exam…', 'Cut in the middle…'],
  ['Cut in [[en/concepts/plan|the mid…', 'Cut in the mid…'],
  ['**Cut in bol…', 'Cut in bol…'],
])('the description %j reads %j', (written, shown) => {
  expect(withoutMarkup(written)).toBe(shown);
});
