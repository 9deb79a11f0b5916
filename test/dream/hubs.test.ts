import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { review } from '../../src/actions/review.ts';
import { human } from '../support/logs.ts';
import { indexed, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { expectAtRest } from './shop.ts';

const HUB = 'hub-queues.md';
const TIMEOUT = 'Jobs time out after 30 seconds';
const DETAIL = 'It is fed by the web tier and drained by a pool of workers that scales with its depth. ';
const queue = (name) => `The ${name} queue. ${TIMEOUT}. Retries must be idempotent. ${DETAIL.repeat(3)}\n`;
const QUEUES = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`queue-${name}.md`, queue(name)]));
const others = (length) => Object.fromEntries(Array.from({ length }, (_, i) => [`fact-${i}.md`, `Fact ${i} holds.\n`]));
const NOTES = indexed({ ...QUEUES, ...others(36) });

const theme = (claim, quote, notes = ['queue-a.md', 'queue-b.md']) => ({
  claim,
  quotes: notes.map((note) => ({ note, quote })),
});
const THEMES = [
  theme('Every queue gives a job 30 seconds.', TIMEOUT),
  theme('Jobs may run twice.', 'must be idempotent'),
];
const model = (themes = THEMES, title = 'Queues') => ({
  also: {
    group: (text) => ({
      hubs: [{ title, notes: Array.from(text.matchAll(/\[(\d+)\] queue-/g), ([, n]) => Number(n)) }],
    }),
    hub: () => ({ themes: themes.map((theme, i) => ({ ...theme, rank: i + 1 })) }),
  },
});

async function withHub() {
  const shop = tempNamespace(NOTES);
  await shop.dream(model());
  return shop;
}

test('a hub quotes what recurs, lists its notes, is in the index, and stays as it is', async () => {
  const shop = await withHub();
  expect(shop.notes()[HUB].replace(/ <!--.*-->/g, '')).toContain(
    `# Queues\n\n## What keeps recurring\n\n- Every queue gives a job 30 seconds.\n  - [queue-a](queue-a.md): “${TIMEOUT}”\n`,
  );
  expect(shop.notes()[HUB]).toContain('”\n\n## Notes\n\n- [queue-a](queue-a.md)\n- [queue-b]');
  expect(shop.notes()['MEMORY.md']).toContain(`[Queues](${HUB})`);
  await expectAtRest(shop, model());
  shop.log('later', human('How are the queues doing today?'));
  const { requests } = await shop.dream(model());
  expect(requests.map(({ prompt, text }) => [prompt, text.includes('may run twice')])).toEqual([['screen', false]]);
});

test.each([
  ['a small folder', indexed({ ...QUEUES, ...others(30) })],
  [
    'a folder with a hub of its own',
    indexed({
      ...NOTES,
      'map.md': Object.keys(NOTES)
        .map((path) => `[[${path}]]\n`)
        .join(''),
    }),
  ],
])('%s gets none', async (_, notes) => {
  expect((await tempNamespace(notes).dream(model())).prompts).not.toContain('group');
});

test('no hub is larger than its notes', async () => {
  const short = Object.fromEntries(Object.keys(QUEUES).map((path) => [path, `${path}: ${TIMEOUT}.\n`]));
  const shop = tempNamespace({ ...NOTES, ...short });
  expect((await shop.dream(model())).prompts).toContain('hub');
  expect(shop.notes()[HUB]).toBeUndefined();
  await expectAtRest(shop, model());
});

test('a theme with an invented quote or figure, or with one note, is rejected', async () => {
  const shop = tempNamespace(NOTES);
  const bad = [
    theme('Zebra.', 'Jobs run on the zebra'),
    theme('Zebra 45.', TIMEOUT),
    theme('Zebra.', TIMEOUT, ['queue-a.md']),
  ];
  expect((await shop.dream(model([...bad, THEMES[1]]))).rejected).toHaveLength(3);
  expect(shop.notes()[HUB]).toContain('may run twice');
  expect(shop.notes()[HUB]).not.toContain('Zebra');
});

describe('a hub follows its notes', () => {
  const correction = {
    note: 'queue-a.md',
    quote: 'after 90 seconds',
    edits: [{ old: '30 seconds', new: '90 seconds' }],
  };
  const said = human('Jobs in queue a time out after 90 seconds now.', '2099-01-01T10:00:00Z');

  test('with no model, also when saved with CRLF', async () => {
    const shop = await withHub();
    shop.write({ 'queue-a.md': queue('a').replace('30', '90'), [HUB]: shop.notes()[HUB].replaceAll('\n', '\r\n') });
    rmSync(join(shop.memory, 'queue-d.md'));
    await shop.dream({}, OFFLINE);
    expect(shop.notes()[HUB]).not.toMatch(/30 seconds|queue-d/);
    expect(shop.notes()[HUB]).toContain('may run twice');
  });

  test('in the commit of a correction', async () => {
    const shop = await withHub();
    shop.log('later', said);
    await shop.dream({ ...model(), corrections: [correction] });
    expect(shop.notes()[HUB]).not.toContain('30 seconds');
    await expectAtRest(shop, model());
  });

  test('in the commit of a review', async () => {
    const shop = await withHub();
    shop.log('later', said);
    const { held } = await shop.dream({ ...model(), corrections: [{ ...correction, basis: 'implied' }] });
    expect(shop.notes()[HUB]).toContain('30 seconds');
    await review(opened(shop), { accept: held.map(({ id }) => id) });
    expect(shop.notes()[HUB]).not.toContain('30 seconds');
  });

  test('with a model: a new note joins, and what someone wrote by hand stays', async () => {
    const shop = await withHub();
    const edited = shop
      .notes()
      [HUB].replace('may run twice', 'often run twice')
      .replace('## Notes', 'Ask Ada.\n\n## Notes');
    shop.write({ [HUB]: edited, 'queue-e.md': queue('e') });
    const script = model([theme('The limit is 30 seconds.', TIMEOUT)]);
    await shop.dream(script);
    for (const text of ['often run twice', 'Ask Ada.', 'The limit is', '- [queue-e](queue-e.md)'])
      expect(shop.notes()[HUB]).toContain(text);
    expect(shop.notes()[HUB]).not.toContain('Every queue');
    expect(shop.notes()['MEMORY.md']).toContain('(queue-e.md)');
    await expectAtRest(shop, script);
  });
});

test.each([
  ['deleted by hand', (shop) => rmSync(join(shop.memory, HUB))],
  ['undone', (shop) => shop.undo()],
])('a hub that was %s stays gone, under any name', async (_, remove) => {
  const shop = await withHub();
  await remove(shop);
  for (const [title, names] of [
    ['Queues', 'efgh'],
    ['Jobs', 'i'],
  ]) {
    shop.write(Object.fromEntries([...names].map((name) => [`queue-${name}.md`, queue(name)])));
    expect((await shop.dream(model(THEMES, title))).prompts).not.toContain('hub');
  }
  expect(Object.keys(shop.notes()).filter((path) => path.startsWith('hub'))).toEqual([]);
});

test('below the stated level a hub is held, and a review writes it', async () => {
  const shop = tempNamespace(NOTES);
  const { held } = await shop.dream(model(), { apply: 'structure' });
  await expectAtRest(shop, model(), { apply: 'structure' });
  await review(opened(shop), { accept: held.map(({ id }) => id) });
  expect(shop.notes()['MEMORY.md']).toContain(HUB);
  await expectAtRest(shop, model());
});
