import { expect, test } from 'vitest';
import { z } from 'zod';
import { ReplayingModel } from '../../src/model/model.ts';
import { DEFAULT_MODEL, NO_TOKENS } from '../../src/model/prices.ts';
import { toRequest } from '../../src/model/request.ts';
import { Collector, NoSource } from '../../src/model/source.ts';
import { modelOf } from '../support/scripted-model.ts';

const choice = { model: DEFAULT_MODEL, effort: 'low' };
const question = { prompt: 'judge', input: 'a note', reply: z.object({ said: z.string() }), maxTokens: 100 };

function over(source) {
  const stored = new Map();
  const store = { get: (id) => stored.get(id), put: (id, reply) => stored.set(id, reply) };
  return { stored, model: new ReplayingModel(choice, store, source) };
}

test('an id is the same for the same request, and differs with any part of it', () => {
  const changes = [{}, { input: 'b' }, { shared: 's' }, { prompt: 'merge' }, { maxTokens: 9 }, { reply: z.object({}) }];
  const ids = () => [
    ...changes.map((change) => toRequest({ ...question, ...change }, choice).id),
    toRequest(question, { ...choice, effort: 'high' }).id,
  ];
  expect(ids()).toEqual(ids());
  expect(new Set(ids()).size).toBe(7);
  expect(ids()[0]).toMatch(/^[\da-f]{64}$/);
});

test('a question is paid for once, whether it is asked again at once or later', async () => {
  const model = modelOf(() => ({ said: 'yes' }));
  const answers = [...(await Promise.all([model.ask(question), model.ask(question)])), await model.ask(question)];
  expect(answers).toEqual(Array(3).fill({ kind: 'answered', value: { said: 'yes' } }));
  expect(model.requests).toHaveLength(1);
});

test('a reply is redacted before it is stored or used', async () => {
  const { model, stored } = over({ get: async () => ({ tokens: NO_TOKENS, data: { said: 'DB_PASSWORD=hunter22' } }) });
  expect((await model.ask(question)).value.said).toBe('DB_PASSWORD=‹redacted›');
  expect(JSON.stringify([...stored])).not.toContain('hunter22');
});

test.each([{ said: 1 }, null, []])('%j is stored as a failure, not as an answer', async (data) => {
  const { model, stored } = over({ get: async () => ({ tokens: NO_TOKENS, data }) });
  expect(await model.ask(question)).toEqual({ kind: 'failed', reason: expect.stringContaining('schema') });
  expect([...stored.values()]).toEqual([{ tokens: NO_TOKENS, failure: expect.any(String) }]);
});

test('a collector hands each request on once, and the question waits', async () => {
  const collected = [];
  const { model } = over(new Collector((request) => collected.push(request)));
  expect([await model.ask(question), await model.ask(question)]).toEqual(Array(2).fill({ kind: 'waiting' }));
  expect([collected, model.deferred, model.halted]).toEqual([[toRequest(question, choice)], true, false]);
});

test('having no source is a halt only once a reply is needed', async () => {
  const { model } = over(new NoSource({ kind: 'no-model', message: 'No key.' }));
  expect(model.halted).toBe(false);
  await model.ask(question);
  expect(model.halted).toBe(true);
});
