import { expect, test } from 'vitest';
import { z } from 'zod';
import { reportOf } from '../../eval/report.ts';
import { Sheet } from '../../eval/score/sheet.ts';
import { spendingOf } from '../../eval/spending.ts';
import { NO_TOKENS } from '../../src/model/prices.ts';
import { toRequest } from '../../src/model/request.ts';
import { DEFAULT_SETTINGS } from '../../src/namespace/settings.ts';

function asked(prompt, input, { shared = undefined, tokens = {} } = {}) {
  const request = toRequest({ prompt, input, shared, reply: z.object({}), maxTokens: 100 }, DEFAULT_SETTINGS);
  return { request, reply: { data: {}, tokens: { ...NO_TOKENS, ...tokens } } };
}

const spent = (...dreams) =>
  spendingOf(
    dreams.flat(2),
    dreams.map((rounds) => ({ estimated: { cost: 0.5, thinkingCost: 0.125 }, rounds })),
  );
const costOf = (...dreams) => spent(...dreams)['cost: counted, USD'];

test('retries and readings are counted apart, and rounds are a maximum', () => {
  const tokens = { input: 100, cacheRead: 10, output: 7 };
  const [screen, entries, placement, code] = ['screen', 'entries', 'placement', 'code'].map((prompt) =>
    asked(prompt, 'a', { tokens }),
  );
  const retry = asked('screen', 'a\n<rejected because="x">{}</rejected>', { tokens });
  const counts = spent([[screen, code], [retry], [retry, screen], [entries], [placement]], [[screen]]);
  expect(counts).toMatchObject({
    requests: 5,
    'requests that are retries': 2,
    'tokens in': 550,
    'tokens out': 35,
    'reading the index: requests': 2,
    'reading the index: tokens in': 220,
    'reading the repository: requests': 1,
    'most rounds in a dream: retries and readings aside': 2,
    'most rounds in a dream: reading the index': 2,
    'most rounds in a dream: reading the repository': 1,
    'most rounds in a dream: all but retries': 4,
    'most rounds in a dream: all': 5,
    'cost: estimated before each dream, USD': 1,
  });
  expect(counts['cost: counted, USD']).toBeCloseTo((8 * (101 * 2 + 7 * 10)) / 1e6, 9);

  const twice = new Sheet();
  for (const each of [counts, counts]) twice.addAll(each);
  expect(twice.counts).toMatchObject({ requests: 10, 'most rounds in a dream: all': 5 });
});

test('a long shared prefix is written once in each dream and then read, and a short one is not cached', () => {
  const prompt = '../eval/baseline';
  const pair = (shared) => ['a', 'b'].map((input) => asked(prompt, input, { shared }));
  const [first, second] = pair('x'.repeat(2_500_000));
  expect(costOf([[first], [second]])).toBeCloseTo(2 * (1.25 + 0.1), 2);
  expect(costOf([[first]], [[second]])).toBeCloseTo(2 * (1.25 + 1.25), 2);
  expect(spent([[first]])['cost: dreams above the default cap']).toBe(1);

  const short = spent([pair('x')]);
  const bytes = 2 * JSON.stringify(pair('x')[0].request.params).length;
  expect(short['cost: counted, USD']).toBeCloseTo((bytes * 2 + 2 * '{}'.length * 10) / 2.5 / 1e6, 9);
  expect(short['tokens in']).toBe(2 * Math.ceil(bytes / 2 / 3));
});

test('thinking is left out of the estimate when the replies report no usage', () => {
  const estimated = (tokens) => spent([[asked('screen', 'a', { tokens })]])['cost: estimated before each dream, USD'];
  expect([estimated({}), estimated({ input: 100 })]).toEqual([0.375, 0.5]);
});

test('a ratio in the total is of the sums, and a suite with no baseline is left out of it', () => {
  const result = (suite, system, counts) => ({ suite, system, counts, waiting: [], faults: [] });
  const ours = (suite, input, estimated, counted) =>
    result(suite, 'memdream', {
      'tokens in': input,
      'cost: estimated before each dream, USD': estimated,
      'cost: counted, USD': counted,
    });
  const plain = (suite, input) => result(suite, 'baseline', { 'tokens in': input });
  const results = [ours('a', 400, 1, 1), ours('b', 300, 1, 3), ours('c', 900, 9, 3), plain('a', 100), plain('b', 300)];
  const ratios = Object.entries(reportOf('dev', results, false).suites).map(([suite, [{ counts }]]) => [
    suite,
    counts["tokens in: times the baseline's"],
    counts['cost: estimated over counted'],
  ]);
  expect(ratios).toEqual([
    ['a', 4, 1],
    ['b', 1, 0.33],
    ['c', undefined, 3],
    ['total', 1.75, 0.5],
  ]);
});
