import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { forget } from '../../src/actions/forget.ts';
import { review } from '../../src/actions/review.ts';
import { heldNow } from '../../src/actions/waiting.ts';
import { reportOn, statusOf } from '../staleness/assess.ts';
import { agent, human } from '../support/logs.ts';
import { indexed, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';
import { AGENT_SAYS, correction, HUMAN_SAYS, MERGE, SHOP, TWINS, UPGRADE, UPGRADED, WE_UPGRADED } from './shop.ts';

const IMPLIED = { ...OFFLINE, apply: 'implied' };
const OLD = SHOP['staging.md'];
const GAINED = 'It is reset on Sundays.\n';
const PIN = '---\npinned: true\n---\n';
const rules = ({ problems }) => problems.map(({ rule }) => rule);
const remove = (shop, path) => rmSync(join(shop.memory, path));
const saveAsUtf16 = (shop) => writeFileSync(join(shop.memory, 'staging.md'), `\ufeff${OLD}`, 'utf16le');

function move(shop, from, to, added = '') {
  mkdirSync(dirname(join(shop.memory, to)), { recursive: true });
  renameSync(join(shop.memory, from), join(shop.memory, to));
  shop.append(to, added);
}

function editState(shop, edit) {
  const state = shop.store.state();
  const file = join(shop.store.dir, 'state.json');
  edit(state);
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...state }));
}

async function withHeld(notes = SHOP, model = UPGRADE) {
  const shop = tempNamespace(notes, AGENT_SAYS);
  const [{ id }] = (await shop.dream(model)).held;
  return { shop, id };
}

describe('a pin', () => {
  test.each([PIN, '---\npinned:true\n---\n', '<!-- mine -->\n---\nPinned: Yes\n---\n', '---\npinned: maybe\n---\n'])(
    'typed as %j keeps a held correction held',
    async (header) => {
      const { shop, id } = await withHeld();
      shop.write({ 'staging.md': header + OLD });
      await shop.dream({}, IMPLIED);
      expect(shop.notes()['staging.md']).toBe(header + OLD);
      expect(shop.store.state().held).toMatchObject([{ change: { id, reason: 'the note is pinned' } }]);
    },
  );

  test('keeps a held lesson out of its note', async () => {
    const lessons = [
      { note: 'tags.md', quote: 'Remember: tags start with v', text: 'Tags start with v.', asked: true },
    ];
    const shop = tempNamespace(SHOP, { chat: [human('Remember: tags start with v')] });
    expect((await shop.dream({ lessons }, { apply: 'structure' })).held).toMatchObject([{ rule: 'lesson' }]);
    shop.write({ 'tags.md': PIN + SHOP['tags.md'] });
    expect(await shop.dream({}, IMPLIED)).toMatchObject({ changes: [], after: { held: 1 } });
  });

  test('ends a held merge, and the run says so', async () => {
    const shop = tempNamespace(indexed(TWINS));
    await shop.dream(MERGE, { apply: 'structure' });
    shop.write({ 'shipping.md': PIN + TWINS['shipping.md'] });
    expect(await shop.dream({}, IMPLIED)).toMatchObject({
      changes: [],
      problems: [{ rule: 'held-dropped', message: expect.stringContaining('shipping.md is now pinned') }],
    });
  });

  test('that is set during the dream keeps the change held', async () => {
    const { shop } = await withHeld();
    shop.log('later', human('Hello again.'));
    const pinning = (request) => {
      shop.write({ 'staging.md': PIN + OLD });
      return scripted()(request);
    };
    expect(await shop.dream(pinning, { apply: 'implied' })).toMatchObject({ changes: [], after: { held: 1 } });
    expect(await shop.dream({}, IMPLIED)).toMatchObject({ changes: [], after: { held: 1 } });
  });

  test('yields to a person who accepts the change', async () => {
    const { shop, id } = await withHeld();
    shop.write({ 'staging.md': PIN + OLD });
    await review(opened(shop), { accept: [id] });
    expect(shop.notes()['staging.md']).toBe(PIN + UPGRADED['staging.md']);
  });

  test('that is unclear is named', async () => {
    const run = await tempNamespace({ ...SHOP, 'tags.md': '---\npinned: oui\n---\nSign.\n' }).dream({}, OFFLINE);
    expect(run.problems).toMatchObject([{ rule: 'unclear-pin', file: 'tags.md', line: 2 }]);
  });
});

describe('a note that is renamed and edited', () => {
  test.each(['db.md', 'infra/staging.md'])('takes its held change and its history to %s', async (path) => {
    const { shop, id } = await withHeld();
    move(shop, 'staging.md', path, GAINED);
    expect(await reportOn(shop)).toMatchObject({ held: [{ id, note: path }] });
    expect(await shop.dream({}, OFFLINE)).toMatchObject({ held: [{ id, note: path }], problems: [] });
    expect(await statusOf(shop, path)).toMatchObject({ status: 'contradicted', contradictions: 1 });
    await shop.dream({}, IMPLIED);
    expect(shop.notes()[path]).toBe(UPGRADED['staging.md'] + GAINED);
  });

  test.each([
    ['without a dream', async () => {}],
    ['after a dream', (shop) => shop.dream({}, OFFLINE)],
  ])('can have its change accepted %s, index entry included', async (_, between) => {
    const edits = ['body', 'index'].map((part) => ({ part, old: 'Postgres 15', new: 'Postgres 17' }));
    const notes = { 'MEMORY.md': '- [Staging](staging.md) — on Postgres 15\n', 'staging.md': OLD };
    const { shop, id } = await withHeld(notes, { corrections: [{ ...UPGRADE.corrections[0], edits }] });
    move(shop, 'staging.md', 'db.md', GAINED);
    await between(shop);
    expect(await review(opened(shop), { accept: [id] })).toMatchObject({ problems: [] });
    expect(shop.notes()['db.md']).toBe(UPGRADED['staging.md'] + GAINED);
    expect(shop.notes()['MEMORY.md']).toContain('on Postgres 17');
  });

  test('is followed from a state whose line dates are pooled', async () => {
    const { shop, id } = await withHeld();
    editState(shop, (state) => {
      state.claims = Object.fromEntries(Object.entries(state.claims).map(([key, date]) => [key.slice(10), date]));
    });
    move(shop, 'staging.md', 'db.md', GAINED);
    expect((await shop.dream({}, OFFLINE)).held).toMatchObject([{ id, note: 'db.md' }]);
  });

  test('is told from a new note that took its name', async () => {
    const { shop } = await withHeld();
    move(shop, 'staging.md', 'legacy.md', GAINED);
    shop.write({ 'staging.md': 'The new staging runs Postgres 15 too.\n' });
    await shop.dream({}, IMPLIED);
    expect(shop.notes()).toMatchObject({
      'legacy.md': UPGRADED['staging.md'] + GAINED,
      'staging.md': 'The new staging runs Postgres 15 too.\n',
    });
  });

  test('keeps its doubt and its queued suspects', async () => {
    const shop = tempNamespace(SHOP, HUMAN_SAYS);
    await shop.dream({ corrections: [{ note: 'staging.md', quote: WE_UPGRADED, doubt: 'Which version?' }] });
    editState(shop, (state) => state.suspects.push({ subject: 'tags.md', why: 'Odd', turns: [], cited: [] }));
    move(shop, 'staging.md', 'db.md', GAINED);
    move(shop, 'tags.md', 'releases.md', 'Tags start with v.\n');
    expect(await statusOf(shop, 'db.md')).toMatchObject({ status: 'doubtful', reason: 'Which version?' });
    expect(await statusOf(shop, 'releases.md')).toMatchObject({ status: 'doubtful' });
  });

  test('does not get the merge that a person rejected', async () => {
    const shop = tempNamespace(indexed({ 'address.md': 'Lives in Lyon.\n', 'address-copy.md': 'Lives in Lyon.\n' }));
    const { held } = await shop.dream({}, { ...OFFLINE, apply: 'none' });
    await review(opened(shop), { reject: held.map(({ id }) => id) });
    move(shop, 'address-copy.md', 'address copy.md');
    expect(await shop.dream({}, OFFLINE)).toMatchObject({ declined: 1 });
    expect(Object.keys(shop.notes())).toEqual(expect.arrayContaining(['address.md', 'address copy.md']));
  });

  test('does not get the correction that a person rejected', async () => {
    const { shop, id } = await withHeld();
    await review(opened(shop), { reject: [id] });
    move(shop, 'staging.md', 'db.md', GAINED);
    const corrections = [correction('db.md', WE_UPGRADED, 'Postgres 15', 'Postgres 17')];
    expect(await shop.dream({ corrections }, { full: true, apply: 'implied' })).toMatchObject({ declined: 1 });
  });

  test.each([
    [
      'a sibling with the same line',
      { 'prod.md': '---\ntype: project\n---\nThis is production.\nRuns Postgres 15.\n' },
    ],
    [
      'one of two copies',
      { 'a.md': 'This is staging.\nRuns Postgres 15.\nA.\n', 'b.md': 'This is staging.\nRuns Postgres 15.\nB.\n' },
    ],
  ])('is never taken to be %s', async (_, others) => {
    const { shop } = await withHeld(
      indexed({ 'staging.md': '---\ntype: project\n---\nThis is staging.\nRuns Postgres 15.\n' }),
    );
    remove(shop, 'staging.md');
    shop.write(others);
    expect(rules(await shop.dream({}, IMPLIED))).toEqual(['held-waiting']);
    expect(shop.notes()).toMatchObject(others);
  });
});

describe.each([
  ['absent', (shop) => remove(shop, 'staging.md')],
  ['unreadable', saveAsUtf16],
])('a note that is %s for a while', (_, takeAway) => {
  test('gets its held change back, and each run says that the change waits', async () => {
    const { shop, id } = await withHeld();
    takeAway(shop);
    for (const options of [OFFLINE, {}]) expect(rules(await shop.dream({}, options))).toContain('held-waiting');
    expect(rules(await review(opened(shop), { accept: [id] }))).toEqual(['held-waiting']);
    shop.write({ 'staging.md': OLD });
    expect(await heldNow(opened(shop))).toEqual({ ids: [id], waiting: [], overtaken: [] });
    expect(await shop.dream()).toMatchObject({ held: [{ id }], problems: [], after: { held: 1 } });
    expect(await statusOf(shop, 'staging.md')).toMatchObject({ contradictions: 1 });
  });

  test('can have its change rejected meanwhile', async () => {
    const { shop, id } = await withHeld();
    takeAway(shop);
    await review(opened(shop), { reject: [id] });
    shop.write({ 'staging.md': OLD });
    expect(await shop.dream({}, IMPLIED)).toMatchObject({ problems: [], after: { held: 0 } });
    expect(shop.notes()['staging.md']).toBe(OLD);
  });

  test('is not called checked against what was screened meanwhile', async () => {
    const shop = tempNamespace(SHOP);
    await shop.dream({}, OFFLINE);
    takeAway(shop);
    shop.log('chat', ...HUMAN_SAYS.upgrade);
    await shop.dream();
    shop.write({ 'staging.md': OLD });
    expect(await shop.dream(UPGRADE)).toMatchObject({
      complete: false,
      problems: [{ rule: 'not-screened', file: 'staging.md', message: expect.stringContaining('--full') }],
      after: { unchecked: 1 },
    });
    expect(await shop.dream(UPGRADE, { full: true })).toMatchObject({ complete: true, after: { unchecked: 0 } });
    expect(shop.notes()['staging.md']).toBe(UPGRADED['staging.md']);
  });
});

test('a note that was UTF-16 from the start is reported once converted, and a full run corrects it', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  saveAsUtf16(shop);
  await shop.dream();
  shop.write(SHOP);
  expect(rules(await reportOn(shop))).toEqual(['not-screened']);
  await shop.dream(UPGRADE, { full: true });
  expect(shop.notes()).toEqual(UPGRADED);
});

test('a held change is given up aloud when its note stays away', async () => {
  const { shop } = await withHeld();
  remove(shop, 'staging.md');
  await shop.dream({}, OFFLINE);
  editState(shop, (state) => Object.assign(state.missing.ledger['staging.md'], { missingSince: '2020-01-01' }));
  expect(rules(await shop.dream({}, OFFLINE))).toEqual(['held-dropped']);
  expect(shop.store.state().missing).toBeUndefined();
});

test('forgetting a deleted note removes the change that waited for it', async () => {
  const { shop } = await withHeld();
  remove(shop, 'staging.md');
  await shop.dream({}, OFFLINE);
  await forget(opened(shop), 'staging.md');
  expect(JSON.stringify(shop.store.state())).not.toMatch(/Postgres|upgraded/);
});

test('a held change whose line is rewritten is named, even if another note has the old line', async () => {
  const shop = tempNamespace(indexed({ 'staging.md': OLD, 'notes.md': `Old facts:\n${OLD}` }), {
    chat: [agent(WE_UPGRADED)],
  });
  await shop.dream(UPGRADE);
  shop.write({ 'staging.md': 'Staging runs Postgres 15 only in the legacy region.\n' });
  expect(await shop.dream({}, IMPLIED)).toMatchObject({ changes: [], problems: [{ rule: 'held-dropped' }] });
});
