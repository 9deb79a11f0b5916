import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dream } from '../../src/actions/dream.ts';
import { checkKey } from '../../src/doctor/key.ts';
import { batchesFor, modelAccessFor } from '../../src/model/access.ts';
import { readResultFiles } from '../../src/model/batch-files.ts';
import { RefusedError } from '../../src/model/transport.ts';
import { connect } from '../../src/store/hosted/api.ts';
import { said } from '../doctor/said.ts';
import { HUMAN_SAYS, SHOP, UPGRADE, UPGRADED } from '../dream/shop.ts';
import { tempDir } from '../support/files.ts';
import { API_KEY, errorBody, httpError, MONTHLY_CAP, modelServer, OWN_LIMIT } from '../support/model-server.ts';
import { opened, tempNamespace } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';
import { STORE, storeServer } from '../support/store-server.ts';

/** Dreams until there is a run or a halt. */
async function dreamed(env, options = {}, shop = tempNamespace(SHOP, HUMAN_SAYS)) {
  const outcome = await dream(opened(shop), { modelAccess: await modelAccessFor({}, { env, ...options }) });
  return outcome.run || outcome.halt ? { ...outcome, shop } : dreamed(env, options, shop);
}

describe.each([
  ['the monthly cap', MONTHLY_CAP, /monthly spend cap.*2027-01-01.*higher tier/],
  ['a limit that the user set', OWN_LIMIT, /spend limit that was set.*2027-01-01.*Raise the limit/],
  ["a contract's limit", httpError(429, { code: 'contract_spend_limit_reached' }), /reached a spend limit/],
])('%s', (_, fault, words) => {
  const refusal = { kind: 'refused', message: expect.stringMatching(words) };

  test('stops a live dream at its first request', async () => {
    const { env, requests } = await modelServer(() => fault);
    expect((await dreamed(env)).halt).toEqual(refusal);
    expect(requests).toHaveLength(1);
  });

  test('stops a batch that is being sent', async () => {
    const { env, batches } = await modelServer(scripted(UPGRADE));
    batches.onCreate = () => fault;
    expect((await dreamed(env, { batch: true })).halt).toEqual(refusal);
  });

  test("stops a dream when it is a batch's result, and the dream goes on once it is lifted", async () => {
    let answer = () => fault;
    const { env, batches } = await modelServer((request) => answer(request));
    const { halt, shop } = await dreamed(env, { batch: true });
    expect(halt).toEqual(refusal);
    expect(batches.created).toHaveLength(1);
    answer = scripted(UPGRADE);
    await dreamed(env, { batch: true }, shop);
    expect(shop.notes()).toEqual(UPGRADED);
  });

  test('is not blamed on a hosted store or its note', async () => {
    const server = await storeServer();
    server.hooks.before = () => fault;
    const api = await connect(STORE, server.env);
    const calls = [api.contents(), api.write({ path: 'a.md', after: 'A' }, new Map()), api.redact({ id: 'memver_1' })];
    for (const error of await Promise.all(calls.map((call) => call.catch((error) => error)))) {
      expect(error).toBeInstanceOf(RefusedError);
      expect(error.halt).toEqual(refusal);
    }
    expect(server.requests).toHaveLength(3);
  });
});

test('a refusal in a batch from before a restart is tried again', async () => {
  const answers = [OWN_LIMIT];
  const upgrade = scripted(UPGRADE);
  const { env } = await modelServer((request) => answers.pop() ?? upgrade(request));
  const shop = tempNamespace(SHOP, HUMAN_SAYS);
  await dream(opened(shop), { modelAccess: await modelAccessFor({}, { env, batch: true }) });
  const pending = shop.store.pending.read();
  pending.batches[0].sentAt = new Date(performance.timeOrigin - 1000).toISOString();
  shop.store.pending.write(pending);
  await dreamed(env, { batch: true }, shop);
  expect(shop.notes()).toEqual(UPGRADED);
});

describe('a key that spans workspaces', () => {
  const workspace = 'wrkspc_01Shop';

  test('works live, in batches and with a hosted store', async () => {
    const { env } = await modelServer(scripted(UPGRADE), { workspace });
    const named = { ANTHROPIC_WORKSPACE_ID: ` ${workspace}\r\n` };
    for (const batch of [false, true])
      expect((await dreamed({ ...env, ...named }, { batch })).shop.notes()).toEqual(UPGRADED);
    const store = await storeServer({ 'a.md': 'A' }, { workspace });
    expect((await (await connect(STORE, { ...store.env, ...named })).contents()).size).toBe(1);
    expect(await said(checkKey, new Set(), { ...env, ...named })).not.toContain('wrong');
  });

  test.each([undefined, 'wrkspc_01Other', 'wrkspc\n01'])('with the id %j, the error names the variable', async (id) => {
    const named = { ANTHROPIC_WORKSPACE_ID: id };
    const env = { ...(await modelServer(scripted(UPGRADE), { workspace })).env, ...named };
    const halt = { kind: 'refused', message: expect.stringContaining('ANTHROPIC_WORKSPACE_ID') };
    for (const batch of [false, true]) expect((await dreamed(env, { batch })).halt).toEqual(halt);
    await expect((await batchesFor(env)).hasEnded('msgbatch_1')).rejects.toMatchObject({ halt });
    expect(await said(checkKey, new Set(), env)).toMatch(/^wrong: .*ANTHROPIC_WORKSPACE_ID/);
    const store = await storeServer({}, { workspace });
    await expect((await connect(STORE, { ...store.env, ...named })).memory('mem_1')).rejects.toMatchObject({ halt });
  });
});

describe("an errored batch result's message", () => {
  test('is passed on, without the key', async () => {
    const { env } = await modelServer(() => httpError(400, { message: `effort: not supported for ${API_KEY}` }));
    const errors = new Set();
    await dreamed(env, { batch: true, onBatchError: (message) => errors.add(message) });
    expect([...errors]).toEqual(['A request in a batch failed (effort: not supported for ***).']);
  });

  test.each([
    [errorBody(400, 'effort: not supported'), 'is errored (effort: not supported), so'],
    [{ message: 'effort: not supported' }, 'is errored (effort: not supported), so'],
    [null, 'is errored, so'],
  ])('is shown from a file: %j', async (error, words) => {
    const dir = tempDir({ results: JSON.stringify({ custom_id: 'a', result: { type: 'errored', error } }) });
    expect((await readResultFiles([join(dir, 'results')])).warnings).toEqual([expect.stringContaining(words)]);
  });
});
