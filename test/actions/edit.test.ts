import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { forget } from '../../src/actions/forget.ts';
import { AlreadyDone, EditRefused } from '../../src/actions/refusals.ts';
import { correction, MERGE, TWINS, UPGRADE, WE_UPGRADED } from '../dream/shop.ts';
import { human } from '../support/logs.ts';
import { indexed, OFFLINE, opened } from '../support/namespace.ts';
import { dreamed, NOTES, replacing, STAGING, withDoubt, withHeld } from './deciding.ts';

const TO_16 = replacing('Postgres 17', 'Postgres 16');
const mapValues = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));

test('the note, its description and its index line are saved as one change, in the words of a person', async () => {
  const shop = await withHeld();
  const draft = await shop.draft();
  expect(draft).toMatchObject({
    note: 'staging.md',
    text: STAGING.replace('15', '17'),
    indexLines: ['- [Staging](staging.md) — the database'],
  });
  const text = draft.text.replace('17', '16').replace('The staging', 'Our');
  const edit = [{ ...draft, text, indexLines: ['- [Staging](staging.md) — Postgres'] }];
  const run = await shop.decide({ edit });
  expect(shop.notes()).toEqual({
    ...NOTES,
    'MEMORY.md': '- [Staging](staging.md) — Postgres\n- [Tags](tags.md)\n',
    'staging.md': text,
  });
  expect(run.changes).toMatchObject([{ rule: 'contradiction', decides: shop.id }]);
  expect(run.changes[0].evidence[0]).toMatchObject({ speaker: 'human', line: 4, text: 'Staging runs Postgres 16.' });
  expect(await shop.queue()).toEqual([]);
  await expect(shop.decide({ edit })).rejects.toBeInstanceOf(AlreadyDone);

  await shop.dream(UPGRADE);
  expect(await shop.status()).toMatchObject({
    status: 'fresh',
    reason: expect.stringContaining('a person in a review'),
  });
});

test('undoing an edit restores every byte and holds the change again, and undoing that brings the edit back', async () => {
  const shop = await withHeld();
  await shop.edit(TO_16);
  await shop.undo();
  expect(shop.notes()).toEqual(NOTES);
  expect(await shop.status()).toMatchObject({ status: 'contradicted', verifiedBy: null });
  await shop.undo('3');
  expect(shop.notes()['staging.md']).toContain('Postgres 16');
  expect([await shop.queue(), (await shop.status()).status]).toEqual([[], 'fresh']);
});

test('undoing the second of two edits leaves the note verified by the first', async () => {
  const shop = await withHeld();
  await shop.edit(TO_16);
  await shop.edit(replacing('Sundays', 'Mondays'), 'staging');
  await shop.undo();
  expect((await shop.status()).verifiedBy.text).toBe('Staging runs Postgres 16.');
});

test('older evidence does not overrule an edit at any level, and newer evidence does', async () => {
  const shop = await withHeld();
  await shop.edit(TO_16);
  const fix = (quote, old, words) => ({ corrections: [correction('staging.md', quote, old, words)] });
  shop.log('old', human('Staging is reset on Mondays.'));
  const run = await shop.dream(fix('reset on Mondays', 'Sundays', 'Mondays'), { apply: 'implied' });
  expect(run).toMatchObject({ changes: [], held: [{ reason: expect.stringContaining("a person's word") }] });

  shop.log('new', human(`${WE_UPGRADED} today.`, new Date(Date.now() + 60_000).toISOString()));
  await shop.dream(fix(`${WE_UPGRADED} today`, 'Postgres 16', 'Postgres 17'));
  expect(shop.notes()['staging.md']).toContain('Postgres 17');
});

test.each([
  ['LF', (text) => text],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a BOM', (text) => `\ufeff${text}`],
  ['mixed line ends', (text) => text.replace(/(Sundays\.|tags\.md\)|15\.)\n/g, '$1\r\n')],
  ['no final line end', (text) => text.trimEnd()],
])("a browser's line ends do not change a file with %s", async (_, saved) => {
  const notes = mapValues(NOTES, saved);
  const shop = await withHeld(notes);
  await shop.edit(({ text, indexLines }) => ({
    text: `${text.replace('17', '16').replaceAll('\n', '\r\n')}\r\n`,
    indexLines: indexLines.map((line) => `${line}\r\n`),
  }));
  expect(shop.notes()).toEqual({ ...notes, 'staging.md': notes['staging.md'].replace('15', '16') });
  await shop.undo();
  expect(shop.notes()).toEqual(notes);
});

test.each([
  ['empty', () => ({ text: ' \r\n' })],
  ['empty', replacing(/Staging runs.*/s, '')],
  ['empty', () => ({ indexLines: [''] })],
  ['too-large', () => ({ text: 'word\n'.repeat(300_000) })],
  ['too-large', replacing('Sundays', 'x'.repeat(60_000))],
  ['changed', () => ({ version: 'another' })],
  ['malformed', replacing('database\n---', 'database')],
  ['malformed', replacing('Sundays', 'S\0')],
  ['malformed', () => ({ indexLines: ['- The database'] })],
  ['malformed', () => ({ indexLines: ['- [Staging](staging.md)\n- More'] })],
  ['secret', replacing('Sundays', '‹redacted 1›')],
])('a refused edit (%s) changes nothing', async (fault, change) => {
  const shop = await withHeld();
  const before = shop.store.state();
  const error = await shop.edit(change).catch((each) => each);
  expect(error).toBeInstanceOf(EditRefused);
  expect([error.fault, shop.notes(), shop.store.state()]).toEqual([fault, NOTES, before]);
});

test.each([
  ['the note', { 'staging.md': `${STAGING}More.\n` }, 'changed'],
  ['the line that the change corrects', { 'staging.md': 'Staging is gone.\n' }, 'changed'],
  ['its index line', { 'MEMORY.md': NOTES['MEMORY.md'].replace('the database', 'ours') }, 'changed'],
  ['another index line', { 'MEMORY.md': `# Memory\n\n${NOTES['MEMORY.md']}` }, undefined],
])('an edit made before %s changed', async (_, files, fault) => {
  const shop = await withHeld();
  const draft = await shop.draft();
  shop.write(files);
  expect((await shop.decide({ edit: [draft] }).catch((error) => error)).fault).toBe(fault);
});

test('a change is edited under the new name of its note', async () => {
  const shop = await withHeld();
  renameSync(join(shop.memory, 'staging.md'), join(shop.memory, 'db.md'));
  await shop.edit(TO_16);
  expect(shop.notes()['db.md']).toContain('Postgres 16');
});

test('a new note is drafted with the index line that it would get', async () => {
  const quote = 'Remember that invoices are rounded half up';
  const lessons = [{ quote, note: 'invoices.md', text: 'Invoices are rounded half up.', asked: true }];
  const shop = await dreamed(NOTES, { chat: [human(`${quote}.`)] }, { lessons }, { apply: 'structure' });
  expect((await shop.draft()).indexLines).toEqual([expect.stringContaining('(invoices.md)')]);
  await shop.edit(({ text }) => ({ text: text.replaceAll('up', 'even'), indexLines: ['- [Rounding](invoices.md)'] }));
  expect(shop.notes()['MEMORY.md']).toBe(`${NOTES['MEMORY.md']}- [Rounding](invoices.md)\n`);
  expect(shop.notes()['invoices.md']).toContain('rounded half even');
  await shop.undo();
  expect(shop.notes()).toEqual(NOTES);
});

test('an edit voids a held merge of its note', async () => {
  const shop = await dreamed(indexed(TWINS), {}, MERGE, { apply: 'structure' });
  await shop.edit(replacing('from the main branch', 'on Tuesdays'), 'deploy');
  expect(await shop.queue()).toEqual([]);
  await shop.dream({}, { ...OFFLINE, apply: 'implied' });
  expect(shop.notes()['shipping.md']).toBe(TWINS['shipping.md']);
});

test('forget leaves nothing of an edit, or of the change that it could hold again', async () => {
  const shop = await withHeld();
  await shop.edit(replacing('Sundays', 'the feast of Saint Quiricus'));
  await forget(opened(shop), 'staging.md');
  expect(JSON.stringify(shop.stateFiles())).not.toMatch(/Quiricus|Postgres|upgraded staging|staging\.md/);
});

describe('secrets', () => {
  const [PASSWORD, TOKEN] = ['Tr0ub4dor-and-3x', `ghp_${'a1B2'.repeat(9)}`];
  const notes = {
    ...NOTES,
    'MEMORY.md': NOTES['MEMORY.md'].replace('the database', `with ${TOKEN}`),
    'staging.md': `${STAGING}\nLogs show ‹redacted› here.\n\npassword: ${PASSWORD}\n`,
  };

  test('are in no draft or run, and stay on disk although their lines are edited and moved', async () => {
    const shop = await withHeld(notes);
    const draft = await shop.draft();
    const text = draft.text.replace(/(Staging runs.*)\n(password.*\n)/s, 'The $2$1');
    const run = await shop.decide({ edit: [{ ...draft, text, indexLines: [`${draft.indexLines[0]} only`] }] });
    expect(shop.notes()['staging.md']).toContain(`---\nThe password: ${PASSWORD}\nStaging runs Postgres 17.`);
    expect(shop.notes()['staging.md']).toContain('Logs show ‹redacted› here.');
    expect(shop.notes()['MEMORY.md']).toContain(`with ${TOKEN} only\n`);
    expect(JSON.stringify([draft, run, shop.store.state()])).not.toMatch(new RegExp(`${PASSWORD}|${TOKEN}`));
  });

  test.each([
    ['removed', '‹redacted 2›', '', /missing or altered/],
    ['altered', '‹redacted 2›', '<redacted 2>', /missing or altered/],
    ['repeated', '‹redacted 2›', '$& $&', /more than once/],
    ['cut off from its label', 'password: ', 'Type ', /no longer be recognised/],
  ])('a mark that is %s is refused', async (_, old, replacement, message) => {
    const shop = await withHeld(notes);
    await expect(shop.edit(replacing(old, replacement))).rejects.toThrow(message);
    expect(shop.notes()).toEqual(notes);
  });
});

test.each([
  ['a held change', withHeld],
  ['a doubt', withDoubt],
])('a second edit of %s is done already only if its text is the same', async (_, start) => {
  const shop = await start();
  const draft = await shop.draft();
  const save = (text) => shop.decide({ edit: [{ ...draft, text }] });
  await save('Staging runs Postgres 18.\nIt is new.\n');
  await expect(save('Staging runs Postgres 18.\r\nIt is new.')).rejects.toBeInstanceOf(AlreadyDone);
  await expect(save('Staging runs Postgres 19.\n')).rejects.toMatchObject({ fault: 'changed' });
  expect(shop.notes()['staging.md']).toContain('Postgres 18');
});
