import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { apiTransport, createClient } from '../../src/model/api.ts';
import { DEFAULT_MODEL } from '../../src/model/prices.ts';
import { toRequest } from '../../src/model/request.ts';
import {
  API_KEY,
  cutShort,
  httpError,
  modelServer,
  rawText,
  stall,
  stopsWith,
  withUsage,
} from '../support/model-server.ts';

const request = toRequest(
  { prompt: 'screen', shared: 'notes', input: 'half a pair \ud83d', reply: z.object({ n: z.int() }), maxTokens: 500 },
  { model: DEFAULT_MODEL, effort: 'low' },
);

async function send(answer, { apiKey = API_KEY, ...limits } = {}, onStart = () => {}) {
  const server = await modelServer(typeof answer === 'function' ? answer : () => answer);
  return { ...server, ...(await apiTransport({ apiKey, baseUrl: server.url }, limits)(request, onStart)) };
}

test('a reply is read past its thinking, with every kind of token', async () => {
  const tokens = { input: 1, cacheWrite: 20, cacheRead: 300, output: 40 };
  const { reply, requests } = await send(withUsage({ n: 7 }, tokens));
  expect(reply).toEqual({ tokens, data: { n: 7 } });
  expect(requests).toMatchObject([{ prompt: 'screen', params: { ...request.params, stream: true } }]);
});

describe('an unusable reply is a failure that keeps its cost', () => {
  test.each([
    [stopsWith('max_tokens'), 'cut off'],
    [stopsWith('max_tokens', '{"n":1}'), 'cut off'],
    [stopsWith('refusal', ''), 'declined'],
    [stopsWith('model_context_window_exceeded'), 'context window'],
    [stopsWith('schema_enforcement_failed'), 'schema'],
    [stopsWith('pause_turn'), 'pause_turn'],
    [rawText('Certainly! Here it is.'), 'not JSON'],
  ])('%j', async (fault, reason) => {
    const { reply } = await send(withUsage(fault, { output: 77 }));
    expect(reply).toMatchObject({ failure: expect.stringContaining(reason), tokens: { output: 77 } });
  });
});

test.each([httpError(413), httpError(400, { message: 'prompt is too long: 1200000 tokens' })])(
  'a request that is too large fails alone: %j',
  async (fault) => {
    expect((await send(fault)).reply.failure).toContain('too large');
  },
);

test.each([
  [httpError(402), 'refused', 'Add credit', 1],
  [httpError(403), 'refused', 'ANTHROPIC_API_KEY', 1],
  [httpError(400, { message: 'Your credit balance is too low' }), 'refused', 'Add credit', 1],
  [httpError(404, { message: 'model: nonesuch' }), 'unavailable', 'model name', 1],
  [httpError(429), 'busy', 'Run again later', 3],
  [httpError(529), 'busy', 'Run again later', 3],
  [httpError(500), 'unavailable', 'run again', 3],
])('%j halts at no cost', async (fault, kind, step, attempts) => {
  const { halt, tokens, requests } = await send(fault);
  expect(halt).toMatchObject({ kind, message: expect.stringContaining(step) });
  expect(tokens).toBeUndefined();
  expect(requests).toHaveLength(attempts);
});

test('a passing overload is retried', async () => {
  const answers = [httpError(529), httpError(429), { n: 1 }];
  expect((await send(() => answers.shift())).reply.data).toEqual({ n: 1 });
});

test('a retry-after beyond the deadline is reported as busy, with the wait', async () => {
  const { halt } = await send(httpError(429, { retryAfter: 3600 }), { deadlineMs: 3000 });
  expect(halt).toMatchObject({ kind: 'busy', retryAfterMs: 3_600_000 });
});

test.each([
  ['reset', 'unavailable'],
  ['end', 'unavailable'],
  ['error', 'busy'],
])('a stream that breaks (%s) is counted at its worst and not sent again', async (how, kind) => {
  const { halt, tokens, requests } = await send(withUsage(cutShort(how), { input: 9 }));
  expect(halt.kind).toBe(kind);
  expect(tokens).toMatchObject({ input: 9, output: 500 });
  expect(requests).toHaveLength(1);
});

test.each([false, true])('a stall ends at the deadline (begun: %s)', async (begun) => {
  const { halt } = await send(stall({ begun }), { deadlineMs: 600 });
  expect(halt).toMatchObject({ kind: 'unavailable', message: expect.stringContaining('no reply within 1 s') });
});

test('an interruption stops the reply and counts it', async () => {
  const stop = new AbortController();
  const { halt, tokens } = await send(stall({ begun: true }), { signal: stop.signal }, () => stop.abort());
  expect([halt.kind, tokens.output]).toEqual(['interrupted', 500]);
});

describe('the key', () => {
  test('a wrong one is refused with a next step', async () => {
    const { halt, refused } = await send({ n: 1 }, { apiKey: 'wrong' });
    expect(halt).toMatchObject({ kind: 'refused', message: expect.stringContaining('Check ANTHROPIC_API_KEY') });
    expect(refused).toHaveLength(1);
  });

  test('one saved with a line end works', async () => {
    expect((await send({ n: 1 }, { apiKey: ` ${API_KEY}\r\n` })).reply.data).toEqual({ n: 1 });
  });

  test.each([API_KEY, 'pasted\nsecret'])('%j is in no message', async (apiKey) => {
    const { halt } = await send(httpError(401, { message: `${apiKey} was revoked` }), { apiKey });
    expect(halt.message).not.toMatch(/loopback|secret/);
    expect(halt.message).toContain('ANTHROPIC_API_KEY');
  });

  test('no other credential or address is taken from the environment', async () => {
    const other = await modelServer(() => ({ n: 2 }));
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv('ANTHROPIC_API_KEY', 'another-key');
    vi.stubEnv('ANTHROPIC_AUTH_TOKEN', 'another-token');
    vi.stubEnv('ANTHROPIC_BASE_URL', other.url);
    expect((await send({ n: 1 })).reply.data).toEqual({ n: 1 });
    expect(createClient({ apiKey: API_KEY }).baseURL).not.toBe(other.url);
  });
});

test.each([
  { temperature: 0 },
  { messages: [...request.params.messages, { role: 'assistant', content: '{' }] },
  { output_config: { format: { type: 'json_schema', schema: { type: 'integer', minimum: 0 } } } },
])('the test server refuses what the service refuses: %j', async (extra) => {
  const { url, refused } = await modelServer(() => ({}));
  await apiTransport({ apiKey: API_KEY, baseUrl: url })({ params: { ...request.params, ...extra } }, () => {});
  expect(refused).toEqual([expect.stringContaining('not supported')]);
});
