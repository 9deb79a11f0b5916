import { expect, test } from 'vitest';
import { repairLinks } from '../../src/passes/links/findings.ts';
import { relink } from '../../src/passes/links/relink.ts';
import { applyFixes, filesOf, folderOf } from '../support/folder.ts';
import { stopsWith } from '../support/model-server.ts';
import { inventing, modelOf, scripted } from '../support/scripted-model.ts';

const FILES = {
  'a.md': 'To ship a release, follow [[shipping-steps|the steps]].\n',
  'releases.md': 'How to ship a release.\n\n## Going back\n\nRevert the tag.\n',
};
const retargeting = (fields) => scripted({ retargets: [{ link: 'shipping-steps', to: 'releases.md', ...fields }] });

async function ask(answer, { files = FILES, linkVerdicts = [], isNew = () => false } = {}) {
  const folder = folderOf(files);
  const model = modelOf(answer);
  const result = await relink(folder, { moves: [], linkVerdicts }, isNew, model);
  applyFixes(folder, repairLinks(folder, { moves: [], linkVerdicts: result.verdicts }, true));
  return { ...result, files: filesOf(folder), requests: model.requests };
}

test('a link goes to the note that its context means, and keeps its label', async () => {
  const { files, complete } = await ask(retargeting());
  expect([files['a.md'], complete]).toEqual(['To ship a release, follow [[releases|the steps]].\n', true]);
});

test('a link goes to a renamed heading', async () => {
  const answer = scripted({ retargets: [{ link: 'releases#Rollback', to: 'Going back' }] });
  const { files } = await ask(answer, { files: { ...FILES, 'a.md': 'See [[releases#Rollback]].' } });
  expect(files['a.md']).toBe('See [[releases#Going back]].');
});

test.each([
  ['no choice', scripted()],
  ['a quote that is not in the candidate', retargeting({ quote: 'shipping steps' })],
  ['a note that is no candidate', retargeting({ to: '../other.md' })],
  ['invented fields', inventing],
])('%s leaves the link as it is', async (_, answer) => {
  expect(await ask(answer)).toMatchObject({ files: FILES, verdicts: [{ to: null }], complete: true });
});

test('a verdict holds until a new note could change it', async () => {
  const { verdicts: linkVerdicts } = await ask(scripted());
  const withNew = async (text) => {
    const options = { linkVerdicts, files: { ...FILES, 'new.md': text }, isNew: ({ path }) => path === 'new.md' };
    return (await ask(scripted(), options)).requests.length;
  };
  expect((await ask(scripted(), { linkVerdicts })).requests).toEqual([]);
  expect([await withNew('Lunch is at noon.'), await withNew('Shipping steps, in order.')]).toEqual([0, 1]);
});

test('an ambiguous link is not put to the model', async () => {
  const files = { 'a.md': 'See [[auth]].', 'auth-v1.md': 'Old auth', 'auth-v2.md': 'New auth' };
  expect(await ask(inventing, { files })).toMatchObject({ files, requests: [] });
});

test('a missing or failed reply gives no verdict', async () => {
  expect(await ask(() => undefined)).toMatchObject({ verdicts: [], complete: false });
  expect(await ask(() => stopsWith('refusal'))).toMatchObject({
    verdicts: [],
    failure: 'the model declined to answer',
  });
});

test('a long list of dead links costs a few requests, once', async () => {
  const list = Array.from({ length: 400 }, (_, i) => `- To ship a release, see [[step-${i}]].\n`).join('');
  const files = { ...FILES, 'a.md': list };
  const { requests, verdicts, complete } = await ask(scripted(), { files });
  expect([requests.length, complete]).toEqual([6, true]);
  expect((await ask(scripted(), { files, linkVerdicts: verdicts })).requests).toEqual([]);
});
