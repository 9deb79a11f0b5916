import { describe, expect, test } from 'vitest';
import { forget } from '../../src/actions/forget.ts';
import { review } from '../../src/actions/review.ts';
import { leftOutLines } from '../../src/report/left-out.ts';
import { stopsWith } from '../support/model-server.ts';
import { indexed, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { inventing } from '../support/scripted-model.ts';
import { except, expectAtRest } from './shop.ts';

const AREAS = ['Billing', 'Deploys', 'Search', 'Mail', 'Storage'];
const REPEATED = 'Always take the ledger lock before a replay.';
const rule = (i) => `Never restart \`worker-${i}\` while queue ${i * 7} drains.`;
const pathOf = (i, folders = 225) => `sessions/day-${i % folders}/run-${i}.md`;

function episodes(length, from = 0) {
  return Object.fromEntries(
    Array.from({ length }, (_, k) => {
      const i = from + k;
      const lasting = [i % 9 === 0 && rule(i), i % 20 === 1 && REPEATED].filter(Boolean);
      const said = [`Today ${i} of 900 checks passed, and the rest were still running when we stopped.`, ...lasting];
      return [pathOf(i), `# ${AREAS[i % 5]} run ${i}\n\n${said.join(' ')}\n`];
    }),
  );
}

const FOLDS = {
  also: {
    topics: (text) => ({
      episodes: true,
      topics: text.includes('<topics>') ? [] : AREAS.map((title) => ({ title, description: `About ${title}` })),
    }),
    fold: (text) => ({
      episodes: Array.from(text.matchAll(/<note id="(sessions.*?)"(?: title="(\w+).*?")?>(.*?)<\/note>/gs), (note) => ({
        note: note[1],
        topic: Number(new RegExp(`\\[(\\d+)\\] ${note[2] ?? 'Billing'}:`).exec(text)[1]),
        passing: Array.from(note[3].matchAll(/\[(\d+)\] Today/g), ([, number]) => Number(number)),
      })),
    }),
  },
};
const heldFold = (shop) => shop.store.state().held.find(({ change }) => change.rule === 'fold')?.change;
const accept = (shop) => review(opened(shop), { accept: [heldFold(shop).id] });
const allText = (shop) => Object.values(shop.notes()).join('\n');

test('413 notes in 225 folders end as a few, with every lasting rule, and come back with undo', async () => {
  const shop = tempNamespace(episodes(413));
  const first = await shop.dream(FOLDS, { apply: 'implied' });
  expect(new Set(first.prompts)).toEqual(new Set(['topics', 'fold']));
  expect(first.held).toMatchObject([{ rule: 'fold', reason: expect.stringContaining('a quarter') }]);
  expect(first.held[0].leftOut).toHaveLength(413);
  const before = shop.notes();
  expect(before['MEMORY-more.md']).toBeDefined();

  expect((await accept(shop)).problems).toEqual([]);
  const topics = AREAS.map((area) => `${area.toLowerCase()}.md`);
  expect(Object.keys(shop.notes()).sort()).toEqual(['MEMORY.md', ...topics].sort());
  for (let i = 0; i < 413; i += 9) expect(shop.notes()[topics[i % 5]]).toContain(`run ${i}\n\n${rule(i)}\n`);
  expect(allText(shop).split(REPEATED)).toHaveLength(2);
  expect(allText(shop)).not.toContain('checks passed');
  expect(shop.notes()['MEMORY.md'].match(/^- .*/gm)).toEqual(
    AREAS.map((area, i) => `- [${area}](${topics[i]}) — About ${area}`),
  );
  expect(shop.notes()['MEMORY.md']).not.toContain('sessions/');
  await expectAtRest(shop, FOLDS);

  await shop.undo();
  expect(shop.notes()).toEqual(before);
  expect((await shop.dream(FOLDS)).prompts).not.toContain('topics');
}, 120_000);

test('a folded note with a heading in a code fence is forgotten whole, and so is one in a held fold', async () => {
  const fenced = (word) =>
    `# Billing ${word}\n\nFeed the ${word} first:\n\n\`\`\`sh\n## comment\nfeed ${word}\n\`\`\`\n`;
  const shop = tempNamespace({ ...episodes(62), [pathOf(0)]: fenced('quokka'), [pathOf(5)]: fenced('wombat') });
  await shop.dream(FOLDS);
  expect((await forget(opened(shop), pathOf(5))).affected).toMatchObject([{ outcome: 'queued' }]);
  await shop.dream(FOLDS);
  await accept(shop);
  expect(allText(shop)).toContain('## comment\nfeed quokka');
  expect(await forget(opened(shop), pathOf(0))).toMatchObject({ changed: ['billing.md'], remaining: [] });
  expect(allText(shop)).not.toMatch(/quokka|wombat|```/);
  expect(shop.notes()['billing.md']).toContain(rule(45));
}, 60_000);
test('a fold is undone after a line was appended to a topic, and that line stays listed', async () => {
  const before = indexed(episodes(62));
  const shop = tempNamespace(before);
  await shop.dream(FOLDS);
  await accept(shop);
  shop.append('billing.md', 'Invoices go out monthly.\n');
  expect((await shop.undo()).problems).toEqual([]);
  expect(shop.notes()).toEqual({
    ...before,
    'billing.md': 'Invoices go out monthly.\n',
    'MEMORY.md': `${before['MEMORY.md']}- [Billing](billing.md)\n`,
  });
});

describe('a held fold', () => {
  test('waits without asking, and is applied to the folder as it is by then', async () => {
    const shop = tempNamespace(indexed(episodes(70)));
    await shop.dream(FOLDS);
    await expectAtRest(shop, FOLDS);
    const { id } = heldFold(shop);
    shop.append(pathOf(9), 'The drain takes an hour.\n');
    shop.write({ 'billing.md': `Invoices go out monthly. See [the run](${pathOf(45)}#x).\n` });
    shop.append('MEMORY.md', `- [Run](${pathOf(2)}) — the VPN drops at noon\n`);
    await shop.dream(FOLDS, OFFLINE);
    expect(heldFold(shop)).toMatchObject({ id, message: expect.stringMatching(/^69 episode notes/) });

    await accept(shop);
    expect(shop.notes()[pathOf(9)]).toContain('an hour');
    expect(shop.notes()['billing.md']).toBe('Invoices go out monthly. See [the run](billing-2.md).\n');
    expect(shop.notes()['billing-2.md']).toContain(rule(45));
    expect(shop.notes()['search.md']).toContain('the VPN drops at noon');
    expect((await shop.dream(FOLDS, OFFLINE)).after.findings).toEqual({});
  });

  test('is not proposed again once rejected', async () => {
    const shop = tempNamespace(indexed(episodes(70)));
    await shop.dream(FOLDS);
    await review(opened(shop), { reject: [heldFold(shop).id] });
    expect((await shop.dream(FOLDS, { full: true })).prompts).not.toContain('topics');
    expect(heldFold(shop)).toBeUndefined();
  });
});

test('later episodes join the topics, and a repeat only gains a source', async () => {
  const shop = tempNamespace(indexed(episodes(70)));
  await shop.dream(FOLDS);
  await accept(shop);
  shop.write(episodes(12, 80));
  await shop.dream(FOLDS);
  await accept(shop);
  expect(Object.keys(shop.notes())).toHaveLength(6);
  expect(shop.notes()['deploys.md']).toContain(rule(81));
  expect(shop.notes()['deploys.md'].split(REPEATED)).toEqual([
    expect.any(String),
    expect.stringMatching(/^\s+From: .*run-61.*run-81/),
  ]);
  await expectAtRest(shop, FOLDS);
});

test('some notes never fold, and the others keep their header facts, steps and links', async () => {
  const staying = {
    'sessions/pinned.md': '---\npinned: true\n---\nToday, see [it](cited.md).\n',
    'sessions/cited.md': 'Today a pinned note links here.\n',
    'sessions/user.md': '---\ntype: user\n---\nToday Ada prefers tabs.\n',
    'sessions/feedback.md': '---\ntype: Feedback\n---\nToday: ask first.\n',
    'sessions/secret.md': `Today the token is ghp_${'a1B2c3D4e5F6'.repeat(3)}.\n`,
    'sessions/image.md': 'Today it looked like ![this](shot.png).\n',
  };
  const rich =
    '\ufeff---\r\ndescription: Refunds need two approvals\r\nowner: Ada\r\n---\r\n# Billing fix\r\n\r\nToday it broke.\r\n\r\n## Steps\r\n\r\n1. Ask [Ada](user.md).\r\n2. Read [the run](day-2/run-2.md).\r\n';
  const shop = tempNamespace(indexed({ ...episodes(60), ...staying, 'sessions/rich.md': rich }));
  await shop.dream(FOLDS);
  await accept(shop);
  expect(shop.notes()).toMatchObject(staying);
  expect(shop.notes()['billing.md']).toContain(
    '## Billing fix\n\nRefunds need two approvals\n\nowner: Ada\n\n### Steps\n\n1. Ask [Ada](sessions/user.md).\n2. Read [the run](search.md).\n\nFrom: sessions/rich\n',
  );
});

test('a healthy memory of small notes is asked about once, and stays', async () => {
  const notes = indexed(episodes(70));
  const shop = tempNamespace(notes);
  expect((await shop.dream()).prompts.filter((prompt) => ['topics', 'fold'].includes(prompt))).toEqual(['topics']);
  expect(shop.notes()).toEqual(notes);
  await expectAtRest(shop, {});
});

test('a failed request is reported and asked again', async () => {
  const shop = tempNamespace(indexed(episodes(60)));
  const run = await shop.dream(except('fold', () => stopsWith('refusal'), FOLDS));
  expect(run.problems.map(({ rule }) => rule)).toContain('fold-failed');
  expect((await shop.dream(FOLDS)).prompts).toEqual(['fold']);
  expect(heldFold(shop)).toBeDefined();
});

test('a topic whose name has an invented fact is not used', async () => {
  const shop = tempNamespace(indexed(episodes(60)));
  expect((await shop.dream(except('topics', inventing, FOLDS))).prompts).not.toContain('fold');
  expect(heldFold(shop)).toBeUndefined();
});

test('what is left out is listed with the unusual first, and repeats once', () => {
  const said = ['3 passed.', '4 passed.', '3 passed.', 'Use the lock.'];
  const leftOut = said.map((text, i) => ({ note: `${i}.md`, text }));
  expect(leftOutLines({ leftOut }, { red: String, dim: String }, false)).toEqual([
    'Left out:',
    '- Use the lock.  3.md',
    '- 3 passed.  0.md and 1 other',
    '- 4 passed.  1.md',
  ]);
});
