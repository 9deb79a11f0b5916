import { expect, test } from 'vitest';
import { episodeStatements } from '../../src/memory/episode.ts';
import { Note } from '../../src/memory/note.ts';
import { noteWith } from '../support/folder.ts';

const statementsIn = (text) => episodeStatements(new Note('run.md', text), [], [], []);

test.each([
  ['safe to restart', 'The export is not safe to restart.'],
  ['можно удалять', 'Неправда, что можно удалять.'],
  ['Offset -5', 'Offset 5 is set.'],
])('a fold keeps the description "%s" beside "%s"', (description, body) => {
  expect(statementsIn(noteWith({ description }, body))).toMatchObject([
    { text: body },
    { text: description, isUnlisted: true },
  ]);
});

test('a fold drops a description that is a sentence of the body', () => {
  expect(statementsIn(noteWith({ description: 'the export ran' }, 'The export ran.'))).toHaveLength(1);
});

test('a fold keeps a name that the title hides', () => {
  expect(statementsIn(noteWith({ name: 'Staging' }, '# Run\nIt failed.')).map(({ text }) => text)).toContain('Staging');
});

test.each([
  ['', true],
  ['# Run\n\n', true],
  ['禁止:\n\n', false],
  ['**Staging**\n\n', false],
  ['# Run\n\n# Staging\n\n', false],
])('after %j, whether a sentence may be shared with other episodes is %s', (before, standsAlone) => {
  expect(statementsIn(`${before}Restart the worker while the queue drains.\n`).at(-1)).toMatchObject({ standsAlone });
});
