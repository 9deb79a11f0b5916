import { expect, test } from 'vitest';
import { messageSchema, toReply } from '../../src/model/reply.ts';
import { agent, human } from '../support/logs.ts';
import { describeRequest, toMessage } from '../support/model-server.ts';
import { indexed, tempNamespace } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';
import { expectAtRest, HUMAN_SAYS, MERGE, metered, SHOP, TWINS, UPGRADE } from './shop.ts';

const QUEUES = Array.from({ length: 40 }, (_, i) => [
  `queue-${i}.md`,
  `Jobs time out. Queue q${i} has worker w${i}.\n`,
]);
const NOTES = indexed({
  ...TWINS,
  ...Object.fromEntries(QUEUES),
  'staging.md': 'Staging runs Postgres 15.\n',
  'start.md': 'Read [[postgres-handbook]].\n',
});
const SESSIONS = { ...HUMAN_SAYS, rule: [human('From now on, take the ledger lock first.', '2026-11-03T10:00:00Z')] };
const LESSON = { note: 'lock.md', quote: 'ledger lock', text: 'Settling needs the ledger lock.', asked: true };
const BUSY = {
  ...UPGRADE,
  ...MERGE,
  lessons: [LESSON],
  retargets: [{ link: 'postgres-handbook', to: 'staging.md' }],
  also: { group: () => ({ hubs: [{ title: 'Queue', notes: [2, 3, 4, 5] }] }) },
};

/** Dreams through exported requests, and returns the requests of each round. */
async function inRounds(shop, script) {
  const [rounds, replies] = [[], new Map()];
  for (;;) {
    const requests = [];
    await shop.dream({}, { modelAccess: { kind: 'export', onRequest: (each) => requests.push(each) }, replies });
    if (requests.length === 0) return rounds;
    rounds.push(requests.map(({ params }) => describeRequest(params)));
    for (const { id, params } of requests)
      replies.set(id, toReply(messageSchema.parse(toMessage(params, scripted(script)(describeRequest(params))))));
  }
}

test('stages that do not depend on each other share a round, and ask what a live dream asks', async () => {
  const [exported, live] = [tempNamespace(NOTES, SESSIONS), tempNamespace(NOTES, SESSIONS)];
  const rounds = await inRounds(exported, BUSY);
  expect(rounds.map((round) => round.map(({ prompt }) => prompt))).toEqual([
    ['screen'],
    ['judge', 'gather'],
    ['write'],
    ['confirm', 'nominate', 'group'],
    ['merge'],
    ['relink', 'hub'],
  ]);
  const { requests } = await live.dream(BUSY);
  expect(requests.map(({ text }) => text)).toEqual(rounds.flat().map(({ text }) => text));
  expect(exported.notes()).toEqual(live.notes());
  await expectAtRest(live, BUSY);
});

test('a new note is searched for duplicates in the dream that writes it', async () => {
  const shop = tempNamespace(
    indexed({ 'settle.md': 'Take the ledger lock first. Settling needs the ledger lock.\n' }),
    SESSIONS,
  );
  const script = { lessons: [LESSON], duplicates: [{ notes: ['lock.md', 'settle.md'] }] };
  const run = await shop.dream(script);
  expect(run.changes.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['lesson', 'duplicate']));
  expect(Object.keys(shop.notes())).toHaveLength(2);
  await expectAtRest(shop, script);
});

test('a later turn that changes a fact back reaches the judge, though it shares no word with the note', async () => {
  const shop = tempNamespace(SHOP, { ...HUMAN_SAYS, later: [human('Rolled that back.', '2026-11-28T10:00:00Z')] });
  const run = await shop.dream({ ...UPGRADE, confirmations: [{ note: 'staging.md', quote: 'Rolled that back' }] });
  expect(run.requests.find(({ prompt }) => prompt === 'judge').text).toContain('Rolled that back');
});

test('the judge gets later turns on its subject, each reply with its prompt, and no mere keyword match', async () => {
  const later = [
    human('Undo that.', '2026-11-28T10:00:00Z'),
    agent('Staging runs Postgres 16 again.', '2026-11-28T10:01:00Z'),
    human('The office dog runs fast.', '2026-11-28T10:02:00Z'),
  ];
  const { requests } = await tempNamespace(SHOP, { ...HUMAN_SAYS, later }).dream(UPGRADE);
  const { text } = requests.find(({ prompt }) => prompt === 'judge');
  expect(['Undo that', 'Postgres 16', 'office dog'].map((words) => text.includes(words))).toEqual([true, true, false]);
});

test('with a new note each night, a capped search for duplicates finishes, and pays for no note twice', async () => {
  const note = (i) => [`n${i}.md`, `---\ntype: user\n---\nFriend f${i} likes dish d${i}.\n`];
  const shop = tempNamespace(Object.fromEntries(Array.from({ length: 1000 }, (_, i) => note(i))));
  const searched = [];
  for (let night = 0; night < 3; night++) {
    shop.write(Object.fromEntries([note(`0-${night}`)]));
    const { requests } = await shop.dream(metered({}), { maxCost: 0.17, price: { input: 0, output: 10 } });
    searched.push(...requests.flatMap(({ prompt, text }) => (prompt === 'nominate' ? text.match(/^\* \S+/gm) : [])));
    if (night === 0) expect(searched.length).toBeLessThan(1000);
  }
  expect([searched.length, new Set(searched).size]).toEqual([1003, 1003]);
});
