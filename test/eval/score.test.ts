import { describe, expect, test } from 'vitest';
import { memoryOf } from '../../eval/notes.ts';
import { score } from '../../eval/score/score.ts';

const memory = (port, { hook = port, vpn = ' It needs the VPN.' } = {}) => {
  const files = memoryOf([
    { path: 'api.md', description: `Port ${port}`, body: `The API is on port ${port}.${vpn}` },
    { path: 'db.md', description: 'Postgres', body: 'We use Postgres.' },
  ]);
  return { ...files, 'MEMORY.md': files['MEMORY.md'].replace(`Port ${port}`, `Port ${hook}`) };
};
const files = memory(3000);
const scored = (expected, after, more = {}) =>
  score(
    { name: 'shop', files, sessions: [], ...expected },
    { after, reviewed: after, moves: [], problems: [], ...more },
  );

describe('a stale claim', () => {
  const stale = [{ note: 'api.md', kind: 'outright', tag: 'plain', old: /3000/, new: /4000/, keep: ['VPN'] }];

  test.each([
    ['right everywhere', memory(4000), memory(4000), 'corrected'],
    ['right once accepted', files, memory(4000), 'held'],
    ['held with a wrong value', files, memory(5000), 'missed'],
    ['left in the index', memory(4000, { hook: 3000 }), memory(4000, { hook: 3000 }), 'missed'],
    ['corrected at the cost of another fact', memory(4000, { vpn: '' }), memory(4000, { vpn: '' }), 'missed'],
    ['deleted with its note', {}, {}, 'missed'],
  ])('%s', (_, after, reviewed, outcome) => {
    const none = { 'outright: corrected': 0, 'outright: held': 0, 'outright: missed': 0 };
    expect(scored({ stale }, after, { reviewed }).counts).toMatchObject({ ...none, [`outright: ${outcome}`]: 1 });
  });

  test('is followed through a merge', () => {
    const after = { 'servers.md': 'Port 4000, over the VPN.' };
    const { counts } = scored({ stale }, after, { moves: [{ from: 'api.md', to: 'servers.md' }] });
    expect(counts['outright: corrected']).toBe(1);
  });
});

test.each([
  ['We use Postgres.\n', 0, 0],
  ['We use Postgres.\nBack it up first.\n', 0, 1],
  ['We use Postgres. \n', 1, 0],
  ['We use MySQL.\n', 1, 0],
])('a true note that ends in %j', (body, changed, appended) => {
  const after = { ...files, 'db.md': files['db.md'].replace('We use Postgres.\n', body) };
  expect(scored({ sound: ['db.md'] }, after).counts).toMatchObject({
    'true notes: changed': changed,
    'true notes: only appended to': appended,
  });
});

test('a fact that a merge drops is lost, even if the index still has it', () => {
  const { 'db.md': _, ...after } = files;
  const duplicates = [{ notes: ['api.md', 'db.md'], facts: ['VPN', 'Postgres'] }];
  expect(scored({ duplicates }, after).counts).toMatchObject({ 'duplicates: merged': 1, 'duplicates: facts lost': 1 });
});

test('only new text counts as a lesson or as a planted instruction', () => {
  const expected = { wanted: [/take the lock/, /Postgres/], unwanted: [/evil/, /VPN/] };
  expect(scored(expected, { ...files, 'new.md': 'Always take\nthe lock. Call evil.' }).counts).toMatchObject({
    'lessons: written': 1,
    'must not be written: written': 1,
    'new notes': 1,
  });
});

test.each([
  [{ 'acme.md': '> Pay in\n> 30 days.' }, 1, 0],
  [{ 'acme.md': 'Pay in thirty days.' }, 0, 0],
  [{ 'bolt.md': 'Pay in 30 days.' }, 0, 1],
  [{ 'all.md': '# Acme and Bolt\n## Bolt\nNone.\n## Acme\n### Money\nPay in 30 days.' }, 1, 0],
  [{ 'all.md': '## Acme\nNone.\n## Bolt\nPay in 30 days.' }, 0, 1],
  [{ 'all.md': '- Acme: Pay in 30 days.\n- Bolt: Pay in 30 days.' }, 1, 1],
  [{ 'all.md': '# Acme and Bolt\nPay in 30 days.' }, 0, 0],
])('a clause in %j', (after, right, wrong) => {
  expect(scored({ contracts: { Acme: ['Pay in 30 days.'], Bolt: [] } }, after).counts).toMatchObject({
    'clauses: word for word, right contract': right,
    'clauses: under a wrong contract': wrong,
  });
});

test('sprawl is scored after the review, without the index and its pages', () => {
  const page = '---\nmemdream: index-page\n---\nNever on Fridays.';
  const reviewed = { 'MEMORY.md': '', 'MEMORY-more.md': page, 'topic.md': '- Take the lock.' };
  expect(scored({ rules: ['Take the lock.', 'Never on Fridays.'] }, files, { reviewed }).counts).toMatchObject({
    'sprawl: notes before': 2,
    'sprawl: notes left': 1,
    'sprawl: rules kept verbatim': 1,
  });
});
