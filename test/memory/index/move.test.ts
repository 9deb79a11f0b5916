import { expect, test } from 'vitest';
import { entriesOf } from '../../../src/memory/index/entries.ts';
import { moveOutOfIndex } from '../../../src/memory/index/move.ts';
import { unreachable } from '../../../src/memory/link-graph.ts';
import { takeBack } from '../../../src/memory/take-back.ts';
import { folderOf } from '../../support/folder.ts';

const DONE = { suffix: 'done', title: 'Done', hook: 'work that is over' };
const LINES = {
  a: '- [Alpha](a.md) — the first\n  goes on here\n  - and has a part\n',
  b: '- [Beta](b.md) — the second\n',
  c: '- [Gamma](c.md) — the third\n',
};
const INDEX = `# Memory\n\n## Work\n${LINES.a}${LINES.b}\n## Trips\n${LINES.c}\n## Rules\n- [Delta](d.md) — stays\n`;
const memory = () => folderOf({ 'MEMORY.md': INDEX, 'a.md': 'A.', 'b.md': 'B.', 'c.md': 'C.', 'd.md': 'D.' });

function move(folder, name) {
  const entries = entriesOf(folder.index).filter(({ link }) => link.target === `${name}.md`);
  return folder.apply(moveOutOfIndex(folder, DONE, entries)).edits;
}

const ORDERS = ['abc', 'acb', 'bac', 'bca', 'cab', 'cba'];

test.each(ORDERS)('moves in the order %s leave one link to the page, and no empty section', (order) => {
  const folder = memory();
  for (const name of order) move(folder, name);
  expect(folder.index.text).toBe(
    '# Memory\n\n## Rules\n- [Delta](d.md) — stays\n- [Done](MEMORY-done.md) — work that is over\n',
  );
  for (const lines of Object.values(LINES)) expect(folder.get('MEMORY-done.md').text).toContain(lines);
});

test.each(ORDERS)('moves are undone one by one in the order %s', (order) => {
  const folder = memory();
  const moves = Object.fromEntries([...'abc'].map((name) => [name, move(folder, name)]));
  for (const name of order) {
    expect(folder.apply(takeBack(folder, moves[name], (edit) => [edit]))).toBeDefined();
    expect(folder.index.text).toContain(LINES[name]);
    expect(folder.get('MEMORY-done.md')?.text ?? '').not.toContain(LINES[name]);
    expect(unreachable(folder)).toEqual([]);
  }
});
