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

test('the model nominates paraphrases, and similarity the near copies that it could not read whole', async () => {
  const model = modelOf(scripted({ duplicates: [{ notes: ['a.md', 'b.md'] }] }));
  const { value } = await nominate(notes, () => true, model);
  expect(value.map((pair) => pair.toSorted().join())).toEqual(['a.md,b.md', 'e.md,f.md']);
});

test('a pair needs two real notes, one of them new, and counts once', async () => {
  const model = naming(['a.md', 'a.md'], ['a.md', 'z.md'], ['b.md', 'c.md'], ['b.md', 'a.md'], ['a.md', 'b.md']);
  expect((await nominate(notes, ({ path }) => path === 'a.md', model)).value).toEqual([['a.md', 'b.md']]);
  expect(model.requests[0].text).toContain('* a.md: Keep answers short.\n- b.md');
});

test('with no new note, nothing is asked', async () => {
  const model = naming();
  expect([(await nominate(notes, () => false, model)).value, model.requests]).toEqual([[], []]);
});

test.each([
  [undefined, 'waiting'],
  [stopsWith('max_tokens'), 'failed'],
])('a missing reply is not taken for "no pairs" (%#)', async (reply, kind) => {
  expect(
    (
      await nominate(
        notes,
        () => true,
        modelOf(() => reply),
      )
    ).kind,
  ).toBe(kind);
});
