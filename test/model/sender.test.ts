import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { apiTransport } from '../../src/model/api.ts';
import { allCaps, dreamCap } from '../../src/model/budget.ts';
import { DEFAULT_MODEL, NO_TOKENS, tariffFor, worstCase } from '../../src/model/prices.ts';
import { toRequest } from '../../src/model/request.ts';
import { CONCURRENCY, Sender } from '../../src/model/sender.ts';
import { API_KEY, httpError, modelServer } from '../support/model-server.ts';

const tariff = tariffFor(DEFAULT_MODEL);
const request = (input, fields) =>
  toRequest(
    { prompt: 'screen', shared: 'notes', input, reply: z.object({}), maxTokens: 1000, ...fields },
    { model: DEFAULT_MODEL, effort: 'low' },
  );
const requests = (n) => Array.from({ length: n }, (_, i) => request(`window ${i}`));
const judging = request('a note', { prompt: 'judge', shared: undefined, maxTokens: 10 });

function sending(transport, limit = 100) {
  const spent = [];
  const sender = new Sender(transport, tariff, dreamCap(limit), (tokens, cost) => spent.push({ tokens, cost }));
  return { sender, spent, all: (list) => Promise.all(list.map((each) => sender.get(each))) };
}

async function live(answer, apiKey = API_KEY) {
  const server = await modelServer(answer);
  return { ...server, ...sending(apiTransport({ apiKey, baseUrl: server.url })) };
}

test('the shared part is written to the cache once, even after a request that has none', async () => {
  const { all, spent } = await live(() => setImmediate({}));
  await all([judging, ...requests(6)]);
  expect(spent.filter(({ tokens }) => tokens.cacheWrite > 0)).toHaveLength(1);
  expect(spent.filter(({ tokens }) => tokens.cacheRead > 0)).toHaveLength(5);
});

test('the first request goes alone, then a few at a time and in order', async () => {
  const calls = [];
  const { all } = sending(
    (sent, start) =>
      new Promise((resolve) => calls.push({ sent, start, end: () => resolve({ reply: { tokens: NO_TOKENS } }) })),
  );
  all(requests(9));
  await setImmediate();
  expect(calls).toHaveLength(1);
  calls[0].start();
  await setImmediate();
  expect(calls).toHaveLength(CONCURRENCY);
  calls[2].end();
  await setImmediate();
  expect(calls.map(({ sent }) => sent)).toEqual(requests(CONCURRENCY + 1));
});

test('a wrong key is tried once', async () => {
  const { all, sender, refused, spent } = await live(() => ({}), 'wrong');
  expect(await all([judging, ...requests(3)])).toEqual(Array(4).fill(undefined));
  expect([sender.halt.kind, refused.length, spent]).toEqual(['refused', 1, []]);
});

test('when credit runs out, the replies so far are kept and the rest is not sent', async () => {
  const { all, sender, requests: seen } = await live(({ text }) => (text.endsWith(' 0') ? {} : httpError(402)));
  const replies = await all(requests(30));
  expect([replies.filter(Boolean).length, sender.halt.kind]).toEqual([1, 'refused']);
  expect(seen.length).toBeLessThanOrEqual(CONCURRENCY + 1);
});

test('a cap that covers two of five windows sends the first two, and what is left goes to a cheaper prompt', async () => {
  const atWorst = async (sent) => ({ reply: { tokens: worstCase(sent), data: {} } });
  const { all, sender } = sending(atWorst, 2.9 * tariff(worstCase(request('window 0'))));
  expect((await all([...requests(5), judging])).map(Boolean)).toEqual([true, true, false, false, false, true]);
  expect(sender.halt).toMatchObject({ kind: 'cost-cap', message: expect.stringContaining('--max-cost') });
});

test('a cap with room for one worst case still serves many cheap replies', async () => {
  const cheap = () => setImmediate({ reply: { tokens: { ...NO_TOKENS, output: 1 }, data: {} } });
  const { all, sender } = sending(cheap, 1.5 * tariff(worstCase(request('window 0'))));
  expect((await all(requests(20))).every(Boolean)).toBe(true);
  expect(sender.halt).toBeUndefined();
});

test('spend never passes the cap, whatever the sizes, the order of replies and the breaks', async () => {
  const call = fc.record({
    prompt: fc.constantFrom('screen', 'judge'),
    size: fc.integer({ min: 1, max: 20_000 }),
    maxTokens: fc.integer({ min: 1, max: 12_000 }),
    share: fc.constantFrom(0, 0.1, 0.6, 1),
    ticks: fc.nat(4),
    breaks: fc.nat(15).map((n) => n === 0),
  });
  const property = fc.asyncProperty(fc.array(call, { maxLength: 15 }), fc.nat(60), async (calls, cents) => {
    const plans = new Map(calls.map((plan) => [request('x'.repeat(plan.size), plan), plan]));
    const { all, spent, sender } = sending(async (sent, start) => {
      const { share, ticks, breaks } = plans.get(sent);
      start();
      for (let i = 0; i < ticks; i++) await setImmediate();
      const worst = worstCase(sent);
      const tokens = { ...worst, cacheWrite: worst.cacheWrite * share, output: worst.output * share };
      return breaks ? { halt: { kind: 'unavailable' }, tokens } : { reply: { tokens, data: {} } };
    }, cents / 100);
    const replies = await all([...plans.keys()]);
    expect(spent.reduce((sum, { cost }) => sum + cost, 0)).toBeLessThanOrEqual(cents / 100);
    expect(sender.halt === undefined).toBe(replies.every(Boolean));
  });
  await fc.assert(property, { seed: 2, numRuns: 150 });
});

test('a hold that one cap refuses is given back to the others', async () => {
  const wide = dreamCap(1);
  expect(await allCaps([wide, dreamCap(0.5)])(0.8)).toMatchObject({ kind: 'cost-cap' });
  expect(await wide(1)).toHaveProperty('charge');
});

test('tokens are priced by kind, and an unknown model is refused unless its price is given', () => {
  const tokens = { input: 1e6, cacheWrite: 1e6, cacheRead: 1e6, output: 1e6 };
  expect(tariff(tokens)).toBeCloseTo(2 + 2.5 + 0.2 + 10);
  expect(tariffFor('claude-haiku-5-5')({ ...NO_TOKENS, input: 100_000 })).toBeCloseTo(0.01);
  expect(tariffFor('claude-haiku-5-5')({ ...NO_TOKENS, input: 200_000 })).toBeCloseTo(0.1);
  expect(() => tariffFor('other')).toThrow('No price is known');
  expect(tariffFor('other', { input: 0, output: 3 })(tokens)).toBe(3);
});
