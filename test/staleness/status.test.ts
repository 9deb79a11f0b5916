import { expect, test } from 'vitest';
import { AGENT_SAYS, HUMAN_SAYS, SHOP, UPGRADE, WE_UPGRADED } from '../dream/shop.ts';
import { human } from '../support/logs.ts';
import { indexed, tempNamespace } from '../support/namespace.ts';
import { day, read, reportOn, statusOf, wrote } from './assess.ts';

const STILL = 'Staging is still on Postgres 15';
const staging = async (...args) => {
  const { status, reason } = await statusOf(args[0], 'staging.md', ...args.slice(1));
  return `${status}: ${reason}`;
};

async function confirmed(volatile = false) {
  const shop = tempNamespace(SHOP, { one: [human(STILL)] });
  await shop.dream({ confirmations: [{ note: 'staging.md', quote: STILL, volatile }] });
  return shop;
}

test('a note whose correction is held is contradicted', async () => {
  const shop = tempNamespace(SHOP, AGENT_SAYS);
  await shop.dream(UPGRADE);
  expect(await staging(shop)).toBe(
    "contradicted: Now: Postgres 17 The correction is held: it rests on the agent's word alone.",
  );
});

test('a note that the judge doubts is doubtful', async () => {
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  await shop.dream({ corrections: [{ note: 'staging.md', quote: WE_UPGRADED, doubt: 'It may be another staging.' }] });
  expect(await staging(shop)).toBe('doubtful: It may be another staging.');
});

test.each([
  [false, 89, 'fresh: Verified by a human on 2026-11-10.'],
  [false, 90, 'stale: Last verified 90 days ago.'],
  [true, 29, 'fresh: Verified by a human on 2026-11-10.'],
  [true, 30, 'stale: Last verified 30 days ago, and it is of a kind that changes within weeks.'],
])('a verified note (volatile: %s) after %i days is %s', async (volatile, days, expected) => {
  expect(await staging(await confirmed(volatile), days)).toBe(expected);
});

test('an old note is stale only once a dream has looked for what verifies it', async () => {
  const shop = tempNamespace(SHOP, { one: [wrote('staging.md', SHOP['staging.md'], day(0)), human('Thanks')] });
  expect(await staging(shop, 100)).toBe('unverified: Unknown: no dream has read the transcripts yet.');
  await shop.dream();
  expect(await staging(shop, 89)).toBe('unverified: Nothing in the transcripts confirms its present text.');
  expect(await staging(shop, 100)).toBe('stale: Not verified since it was written, 100 days ago.');
});

test('with no transcripts, nothing is known', async () => {
  const shop = tempNamespace(SHOP);
  expect(await staging(shop, 500)).toBe('unverified: Unknown: no dated transcript covers it.');
  expect((await reportOn(shop)).usageUnknown).toBe('there are no dated transcripts');
});

test('a note is unused only when the transcripts cover the 90 days in which it was not read', async () => {
  const shop = tempNamespace(indexed({ 'staging.md': 'A.\n', 'tags.md': 'B.\n', 'vpn.md': 'C.\n' }), {
    one: [read('staging.md', day(0)), read('tags.md', day(60))],
  });
  expect((await reportOn(shop, 95)).notes).toMatchObject([
    { path: 'staging.md', status: 'unused', reason: 'Last read 95 days ago.' },
    { path: 'tags.md', status: 'unverified' },
    { path: 'vpn.md', status: 'unused', reason: 'Not read since the transcripts begin, on 2026-11-10.' },
  ]);
  for (const days of [89, 151]) {
    expect(await reportOn(shop, days)).toMatchObject({
      summary: { statuses: { unused: 0 } },
      usageUnknown: 'the transcripts cover 2026-11-10 to 2027-01-09, not the last 90 days',
    });
  }
});

test('the TTL runs from the last verification, and spares a pinned note', async () => {
  const shop = await confirmed();
  expect(await staging(shop, 19, { ttlDays: 20 })).toMatch(/^fresh/);
  expect(await staging(shop, 20, { ttlDays: 20 })).toBe(
    'expired: Neither verified nor rewritten since 2026-11-10, which is past the TTL of 20 days.',
  );
  const old = (more) => tempNamespace({ 'staging.md': `---\nmodified: 2026-01-05\n${more}---\nText.\n` });
  expect(await staging(old(''), 1, { ttlDays: 20 })).toMatch(/^expired: .* since 2026-01-05/);
  expect(await staging(old('pinned: true\n'), 1, { ttlDays: 20 })).toMatch(/^stale/);
});

const expiring = (line) => tempNamespace({ 'staging.md': `---\r\n${line}\r\n---\r\nText.\r\n` });

test.each([
  'expires: 2026-11-30',
  'Expires: "2026-11-30"',
  'expires:   2026/11/30  # after the launch',
  'expires: 2026-11-30 (end of the freeze)',
  'metadata:\r\n  expires: 20261130',
  'expires: 30/11/2026',
  'expires: 11/30/2026',
  'expires: 30.11.2026',
  'expires: 30 Nov 2026',
  'expires: 30-Nov-2026',
  'expires: Monday, November 30th, 2026',
  'expires: 2026-11-30T18:00:00Z',
])('with %j a note holds on that day, and is expired on the next', async (line) => {
  const shop = expiring(line);
  expect(await staging(shop, 20)).toMatch(/^unverified/);
  expect(await staging(shop, 21)).toBe('expired: It expired on 2026-11-30.');
});

test.each(['01/02/2026', 'November 2026', '2026-11', '2026-02-30', 'after the launch'])(
  'expires: %s is not guessed at',
  async (typed) => {
    expect(await staging(expiring(`expires: ${typed}`))).toBe(
      `doubtful: Its "expires: ${typed}" is ambiguous or no date. Write it as 2026-11-30.`,
    );
  },
);

test.each(['Never', 'false', '9999-12-31', ''])('expires: %s is no expiry', async (typed) => {
  expect(await staging(expiring(`expires: ${typed}`), 900)).toMatch(/^unverified/);
});

test('what may be wrong comes first, and among equals what is read most', async () => {
  const old = '---\nexpires: 2020-01-01\n---\n';
  const notes = { 'a.md': `${old}A.\n`, 'b.md': `${old}B.\n`, 'c.md': 'C.\n', 'staging.md': SHOP['staging.md'] };
  const reads = Array.from({ length: 30 }, (_, i) => read('b.md', day(-1 - i)));
  const shop = tempNamespace(indexed(notes), { ...AGENT_SAYS, reads });
  await shop.dream(UPGRADE);
  expect((await reportOn(shop)).notes.map(({ path }) => path)).toEqual(['staging.md', 'b.md', 'a.md', 'c.md']);
});
