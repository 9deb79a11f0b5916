import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyEdit, invert, replacements } from '../../src/memory/edits.ts';

/** The edit of the first 15 to 17, as it is held, and its inverse, as it is stored for undo. */
function upgradeOf(text) {
  const start = text.indexOf('15');
  const [held] = replacements('notes.md', text, [{ start, end: start + 2, text: '17' }]);
  return { held, undo: invert([applyEdit(text, held).landed])[0] };
}
const at = (version, text) => text.replace('§', version);
const LONG = 'cluster, which the platform team rebuilt last spring, runs Postgres';

describe.each([
  ['accepting', 'held', '15', '17'],
  ['undoing', 'undo', '17', '15'],
])('%s', (_, which, from, to) => {
  const apply = (original, now) =>
    applyEdit(at(from, now), upgradeOf(at('15', original).replaceAll('¤', from))[which])?.text;

  test.each([
    ['another subject', 'Staging runs Postgres §.\n', 'Staging was shut down. Production runs Postgres §.\n'],
    ['a longer subject', 'Staging runs Postgres §.\n', 'Pre-Staging runs Postgres §.\n'],
    ['a subject that follows', 'We run Postgres § on staging.\n', 'We run Postgres § on production.\n'],
    ['a longer number', 'Staging runs Postgres §', 'Staging runs Postgres §.2'],
    ['a long line', `The stage ${LONG} §.\n`, `The other ${LONG} §.\n`],
    ['an earlier sentence', `Staging is in Paris. Its ${LONG} §.\n`, `Billing is in Paris. Its ${LONG} §.\n`],
    ['a wrapped line', 'The staging cluster\nruns Postgres §.\n', 'The production cluster\nruns Postgres §.\n'],
    ['another heading', '## Staging\n- Runs Postgres §\n', '## Staging\nGone.\n## Production\n- Runs Postgres §\n'],
    ['another outer item', '- Staging\n  - Postgres §\n', '- Production\n  - Postgres §\n'],
    ['another label', 'Staging:\n- Postgres §\n', 'Production:\n- Postgres §\n'],
    ['a twin that is left', 'A\nIt runs Postgres §.\nB\nIt runs Postgres ¤.\n', 'B\nIt runs Postgres §.\n'],
    ['another entry', '- [A](a.md) — runs Postgres §\n', '- [B](b.md) — runs Postgres §\n'],
    ['Japanese', '検証環境はPostgres §で動いています。\n', '検証環境は停止。本番環境はPostgres §で動いています。\n'],
    ['Russian', 'Стенд работает на Postgres §.\n', 'Стенд закрыт. Прод работает на Postgres §.\n'],
    ['Arabic', 'بيئة الاختبار تعمل على Postgres §.\n', 'بيئة الإنتاج تعمل على Postgres §.\n'],
  ])('does not land on a look-alike: %s', (_, original, now) => {
    expect(apply(original, now)).toBeUndefined();
  });

  test.each([
    ['an appended line', 'Staging runs Postgres §', 'Staging runs Postgres §\nMore.\n'],
    ['an appended sentence', 'Staging runs Postgres §.\n', 'Staging runs Postgres §. It is slow.\n'],
    ['a move', 'One.\nStaging runs Postgres §.\nTwo.\n', 'Two.\nOne.\n\n- Staging runs Postgres §.\n'],
    ['new neighbours', 'We ship on Friday. Staging runs §. Ask Bo.\n', 'We ship on Monday. Staging runs §. No.\n'],
    ['a new look-alike', 'Staging runs Postgres §.\n', 'Production runs Postgres 17.\nStaging runs Postgres §.\n'],
    [
      'a twin',
      '## A\nPostgres §\n## B\nPostgres ¤\n',
      'New.\n## A\nNew.\nPostgres §\n## B\nPostgres 17\nPostgres 15\n',
    ],
    ['CRLF', '# Db\nStaging runs Postgres §\nEnd.\n', '# Db\r\nStaging runs Postgres §\r\nEnd.\r\n'],
    ['LF', '## Db\r\nStaging runs Postgres §\r\nEnd.\r\n', '## Db\nStaging runs Postgres §\nEnd.\n'],
    ['Chinese', '测试环境使用Postgres §。每天备份。\n', '新的一行。\n测试环境使用Postgres §。每周备份。\n'],
  ])('finds its sentence after %s', (_, original, now) => {
    expect(apply(original, now)).toBe(at(to, now));
  });
});

test('an edit in state format 1 needs its whole sentence', () => {
  const edit = {
    op: 'replace',
    path: 'a.md',
    at: 22,
    prefix: 'Staging runs Postgres ',
    old: '17',
    new: '15',
    suffix: '.\n',
  };
  expect(applyEdit('New.\nStaging runs Postgres 17.\n', edit).text).toBe('New.\nStaging runs Postgres 15.\n');
  expect(applyEdit('Staging was shut down. Production runs Postgres 17.\n', edit)).toBeUndefined();
  const long = { ...edit, at: 78, prefix: `${LONG} `.slice(-40) };
  expect(applyEdit(`The production ${LONG} 17.\n`, long)).toBeUndefined();
});

test('an edit in state format 1 stays under its heading', () => {
  const edit = { op: 'replace', path: 'a.md', at: 16, prefix: '## Staging\nRuns ', old: '17', new: '15', suffix: '\n' };
  expect(applyEdit('New.\n## Staging\nNew.\nRuns 17\n', edit).text).toBe('New.\n## Staging\nNew.\nRuns 15\n');
  expect(applyEdit('## Staging\nGone.\n## Production\nRuns 17\n', edit)).toBeUndefined();
});

test.each([
  ['the other links of its sentence', 'See [[a]], [[old]] and [b](b.md).\n', 'See [[c]], [[old]] and [b](d.md).\n'],
  ['the hook of its entry', '- [A](old.md) — one\n', '- [A](old.md) — two\n'],
])('an edit to a link lands after a change to %s', (_, text, now) => {
  const { 0: link, index: start } = /\[\[old\]\]|\[A\]\(old.md\)/.exec(text);
  const [edit] = replacements('a.md', text, [{ start, end: start + link.length, text: link.replace('old', 'new') }]);
  expect(applyEdit(now, edit).text).toBe(now.replace('old', 'new'));
});

test('among shuffled look-alikes in any script, an undo changes its own sentence or nothing', () => {
  const forms = [
    (name) => `${name} runs Postgres §.`,
    (name) => `The ${name} ${LONG} §.`,
    (name) => `Postgres § läuft auf ${name}.`,
    (name) => `${name}はPostgres §で動いています。`,
    (name) => `${name} पर Postgres § चलता है।`,
  ];
  const names = ['Alpha', 'Бета', '本番', 'غاما'];
  const property = fc.property(
    fc.constantFrom(...forms),
    fc.shuffledSubarray(names),
    fc.shuffledSubarray(names),
    fc.constantFrom('\n', '\r\n', '\n\n', '\n- '),
    (form, first, later, joint) => {
      const write = (own, some) => `${some.map((name) => at(name === 'Alpha' ? own : '17', form(name))).join(joint)}\n`;
      const { undo } = upgradeOf(write('15', [...new Set([...first, 'Alpha'])]));
      expect(applyEdit(write('17', later), undo)?.text).toBe(later.includes('Alpha') ? write('15', later) : undefined);
    },
  );
  fc.assert(property, { seed: 12, numRuns: 500 });
});
