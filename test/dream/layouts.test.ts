import { expect, test, vi } from 'vitest';
import { check } from '../../src/actions/check.ts';
import { dream } from '../../src/actions/dream.ts';
import { staleness } from '../../src/actions/staleness.ts';
import { DEFAULT_LAYOUT, PRESETS } from '../../src/memory/layout.ts';
import { indexRow } from '../../src/report/summary-rows.ts';
import { readFolder } from '../../src/store/read-folder.ts';
import { human } from '../support/logs.ts';
import { OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { expectAtRest, HUMAN_SAYS, UPGRADE } from './shop.ts';

const LOG = 'Pelican day. Staging runs Postgres 15. See [[Staging_]] and [[nowhere]].\n';
const THEIRS = {
  'SOUL.md': 'Be kind, pelican.\n',
  'USER.md': 'Be kind, pelican.\n',
  'skills/deploy/SKILL.md': LOG,
  'memory/2026-11-01.md': LOG,
  'memory/2026-11-02-launch.md': LOG,
};
const INDEX = '# Memory\n\n- [Launch](memory/2026-11-02-launch.md)\n- [Staging](memory/staging.md)\n';
const WORKSPACE = { ...THEIRS, 'MEMORY.md': INDEX, 'memory/staging.md': 'Staging runs Postgres 15.\n' };
const facts = (length) => Array.from({ length }, (_, i) => `- Fact ${i}\n`).join('');
const LESSON = { note: 'lock.md', quote: 'take the ledger lock', text: 'Take the ledger lock first.', asked: true };
const RULE = { rule: [human('From now on, take the ledger lock first.')] };

function laidOut(layout, notes, sessions = {}) {
  const shop = tempNamespace(notes, sessions);
  Object.assign(shop.namespace, { layout });
  return shop;
}

test.each([
  ['its preset', PRESETS.openclaw],
  ['no layout', undefined],
  ['the wrong layout', DEFAULT_LAYOUT],
])('under %s, only the notes of a workspace are sent and corrected', async (_, layout) => {
  const shop = laidOut(layout, WORKSPACE, HUMAN_SAYS);
  const script = { corrections: [{ ...UPGRADE.corrections[0], note: 'memory/staging.md' }] };
  const { requests } = await shop.dream(script);
  expect(shop.notes()).toEqual({ ...WORKSPACE, 'memory/staging.md': 'Staging runs Postgres 17.\n' });
  expect(JSON.stringify(requests)).not.toMatch(/pelican/i);
  expect((await check(opened(shop))).findings).toEqual([]);
  await expectAtRest(shop, script);
  await shop.undo();
  expect(shop.notes()).toEqual(WORKSPACE);
});

test("a workspace's new note goes into memory/, and its index has no limit of lines", async () => {
  const index = facts(400);
  const shop = tempNamespace({ ...THEIRS, 'MEMORY.md': index }, RULE);
  const { after } = await shop.dream({ lessons: [LESSON] });
  expect(shop.notes()['memory/lock.md']).toMatch(/^# /);
  expect(shop.notes()['MEMORY.md']).toContain(`${index}- [Lessons](memory/lock.md)`);
  expect(indexRow(after.index)).toMatch(/^[\d,]+ of 20,000 characters$/);
});

test('the memory tool gets no index and no frontmatter', async () => {
  const shop = laidOut(PRESETS['memory-tool'], {}, RULE);
  await shop.dream({ lessons: [LESSON] });
  expect(shop.notes()).toEqual({ 'lock.md': expect.stringMatching(/^# /) });
});

test('commands that are given no layout use that of the last dream', async () => {
  const layout = { ...DEFAULT_LAYOUT, index: 'INDEX.md', budget: { lines: 30 }, appendOnly: ['logs/'] };
  const notes = {
    'INDEX.md': `See [[Monday]].\n${facts(50)}`,
    'logs/a.md': `# Monday\n${LOG}`,
    'logs/b.md': LOG,
    'logs/c.md': LOG,
  };
  const shop = laidOut(layout, notes);
  await shop.dream({}, OFFLINE);
  expect(Object.keys(shop.notes()).sort()).toEqual(['INDEX-more.md', ...Object.keys(notes)]);

  Object.assign(shop.namespace, { layout: undefined });
  expect((await check(opened(shop))).findings).toEqual([]);
  expect(indexRow((await staleness(opened(shop))).index)).toMatch(/^INDEX.md, \d+ of 30 lines$/);
  await expectAtRest(shop, {}, OFFLINE);
  await shop.undo();
  expect(shop.notes()).toEqual(notes);
});

test("daily logs are safe when only the workspace's memory/ is named", () => {
  const { folder } = readFolder(`${tempNamespace(WORKSPACE).memory}/memory`);
  expect(folder.notes.map(({ path }) => path)).toEqual(['staging.md']);
  expect(folder.preview([{ op: 'delete', path: '2026-11-01.md', text: LOG }])).toBeUndefined();
});

test('an opened namespace parses its state once for the layout, and again after another dream', async () => {
  const shop = tempNamespace({ 'a.md': 'A.\n' });
  const dreamAs = (layout) =>
    dream(opened({ namespace: { ...shop.namespace, layout }, store: shop.store.apart() }), OFFLINE);
  await dreamAs(PRESETS['memory-tool']);
  const parses = vi.spyOn(shop.store, 'state');
  await check(opened(shop));
  expect(opened(shop).layout()).toEqual(PRESETS['memory-tool']);
  expect(parses).toHaveBeenCalledTimes(1);
  await dreamAs(PRESETS['claude-code']);
  expect(opened(shop).layout()).toEqual(PRESETS['claude-code']);
});
