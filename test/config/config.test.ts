import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { MemdreamError } from '../../src/errors.ts';
import { tempDir } from '../support/files.ts';
import { configured, SHOP } from './configured.ts';

test('a bare config gets the defaults', () => {
  expect(configured(SHOP).load()).toMatchObject({
    stateRoot: undefined,
    schedule: { cron: '0 3 * * *', quietForMs: 0 },
    nightBudget: 20,
    batches: true,
    worker: { concurrency: 4 },
    entries: [
      { settings: { model: 'claude-sonnet-5-6', effort: 'medium', apply: 'stated', maxCost: 2, dayBudget: 5 } },
    ],
  });
});

test('a namespace overrides the shared settings, and a price stays with its model', () => {
  const { entries } = configured(`
model: house-model
price: { input: 1, output: 3 }
via: ./ask.sh
budget: { dream: 1, day: 3 }
namespaces:
  a: { memory: a, effort: low, budget: { dream: 0 } }
  b: { memory: b, model: claude-opus-5-6, apply: none, via: false }
`).load();
  expect(entries.map(({ settings }) => settings)).toEqual([
    {
      model: 'house-model',
      effort: 'low',
      apply: 'stated',
      maxCost: 0,
      dayBudget: 3,
      via: './ask.sh',
      price: { input: 1, output: 3 },
    },
    { model: 'claude-opus-5-6', effort: 'medium', apply: 'none', maxCost: 1, dayBudget: 3 },
  ]);
});

test('the flag beats the variable, which beats the folder; paths start at the file', () => {
  const dir = tempDir({ 'memdream.yaml': SHOP, 'env/c.yaml': `${SHOP}state: s`, 'flag.yaml': `${SHOP}state: ~/s` });
  const env = { HOME: '/home/dreamer', MEMDREAM_CONFIG: 'env/c.yaml' };
  expect(loadConfig('flag.yaml', dir, env).stateRoot).toBe('/home/dreamer/s');
  expect(loadConfig(undefined, dir, env).stateRoot).toBe(`${dir}/env/s`);
  expect(() => loadConfig(undefined, tempDir(), {})).toThrow('memdream init');
  expect(() => loadConfig('env', dir, {})).toThrow('EISDIR');
});

test.each(['\r\n', '\r'])('a config reads the same as people type it, with %j', (lineEnd) => {
  const lines = [
    '\ufeffnamespaces:',
    '\u00a0 007:\u00a0{ memory: m, transcripts: chats }',
    'apply: Implied',
    'batches: No',
    'worker:',
    'budget: { night: $7.50 }',
    'schedule: { quietFor: 1 hour 30min }',
  ];
  const { load, at } = configured(lines.join(lineEnd));
  expect(load()).toMatchObject({
    batches: false,
    nightBudget: 7.5,
    schedule: { quietForMs: 5_400_000 },
    entries: [{ name: '007', transcripts: [at('chats')], settings: { apply: 'implied' } }],
  });
});

test('anchors and merge keys share settings', () => {
  const { entries } = configured('namespaces:\n  a: &a { memory: a, apply: none }\n  b: { <<: *a, memory: b }').load();
  expect(entries[1].settings.apply).toBe('none');
});

test.each([
  ['shedule: {}', ':3: shedule is not a known key. Did you mean schedule?'],
  [
    '  b:\n    memory: b\n    transcript: c',
    ':5: namespaces.b.transcript is not a known key. Did you mean transcripts?',
  ],
  ['  b: { memory: b, budget: { night: 1 } }', 'budget.night is not a known key. The keys here are dream, day.'],
  ['  b: { apply: none }', ':3: namespaces.b.memory must be a path'],
  ['  b:', ':3: namespaces.b must hold keys, such as "memory: …"'],
  ['  shop: { memory: b }', ':3: This key is given twice'],
  ['  b: { memory: shop/memory/b }', 'lies inside the memory of shop'],
  ['  ../b: { memory: b }', 'needs another name'],
  ['  b: { memory: "t/{id}" }', 'so the name needs it too'],
  ['  "{name}": { memory: "t/{name}" }', 'the only placeholder is {id}'],
  ['  "{id}": { memory: "t/{id}", transcripts: [chats] }', 'transcripts has no {id}'],
  ['  "{id}": { memory: "t/{id}/../m" }', 'memory has no {id}'],
  [
    '  "a{id}": { memory: "a/{id}", transcripts: "c/{id}" }\n  "b{id}": { memory: "b/{id}", transcripts: "c/{id}" }',
    'are also those of b{id}',
  ],
  ['  {id}: { memory: b }', 'put quotes around'],
  ['schedule:\n  cron: */5 * * * *', 'put quotes around'],
  ['schedule: { cron: "3" }', 'schedule.cron must be a cron line'],
  ['schedule: { cron: "0 3 31 2 *" }', 'schedule.cron must be a cron line'],
  ['schedule: { tz: Paris }', 'schedule.tz must be a time zone'],
  ['schedule: { quietFor: 20 }', 'must be a time with its unit'],
  ['budget:\n  day: 1,50', ':4: budget.day must be an amount'],
  ['budget: { day: -1 }', 'budget.day must be an amount'],
  ['worker: { concurrency: 0 }', 'must be a whole number'],
  ['apply: all', 'must be one of none, structure, stated, implied'],
  ['claudeCode: maybe', 'claudeCode must be true, false'],
  ['claudeCode: { modle: x }', 'Did you mean model?'],
  ['model: unheard-of', ':3: model needs "price'],
])('%j is refused', (more, message) => {
  const { load } = configured(SHOP + more);
  expect(load).toThrow(MemdreamError);
  expect(load).toThrow(message);
});

test('a config with nothing to dream is refused', () => {
  expect(configured('# later\n').load).toThrow('names nothing to dream');
});
