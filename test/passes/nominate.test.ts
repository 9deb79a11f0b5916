import { expect, test } from 'vitest';
import { nominate } from '../../src/passes/merge/nominate.ts';
import { folderOf } from '../support/folder.ts';
import { stopsWith } from '../support/model-server.ts';
import { modelOf, scripted } from '../support/scripted-model.ts';

const { notes } = folderOf({
  'a.md': 'Keep answers short.',
  'b.md': 'Be brief when replying.',
  'c.md': 'The nightly backup goes to the cold bucket.',
  'd.md': 'Nightly backups go to the cold bucket.',
  'e.md': 'Invoices are sent on the first weekday of each month. '.repeat(10),
  'f.md': 'Invoices get sent on the first weekday of the month. '.repeat(10),
});
const naming = (...pairs) => modelOf(() => ({ pairs: pairs.map(([first, second]) => ({ first, second })) }));

const pairsIn = (answers) =>
  answers.flatMap(({ value }) => [...value].flatMap(([path, others]) => others.map((other) => `${path} ${other}`)));

test('the model nominates paraphrases, and similarity the near copies that it could not read whole', async () => {
  const model = modelOf(scripted({ duplicates: [{ notes: ['a.md', 'b.md'] }] }));
  expect(pairsIn(await nominate(notes, notes, model))).toEqual(['a.md b.md', 'e.md f.md', 'f.md e.md']);
});

test('a pair needs a new note', async () => {
  const model = naming(['b.md', 'c.md'], ['b.md', 'a.md']);
  expect(pairsIn(await nominate(notes, notes.slice(0, 1), model))).toEqual(['a.md b.md']);
  expect(model.requests[0].text).toContain('* a.md: Keep answers short.\n- b.md');
});

test('with no new note, nothing is asked', async () => {
  const model = naming();
  expect([await nominate(notes, [], model), model.requests]).toEqual([[], []]);
});

test('in a large memory, a new note is shown with the notes nearest to it, wherever they sort', async () => {
  const filler = Array.from({ length: 900 }, (_, i) => [`m${i}.md`, `Service s${i} has owner o${i}.`]);
  const large = folderOf({
    ...Object.fromEntries(filler),
    'a.md': 'Backups are cold.',
    'z.md': 'Cold storage has the backups.',
  });
  const model = naming();
  await nominate(large.notes, [large.get('a.md')], model);
  expect(model.requests.map(({ text }) => text.match(/^[*-] \S+/gm))).toEqual([['* a.md:', '- z.md:']]);
});

test.each([
  [undefined, 'waiting'],
  [stopsWith('max_tokens'), 'failed'],
])('a missing reply is not taken for "no pairs" (%#)', async (reply, kind) => {
  const model = modelOf(() => reply);
  expect(await nominate(notes, notes, model)).toMatchObject([{ kind }]);
});
