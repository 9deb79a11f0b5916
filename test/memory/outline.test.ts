import fc from 'fast-check';
import { remark } from 'remark';
import { expect, test } from 'vitest';
import { Note } from '../../src/memory/note.ts';

const LINES = [
  '# Title',
  '## `Sub`',
  '- [[a]]',
  '- `[[b]]` [[c]]',
  '  - [[d]]',
  '2. [[e]]',
  '',
  '```',
  '    [[f]]',
  'a ` [[g]]',
];
const FILLER = `- ${'word '.repeat(200)}`;
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];

test('the short cuts find the same code and headings as one whole parse', () => {
  const lines = fc.array(fc.constantFrom(...LINES, FILLER, FILLER), { maxLength: 70, size: 'max' });
  fc.assert(
    fc.property(lines, (all) => {
      const note = new Note('n.md', all.join('\n'));
      const nodes = nodesOf(remark().parse(note.text)).map(({ type, position }) => ({
        type,
        start: position.start.offset,
        end: position.end.offset,
      }));
      const code = nodes.filter(({ type }) => /code/i.test(type));
      const inCode = (link) => code.some(({ start, end }) => start <= link.start && link.start < end);

      expect(note.links).toEqual(note.linkCandidates.filter((link) => !inCode(link)));
      expect(note.outline.headings.map(({ start }) => start)).toEqual(
        nodes.filter(({ type }) => type === 'heading').map(({ start }) => start),
      );
    }),
    { seed: 3, numRuns: 40 },
  );
});

test('a heading is known by its words', () => {
  const note = new Note('n.md', '## The **`db`** [host](a.md) of my_app ##\n');
  expect(note.outline.headings).toMatchObject([{ depth: 2, text: 'The db host of my_app' }]);
});

test('absurd nesting is read as text', () => {
  const note = new Note('n.md', `${'- > '.repeat(5000)}deep\n\n# After\n`);
  expect(note.outline.headings.map(({ text }) => text)).toEqual(['After']);
});
