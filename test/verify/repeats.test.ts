import { expect, test } from 'vitest';
import { Note } from '../../src/memory/note.ts';
import { textOf } from '../../src/text/spans.ts';
import { isSaidBy, provenRepeats, resembles } from '../../src/verify/repeats.ts';

const isAlike = (statement, text) => resembles(statement, text, text.split('\n')[0]);
const proven = (text, keeper) =>
  provenRepeats(new Note('b.md', text), new Note('a.md', keeper), () => true).map((span) => textOf(text, span).trim());

test.each([
  ['Run the tests with pnpm.', 'Tests are run through pnpm, never npm.'],
  ['The limit is 1,000 rows.', 'Exports stop at a limit of 1000 rows.'],
  ['Ne jamais déployer le vendredi.', 'Pas de déploiement le vendredi.'],
  ['部署之前必须运行测试。', '每次部署之前都要先运行测试。'],
])('"%s" resembles "%s", which proves nothing', (statement, text) => {
  expect(isAlike(statement, text)).toBe(true);
  expect(proven(statement, text)).toEqual([]);
});

test.each([
  ['Invoice 7781 is disputed.', 'Invoice 7782 is disputed.'],
  ['Invoice 7781 is disputed.', 'Invoice 7782 is disputed.\nInvoice 7781 is paid.'],
  ['Build with `make all`.', 'Build with make.'],
  ['Sign every release tag.', 'The office closes early.'],
])('"%s" does not resemble %j', (statement, text) => expect(isAlike(statement, text)).toBe(false));

test('the quote must be in the note', () => {
  expect(resembles('Use pnpm here.', 'Use pnpm here.', 'pnpm is what we use')).toBe(false);
});

test.each([
  ['Sign every tag.', '# Tags\r\n\r\n- sign every\r\n  tag\r\n'],
  ['周五不部署。', '周五不部署。周一可以。'],
  ['Не удалять логи.', 'Вступление.\n\nНе удалять логи.'],
])('%j is proven by %j', (text, keeper) => expect(proven(text, keeper)).toEqual([text]));

test.each([
  ['Deploy on Friday.', 'Never deploy on Friday.'],
  ['Deploy on Friday.', 'Deploy on Friday?'],
  ['Deploy on Friday.', '~~Deploy on Friday.~~'],
  ['Deploy on Friday.', '> Deploy on Friday.'],
  ['Keep it at -5.', 'Keep it at 5.'],
  ['The limit is 5 mW.', 'The limit is 5 MW.'],
  ['1. Mai ist frei.', '3. Mai ist frei.'],
  ['## Staging\nWipe it nightly.', '## Production\nWipe it nightly.'],
  ['**Staging**\n\nWipe it nightly.', '**Production**\n\nWipe it nightly.'],
  ['- 删除日志', '禁止:\n\n- 删除日志'],
  ['以下は必須。\n\n- 再起動', '以下は禁止。\n\n- 再起動'],
  ['| Min |\n|---|\n| 5 |', '| Max |\n|---|\n| 5 |'],
  ['Staging is small. It may be wiped.', 'Production is big. It may be wiped.'],
  ['Staging is small. It may be wiped.', 'Staging is small. Production is big.'],
  ['1. Drain.\n2. Stop.', '1. Stop.\n2. Drain.'],
  ['1. Drain.\n2. Stop.', '1. Drain.\n2. Wait.'],
  ['Never do this:\n\n- Reboot', 'Never do this:\n\n- Delete'],
  ['```\nif a:\n  b\nc\n```', '```\nif a:\n  b\n  c\n```'],
])('nothing of %j is proven by %j', (text, keeper) => expect(proven(text, keeper)).toEqual([]));

test('a description is said only by the same words', () => {
  const notes = [new Note('a.md', 'The export is not safe to restart. Ask first.')];
  expect(isSaidBy('the export is not safe to restart', [], notes)).toBe(true);
  expect(isSaidBy('safe to restart', [], notes)).toBe(false);
});
