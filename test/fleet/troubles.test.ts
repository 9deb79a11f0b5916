import { expect, test } from 'vitest';
import { troubleOf } from '../../src/fleet/troubles.ts';

const ago = (hours) => Date.now() - hours * 3_600_000;
const behind = (hours) => ({ behindSince: new Date(ago(hours)).toISOString() });
const capped = { result: 'unfinished', halt: { kind: 'cost-cap', message: 'The cap was met.' } };

test.each([
  ['is done', {}, undefined],
  ['has waited hours for a batch', { result: 'waiting', ...behind(20) }, undefined],
  ['has waited days for a batch', { result: 'waiting', ...behind(40) }, /^overdue.*waits for a batch/],
  ['met a cap last night', { ...capped, ...behind(10) }, /^behind The cap was met/],
  ['has been cut off for two nights', { ...capped, ...behind(40) }, /^overdue.*The cap was met/],
  ['has sat in the queue for two nights', { queuedAt: ago(40) }, /^overdue.*No worker has reached/],
  ['was asked for hours ago', { ticket: `${ago(2)}-abc123` }, /^overdue.*on demand/],
  ['has an unreadable note', { problems: 1 }, /^partial.*1 input.*memdream run shop/],
])('a namespace that %s', (_, { queuedAt, ticket, ...attempt }, expected) => {
  const trouble = troubleOf('shop', { result: 'done', problems: 0, ...attempt }, ticket ? [ticket] : [], queuedAt);
  expect(trouble && `${trouble.state} ${trouble.reason}`).toEqual(expected && expect.stringMatching(expected));
});
