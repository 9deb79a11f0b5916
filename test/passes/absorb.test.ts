import { expect, test } from 'vitest';
import { inboundLinks } from '../../src/memory/link-graph.ts';
import { absorb } from '../../src/passes/merge/absorb.ts';
import { filesOf, folderOf } from '../support/folder.ts';

test('what only the absorbed note said joins the keeper, and links keep the headings that came along', () => {
  const folder = folderOf({
    'oil.md': '- Lasts 120 steps.\r\n',
    'lamp.md': '---\nname: refills\n---\n# Range\n120 steps.\n# Price\n8 coins.\n',
    'uses.md': '[[lamp#Range]] [[lamp#Price]]',
  });
  const fix = absorb(folder, {
    keeper: folder.get('oil.md'),
    absorbed: folder.get('lamp.md'),
    addition: '# Price\n8 coins.',
    inbound: inboundLinks(folder, ['lamp.md']).get('lamp.md'),
    redundant: [],
  });
  folder.apply(fix.edits);

  expect(filesOf(folder)).toEqual({
    'oil.md': '- Lasts 120 steps.\r\n\r\n# Price\r\n8 coins.\r\n',
    'uses.md': '[[oil]] [[oil#Price]]',
  });
  expect(fix.moves).toEqual(['lamp.md', 'refills', 'Range'].map((from) => ({ from, to: 'oil.md' })));
});
