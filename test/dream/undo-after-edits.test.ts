import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { historyOf, pastRun, pastRuns } from '../../src/actions/history.ts';
import { review } from '../../src/actions/review.ts';
import { day, read, reportOn, statusOf } from '../staleness/assess.ts';
import { human } from '../support/logs.ts';
import { indexed, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';
import { AGENT_SAYS, HUMAN_SAYS, MERGE, SHOP, TWINS, UPGRADE } from './shop.ts';

const LESSON = {
  lessons: [{ note: 'lock.md', quote: 'take the ledger lock', text: 'Take the ledger lock.', asked: true }],
};
const SAYS_RULE = { rule: [human('From now on, take the ledger lock.', '2026-11-03T10:00:00Z')] };
const SHELVES = Array.from({ length: 205 }, (_, i) => `- Shelf ${i}\n`).join('');
const edit = (shop, path, from, to) => shop.write({ [path]: shop.notes()[path].replaceAll(from, to) });
const allText = (shop) => Object.values(shop.notes()).join('\n');

async function dreamed(notes, sessions, model) {
  const shop = tempNamespace(notes, sessions);
  await shop.dream(model);
  return shop;
}

describe('a sentence about something else is left alone', () => {
  test('by an undo', async () => {
    const shop = await dreamed(SHOP, HUMAN_SAYS, UPGRADE);
    const staging = 'Staging was shut down. Production runs Postgres 17.\n';
    shop.write({ 'staging.md': staging });
    expect((await shop.undo()).problems).toMatchObject([{ rule: 'not-undone', file: 'staging.md' }]);
    expect(shop.notes()['staging.md']).toBe(staging);
  });

  test('by accepting a held change', async () => {
    const shop = await dreamed(SHOP, AGENT_SAYS, UPGRADE);
    const staging = 'Staging was shut down. Production runs Postgres 15.\n';
    shop.write({ 'staging.md': staging });
    const { problems } = await review(opened(shop), { accept: [shop.store.state().held[0].change.id] });
    expect(problems).toMatchObject([{ rule: 'not-applied' }]);
    expect(shop.notes()['staging.md']).toBe(staging);
  });

  test.each([
    ['staging', '15', 0],
    ['billing', '17', 1],
  ])('by an undo stored with 40 characters of context: %s ends at %s', async (subject, version, problems) => {
    const line = (name, n) => `The ${name} cluster, which the platform team rebuilt last spring, runs Postgres ${n}.\n`;
    const shop = await dreamed({ ...SHOP, 'staging.md': line('staging', 15) }, HUMAN_SAYS, UPGRADE);
    const file = join(shop.store.dir, 'undo/1.json');
    const asReleased = (key, value) => (key === 'prefix' ? value.slice(-40) : key === 'rest' ? undefined : value);
    writeFileSync(file, JSON.stringify(JSON.parse(readFileSync(file, 'utf8'), asReleased)));
    shop.write({ 'staging.md': `New.\n${line(subject, 17)}` });
    expect((await shop.undo()).problems).toHaveLength(problems);
    expect(shop.notes()['staging.md']).toBe(`New.\n${line(subject, version)}`);
  });
});

test.each([
  ['a dream saw it', '', true],
  ['nothing saw it', '', false],
  ['the note has grown', 'It is slow.\n', false],
])('an undo follows a rename when %s', async (_, added, seen) => {
  const shop = await dreamed(SHOP, HUMAN_SAYS, UPGRADE);
  renameSync(join(shop.memory, 'staging.md'), join(shop.memory, 'db.md'));
  shop.append('db.md', added);
  if (seen) await shop.dream({}, OFFLINE);
  expect((await shop.undo('1')).problems).toEqual([]);
  expect(shop.notes()['db.md']).toBe(SHOP['staging.md'] + added);
});

test('a new note is not taken for a deleted one', async () => {
  const shop = await dreamed(SHOP, HUMAN_SAYS, UPGRADE);
  rmSync(join(shop.memory, 'staging.md'));
  shop.write({ 'other.md': 'Pre-Staging runs Postgres 17.\n' });
  expect((await shop.undo()).problems).toHaveLength(1);
});

test.each([
  ['a line was appended', 'minutes.\n', 'minutes.\nNo Fridays.\n', (text) => `${text}No Fridays.\n`],
  ['its last sentence was edited', 'manager', 'team', (text) => text.replace('manager', 'team')],
  ['it became CRLF', '\n', '\r\n', (text) => text.replaceAll('\n', '\r\n')],
])('a merge is undone after the keeper changed: %s', async (_, from, to, expected) => {
  const shop = await dreamed(indexed(TWINS), {}, MERGE);
  edit(shop, 'deploy.md', from, to);
  expect((await shop.undo()).problems).toEqual([]);
  expect(shop.notes()).toEqual({ ...indexed(TWINS), 'deploy.md': expected(TWINS['deploy.md']) });
});

describe('an undone lesson', () => {
  test.each(['1', '1.1'])('takes its entry from an index page: undo %s', async (id) => {
    const shop = await dreamed(SHOP, SAYS_RULE, LESSON);
    const entry = /.*lock\.md.*\n/.exec(shop.notes()['MEMORY.md'])[0];
    shop.write({ 'MEMORY.md': SHELVES + SHOP['MEMORY.md'] });
    await shop.dream({}, OFFLINE);
    expect(shop.notes()['MEMORY-more.md']).toContain('Shelf');
    shop.append('MEMORY-more.md', entry);
    expect((await shop.undo(id)).problems).toEqual([]);
    expect(allText(shop)).not.toContain('lock');
  });

  test('takes the entry that a later change added, which then needs no undoing', async () => {
    const shop = await dreamed(SHOP, SAYS_RULE, LESSON);
    await shop.undo('1.1');
    expect(shop.notes()).toEqual(SHOP);
    expect((await shop.undo('1')).problems).toEqual([]);
    expect(shop.notes()).toEqual(SHOP);
  });

  test.each(['1', '1.1'])('leaves what was added to its note, listed: undo %s', async (id) => {
    const shop = await dreamed(SHOP, SAYS_RULE, LESSON);
    shop.append('lock.md', '鍵は金庫にある。\n');
    expect((await shop.undo(id)).problems).toEqual([]);
    expect(shop.notes()['lock.md']).toBe('鍵は金庫にある。\n');
    expect(shop.notes()['MEMORY.md']).toBe(`${SHOP['MEMORY.md']}- [Lock](lock.md) — 鍵は金庫にある。\n`);
  });

  test('stays, with its entry, if it was reworded', async () => {
    const shop = await dreamed(SHOP, SAYS_RULE, LESSON);
    edit(shop, 'lock.md', 'Take', 'Never take');
    const before = shop.notes();
    expect((await shop.undo()).problems).not.toEqual([]);
    expect(shop.notes()).toEqual(before);
  });

  test('comes back with its reads and its verification', async () => {
    const shop = await dreamed(SHOP, SAYS_RULE, LESSON);
    shop.log('later', human('Go on', day(2)), read('lock.md', day(2)));
    await shop.dream();
    const before = shop.store.state().ledger['lock.md'];
    expect(before.reads).toHaveLength(1);
    await shop.undo(String((await shop.undo('1')).id));
    expect(shop.store.state().ledger['lock.md']).toEqual(before);
  });
});

test('through a chain of undos, the record says whether the change is in force', async () => {
  const shop = await dreamed(SHOP, { ...HUMAN_SAYS, late: [human('Go on', day(2)), read('staging.md')] }, UPGRADE);
  const verified = await statusOf(shop, 'staging.md');
  const shown = async () => [
    (await pastRun(opened(shop), '1.1')).change,
    [...(await pastRuns(opened(shop)))].at(-1).changes[0],
    historyOf(await reportOn(shop), shop.store, 'staging.md').changes.at(-1),
  ];
  for (const run of [1, 3]) {
    await shop.undo(String(run));
    for (const change of await shown()) expect(change.undoneBy).toBe(run + 1);
    expect((await statusOf(shop, 'staging.md')).status).toBe('unverified');
    await shop.undo(String(run + 1));
    for (const change of await shown()) {
      expect(change).toMatchObject({ restoredBy: `${run + 2}.1`, misled: [{ session: 'late' }] });
      expect(change).not.toHaveProperty('undoneBy');
    }
    expect(await statusOf(shop, 'staging.md')).toEqual(verified);
  }
});

test('an undone correction reaches the full and the short form of an entry that moved to a page', async () => {
  const hook = (n) => `Postgres ${n} on staging, ${'with a very long account of its set-up, '.repeat(12)}and more`;
  const others = Object.fromEntries(Array.from({ length: 60 }, (_, i) => [`n${i}.md`, `Fact ${i}.\n`]));
  const corrections = [
    { ...UPGRADE.corrections[0], edits: ['body', 'index'].map((part) => ({ old: '15', new: '17', part })) },
  ];
  const index = `- [staging](staging.md) — ${hook(15)}\n`;
  const shop = await dreamed({ 'staging.md': SHOP['staging.md'], 'MEMORY.md': index }, HUMAN_SAYS, { corrections });
  shop.write(others);
  shop.append(
    'MEMORY.md',
    Object.keys(others)
      .map((path) => `- [n](${path}) — ${hook(9).slice(0, 450)}\n`)
      .join(''),
  );
  await shop.dream({}, OFFLINE);
  expect(shop.notes()['MEMORY-details.md']).toContain(hook(17));
  expect((await shop.undo('1')).problems).toEqual([]);
  expect(shop.notes()['MEMORY-details.md']).toContain(hook(15));
  expect(allText(shop)).not.toContain('Postgres 17');
});

test('a dream that races the agent does not correct the entry that replaced its own', async () => {
  const corrections = [
    { ...UPGRADE.corrections[0], edits: ['body', 'index'].map((part) => ({ old: '15', new: '17', part })) },
  ];
  const entry = (name) => `- [${name}](${name}.md) — the main database cluster runs Postgres 15\n`;
  const shop = tempNamespace({ 'staging.md': SHOP['staging.md'], 'MEMORY.md': entry('staging') }, HUMAN_SAYS);
  await shop.dream((request) => {
    if (request.prompt === 'judge') shop.write({ 'MEMORY.md': entry('live'), 'live.md': 'It is in Paris.\n' });
    return scripted({ corrections })(request);
  });
  expect(shop.notes()['MEMORY.md']).toContain(entry('live'));
});
